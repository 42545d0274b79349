"""`leafwise mcp`."""

import socket
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from leafwise.client.asynchronous import AsyncClient
from leafwise.client.calls import DEFAULT_URL
from leafwise.mcp.tools import mcp_server


def mcp(args: Namespace) -> None:
    with _local_server(args.url):
        mcp_server(lambda _: AsyncClient(args.url)).run("stdio")


@contextmanager
def _local_server(url: str) -> Iterator[None]:
    """If nothing answers at the usual address, the user's library is served there for as long as the agent needs it."""
    if url != DEFAULT_URL or _is_listening():
        yield
        return
    command = [sys.executable, "-m", "leafwise", "serve"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) as server:
        try:
            while server.poll() is None and not _is_listening():
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def _is_listening() -> bool:
    address = httpx.URL(DEFAULT_URL)
    with socket.socket() as probe:
        return probe.connect_ex((address.host, address.port)) == 0
