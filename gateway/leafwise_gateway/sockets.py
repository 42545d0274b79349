"""Forwards Socket.IO, by long-polling or WebSocket, to a chat service in another process."""

import asyncio
from contextlib import suppress
from functools import cached_property

import httpx
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from leafwise_core.config import Config
from leafwise_core.context import current_request
from leafwise_core.errors import LeafwiseError, TooLargeError, UnavailableError
from leafwise_core.rpc import SECRET_HEADER
from leafwise_core.web import REQUEST_ID_HEADER, problem_response

CONNECT_SECONDS = 3
# The chat service ends even an idle poll within 45 s: its ping interval, and the wait for the reply.
POLL_TIMEOUT = httpx.Timeout(60, connect=CONNECT_SECONDS)
# Every polling client holds a connection, so a limit would starve the rest. None is kept, so none needs closing.
POLL_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=0)
# The most that the chat service takes in one message.
MAX_MESSAGE_BYTES = 1_000_000
# Starlette raises the first on a send to a client that has left; it and uvicorn raise the second on later ones.
_CLIENT_GONE = (WebSocketDisconnect, RuntimeError)


def socket_forwarder(config: Config) -> ASGIApp:
    return _Forwarder(config)


class _Forwarder:
    """Of a client's request, only the method, query and body go on: it cannot choose the path or a header."""

    def __init__(self, config: Config) -> None:
        self._url = httpx.URL(f"{config.chat_url.rstrip('/')}/socket.io/")
        self._secret = config.secret("service_secret")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        url = self._url.copy_with(params=QueryParams(scope["query_string"]).multi_items())
        headers = {SECRET_HEADER: self._secret, REQUEST_ID_HEADER: current_request().request_id}
        if scope["type"] == "websocket":
            await _forward_websocket(WebSocket(scope, receive, send), url, headers)
            return
        try:
            response = await self._forward_poll(Request(scope, receive), url, headers)
        except LeafwiseError as error:
            response = problem_response(error)
        await response(scope, receive, send)

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(timeout=POLL_TIMEOUT, limits=POLL_LIMITS, trust_env=False)

    async def _forward_poll(self, request: Request, url: httpx.URL, headers: dict[str, str]) -> Response:
        body = await _bounded_body(request)
        try:
            reply = await self._http.request(
                request.method, url, content=body, headers={**headers, "accept-encoding": "identity"}
            )
        except httpx.TransportError as error:
            raise UnavailableError(
                "service_unavailable", "The chat service is not answering. Try again soon."
            ) from error
        return Response(reply.content, reply.status_code, media_type=reply.headers.get("content-type"))


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_MESSAGE_BYTES:
            raise TooLargeError("message_too_large", f"Keep a socket message within {MAX_MESSAGE_BYTES:,} bytes.")
    return bytes(body)


async def _forward_websocket(client: WebSocket, url: httpx.URL, headers: dict[str, str]) -> None:
    try:
        chat = await connect(
            str(url.copy_with(scheme="wss" if url.scheme == "https" else "ws")),
            additional_headers=headers,
            proxy=None,
            compression=None,
            open_timeout=CONNECT_SECONDS,
            close_timeout=CONNECT_SECONDS,
            # A long conversation is one message.
            max_size=None,
        )
    except (OSError, WebSocketException):
        # A refused handshake would reach the client as 403, which reads as a ban and not as an outage.
        await client.accept()
        await _close(client)
        return
    async with chat:
        await client.accept()
        await _relay(client, chat)


async def _relay(client: WebSocket, chat: ClientConnection) -> None:
    """Until either end leaves. Each direction ends by closing its far end, which ends the other."""
    async with asyncio.TaskGroup() as directions:
        directions.create_task(_to_chat(client, chat))
        directions.create_task(_to_client(chat, client))


async def _to_chat(client: WebSocket, chat: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while (message := await client.receive())["type"] == "websocket.receive":
            await chat.send(message["bytes"] if message.get("text") is None else message["text"])
    await chat.close()


async def _to_client(chat: ClientConnection, client: WebSocket) -> None:
    with suppress(ConnectionClosed, *_CLIENT_GONE):
        async for data in chat:
            await (client.send_text(data) if isinstance(data, str) else client.send_bytes(data))
    await _close(client)


async def _close(client: WebSocket) -> None:
    with suppress(*_CLIENT_GONE):
        await client.close(WS_1013_TRY_AGAIN_LATER)
