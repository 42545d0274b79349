"""Keeps a crawl, which anyone who can add a site may aim, off the operator's own network."""

import asyncio
import ipaddress
import socket
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

import httpx

from leafwise_core.errors import InvalidError

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


@dataclass(frozen=True, slots=True)
class Guard:
    allowed_hosts: Collection[str] = ()
    resolver: Resolver = resolve

    async def addresses_of(self, url: httpx.URL) -> list[str]:
        """Connect to one of these and not to the name, which could resolve to something else the next time."""
        host = url.raw_host.decode()
        try:
            addresses = await self.resolver(host)
        except (OSError, UnicodeError) as error:
            raise InvalidError("unknown_host", f"The name {url.host} could not be found. Check the address.") from error
        is_listed = {host, url.host, f"{host}:{url.port}"} & set(self.allowed_hosts)
        if not is_listed and not all(map(is_public, addresses)):
            detail = f"{url.host} is not on the public internet. To crawl it, list it in LEAFWISE_CRAWL_ALLOW_HOSTS."
            raise InvalidError("address_not_allowed", detail)
        return addresses


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
