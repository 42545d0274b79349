"""Passes a WebSocket on to another server."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

import httpx
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from leafwise_core.replicas import Replicas

CONNECT_SECONDS = 3
# Starlette raises the first on a send to a client that has left; it and uvicorn raise the second on later ones.
_CLIENT_GONE = (WebSocketDisconnect, RuntimeError)


async def relay_websocket(
    client: WebSocket,
    servers: Replicas,
    target: str,
    headers: dict[str, str],
    host: str | None = None,
    *,
    for_client: bool = False,
) -> None:
    """To the first of `servers` that accepts it. `host` is what that should see in `Host`, if not its own name.

    `for_client` says that `headers` are the client's own, so that a refusal of them is passed on as one.
    """
    for replica in await servers.in_turn():
        try:
            server = await _connect(replica.url(target), headers, host or replica.host)
        except OSError:
            servers.avoid(replica)
        except InvalidStatus as refusal:
            if for_client and refusal.response.status_code == HTTPStatus.FORBIDDEN:
                await client.close()
                return
        except (ValueError, WebSocketException):
            continue
        else:
            async with server:
                await client.accept()
                await _relay(client, server)
            return
    # A refused handshake would reach the client as 403, which reads as a ban and not as an outage.
    await client.accept()
    await _close(client)


async def _connect(url: httpx.URL, headers: dict[str, str], host: str) -> ClientConnection:
    secure = url.scheme == "https"
    return await connect(
        f"{'wss' if secure else 'ws'}://{host}{url.raw_path.decode()}",
        host=url.host,
        port=url.port or (443 if secure else 80),
        additional_headers=headers,
        proxy=None,
        compression=None,
        open_timeout=CONNECT_SECONDS,
        close_timeout=CONNECT_SECONDS,
        # A long conversation is one message.
        max_size=None,
    )


async def _relay(client: WebSocket, server: ClientConnection) -> None:
    """Until either end leaves. Each direction ends by closing its far end, which ends the other."""
    async with asyncio.TaskGroup() as directions:
        directions.create_task(_to_server(client, server))
        directions.create_task(_to_client(server, client))


async def _to_server(client: WebSocket, server: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while (message := await client.receive())["type"] == "websocket.receive":
            await server.send(message["bytes"] if message.get("text") is None else message["text"])
    await server.close()


async def _to_client(server: ClientConnection, client: WebSocket) -> None:
    with suppress(ConnectionClosed, *_CLIENT_GONE):
        async for data in server:
            await (client.send_text(data) if isinstance(data, str) else client.send_bytes(data))
    await _close(client)


async def _close(client: WebSocket) -> None:
    with suppress(*_CLIENT_GONE):
        await client.close(WS_1013_TRY_AGAIN_LATER)
