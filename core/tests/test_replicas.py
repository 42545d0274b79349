import socket

from leafwise_core.replicas import Replicas


async def test_a_name_stands_for_each_of_its_addresses_in_turn(monkeypatch):
    found = [(socket.AF_INET6, "::1"), (socket.AF_INET, "127.0.0.3"), (socket.AF_INET, "127.0.0.2")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(family, 1, 6, "", (ip, 0)) for family, ip in found])
    replicas = Replicas("http://query:8003/inner/")

    firsts = [(await replicas.in_turn())[0] for _ in range(3)]

    assert [str(replica.url("/a?b=%2F")) for replica in firsts] == [
        f"http://127.0.0.{last}:8003/inner/a?b=%2F" for last in (2, 3, 2)
    ]
    assert {replica.host for replica in firsts} == {"query:8003"}


async def test_one_that_could_not_be_reached_goes_last():
    replicas = Replicas("http://127.0.0.1:1, http://127.0.0.1:2")
    replicas.avoid((await replicas.in_turn())[0])

    assert [[each.base_url.port for each in await replicas.in_turn()] for _ in range(2)] == [[2, 1], [2, 1]]
