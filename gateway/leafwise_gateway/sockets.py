"""Forwards Socket.IO, by long-polling or WebSocket, to a chat service in another process."""

from functools import cached_property

import httpx
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from leafwise_core.config import Config
from leafwise_core.context import current_request
from leafwise_core.errors import LeafwiseError, TooLargeError, UnavailableError
from leafwise_core.relay import CONNECT_SECONDS, relay_websocket
from leafwise_core.replicas import UNREACHED, Replicas
from leafwise_core.rpc import SECRET_HEADER
from leafwise_core.rpc.calls import CALLER_HEADER, encode_caller
from leafwise_core.web import REQUEST_ID_HEADER, problem_response

# The chat service ends even an idle poll within 45 s: its ping interval, and the wait for the reply.
POLL_TIMEOUT = httpx.Timeout(60, connect=CONNECT_SECONDS)
# Every polling client holds a connection, so a limit would starve the rest. None is kept, so none needs closing.
POLL_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=0)
# The most that the chat service takes in one message.
MAX_MESSAGE_BYTES = 1_000_000
# What Socket.IO answers to a session that it does not hold.
UNKNOWN_SESSION = 400


def socket_forwarder(config: Config) -> ASGIApp:
    return _Forwarder(config)


class _Forwarder:
    """Of a client's request, only the method, query and body go on: it cannot choose the path or a header."""

    def __init__(self, config: Config) -> None:
        self._chats = Replicas(config.chat_url)
        self._secret = config.secret("service_secret")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        target = f"/socket.io/?{QueryParams(scope['query_string'])}"
        context = current_request()
        headers = {
            SECRET_HEADER: self._secret,
            REQUEST_ID_HEADER: context.request_id,
            CALLER_HEADER: encode_caller(context.caller),
        }
        if scope["type"] == "websocket":
            await relay_websocket(WebSocket(scope, receive, send), self._chats, target, headers)
            return
        try:
            response = await self._forward_poll(Request(scope, receive), target, headers)
        except LeafwiseError as error:
            response = problem_response(error)
        await response(scope, receive, send)

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(timeout=POLL_TIMEOUT, limits=POLL_LIMITS, trust_env=False)

    async def _forward_poll(self, request: Request, target: str, headers: dict[str, str]) -> Response:
        """A session lives in one replica. Each is asked in turn, so that nothing in front needs sticky sessions."""
        body, reply = await _bounded_body(request), None
        for chat in await self._chats.in_turn():
            onward = headers | {"accept-encoding": "identity", "host": chat.host}
            try:
                reply = await self._http.request(request.method, chat.url(target), content=body, headers=onward)
            except UNREACHED:
                self._chats.avoid(chat)
            except httpx.TransportError as error:
                raise _chat_is_down() from error
            else:
                if reply.status_code != UNKNOWN_SESSION:
                    break
        if reply is None:
            raise _chat_is_down()
        return Response(reply.content, reply.status_code, media_type=reply.headers.get("content-type"))


def _chat_is_down() -> UnavailableError:
    return UnavailableError("service_unavailable", "The chat service is not answering. Try again soon.")


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_MESSAGE_BYTES:
            raise TooLargeError("message_too_large", f"Keep a socket message within {MAX_MESSAGE_BYTES:,} bytes.")
    return bytes(body)
