"""One log line for each request, under the id that the other services' lines carry too."""

import logging
import time
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("leafwise.gateway")

# These are polled all day, and would drown the rest.
ROUTINE_PATHS = frozenset({"/health", "/socket.io", "/socket.io/"})


class RequestLog:
    """The query string is left out, as it can hold users' text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                level = logging.DEBUG if scope["path"] in ROUTINE_PATHS else logging.INFO
                milliseconds = (time.perf_counter() - started) * 1000
                # Quoted again, so that a path cannot start a line of its own.
                log.log(
                    level, "%s %s %d %.0f ms", scope["method"], quote(scope["path"]), message["status"], milliseconds
                )
            await send(message)

        await self._app(scope, receive, send_and_log if scope["type"] == "http" else send)
