import asyncio
from contextlib import AsyncExitStack

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from leafwise_core.config import Config
from leafwise_gateway.sockets import MAX_MESSAGE_BYTES, socket_forwarder
from support.chat import PATIENCE_SECONDS, browsing, done, running_chat, served_chat, serving, token
from support.processes import LOOPBACK, free_port

HANDSHAKE = "/socket.io/?EIO=4&transport="


def gateway_to(chat_url):
    return serving(socket_forwarder(Config(chat_url=chat_url)))


def nowhere():
    return f"http://{LOOPBACK}:{free_port()}"


@pytest.mark.parametrize("transports", [["polling"], ["websocket"], ["polling", "websocket"]], ids="+".join)
async def test_a_client_without_the_secret_asks_through_the_gateway(transports):
    long_answer = "収益 " * 150_000
    async with served_chat() as chat, gateway_to(chat.url) as url, browsing(url, transports) as browser:
        asked = await browser.ask("収益は?")
        chat.query.say(token("€1,577"), done(long_answer))

        assert asked["question"] == "収益は?"
        assert (await browser.hear("question_event"))["event"]["text"] == "€1,577"
        assert (await browser.hear("question_event"))["event"]["result"]["answer"] == long_answer
        assert browser.socket.transport() == transports[-1]


async def test_a_proxy_in_the_environment_is_not_used(monkeypatch):
    for name in ("http_proxy", "https_proxy", "ws_proxy"):
        monkeypatch.setenv(name, nowhere())
    monkeypatch.setenv("no_proxy", "")
    async with served_chat() as chat, gateway_to(chat.url) as url, httpx.AsyncClient(trust_env=False) as http:
        assert '"sid"' in (await http.get(f"{url}{HANDSHAKE}polling")).text
        async with connect(f"ws{url.removeprefix('http')}{HANDSHAKE}websocket", proxy=None) as websocket:
            assert '"sid"' in await websocket.recv()


async def test_polling_gets_a_503_while_chat_is_down():
    async with gateway_to(nowhere()) as url, httpx.AsyncClient(trust_env=False) as http:
        reply = await http.get(f"{url}{HANDSHAKE}polling")

    assert (reply.status_code, reply.json()["code"]) == (503, "service_unavailable")


async def test_a_websocket_is_told_to_try_later_while_chat_is_down():
    async with (
        gateway_to(nowhere()) as url,
        connect(f"ws{url.removeprefix('http')}{HANDSHAKE}websocket", proxy=None) as websocket,
    ):
        with pytest.raises(ConnectionClosed) as closed:
            await websocket.recv()

    assert closed.value.rcvd.code == 1013


async def test_a_client_is_disconnected_when_chat_stops():
    async with running_chat() as chat, AsyncExitStack() as chat_server:
        chat_url = await chat_server.enter_async_context(serving(chat.app))
        async with gateway_to(chat_url) as url, browsing(url) as browser:
            await chat_server.aclose()

            await asyncio.wait_for(browser.dropped.wait(), PATIENCE_SECONDS)
            assert not browser.socket.connected


async def test_an_oversized_message_is_refused_at_the_gateway():
    async with gateway_to(nowhere()) as url, httpx.AsyncClient(trust_env=False) as http:
        reply = await http.post(f"{url}{HANDSHAKE}polling", content=b"x" * (MAX_MESSAGE_BYTES + 1))

    assert (reply.status_code, reply.json()["code"]) == (413, "message_too_large")
