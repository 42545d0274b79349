"""The copies of a service: every address that its URLs stand for, taken in turn."""

import asyncio
import itertools
import math
import socket
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import httpx

T = TypeVar("T")

# A replica that has been added gets calls within this time.
LOOK_UP_SECONDS = 5.0
# One that could not be reached is tried last for this long.
AVOID_SECONDS = 5.0
# A machine that loses power closes no connection. With these, a call to it fails in 20 s, however long it may take.
_PROBES = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 20_000}
KEEP_ALIVE = [
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *((socket.IPPROTO_TCP, getattr(socket, name), value) for name, value in _PROBES.items() if hasattr(socket, name)),
]
# Nothing was sent, so the call may go elsewhere.
UNREACHED = (httpx.ConnectError, httpx.ConnectTimeout)


@dataclass(frozen=True, slots=True)
class Replica:
    base_url: httpx.URL
    host: str
    """For the `Host` header: the name that the address was found under."""

    def url(self, target: str) -> httpx.URL:
        return self.base_url.copy_with(raw_path=self.base_url.raw_path.rstrip(b"/") + target.encode("latin-1"))


class Replicas:
    def __init__(self, urls: str) -> None:
        self._urls = [httpx.URL(url) for url in urls.replace(",", " ").split()]
        self._found: list[Replica] = []
        self._found_at = -math.inf
        self._avoided_until: dict[Replica, float] = {}
        self._turns = itertools.count()

    async def in_turn(self) -> list[Replica]:
        """All of them, in the order in which to try them."""
        now = time.monotonic()
        if now - self._found_at > LOOK_UP_SECONDS:
            self._found = [replica for url in self._urls for replica in await _behind(url)]
            self._found_at = time.monotonic()
        self._avoided_until = {replica: until for replica, until in self._avoided_until.items() if until > now}
        start = next(self._turns) % len(self._found)
        return sorted(self._found[start:] + self._found[:start], key=self._avoided_until.__contains__)

    def avoid(self, replica: Replica) -> None:
        self._avoided_until[replica] = time.monotonic() + AVOID_SECONDS
        self._found_at = -math.inf  # It may have come back at another address.

    async def reach(self, send: Callable[[Replica], Awaitable[T]]) -> T:
        """What `send` gives at the first replica that takes a connection."""
        *others, last = await self.in_turn()
        for replica in others:
            try:
                return await send(replica)
            except UNREACHED:
                self.avoid(replica)
        return await send(last)


async def _behind(url: httpx.URL) -> list[Replica]:
    host = url.netloc.decode()
    # A certificate is for the name, and whatever serves it shares the calls out itself.
    addresses = await _addresses(url.host) if url.scheme == "http" else []
    return [Replica(url.copy_with(host=address), host) for address in addresses] or [Replica(url, host)]


async def _addresses(name: str) -> list[str]:
    """Of one family, or a replica that has both would count twice."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    of_ipv4 = [entry for entry in found if entry[0] == socket.AF_INET]
    return sorted({str(entry[4][0]) for entry in of_ipv4 or found})
