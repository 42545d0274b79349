"""One log line and one timing for each request, under the id that the other services' lines carry too."""

import logging
import time
from http import HTTPMethod
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from leafwise_core import metrics

log = logging.getLogger("leafwise.gateway")

# These are polled all day, and would drown the rest.
ROUTINE_PATHS = frozenset({"/health", "/metrics", "/socket.io", "/socket.io/"})


class RequestLog:
    """The query string is left out, as it can hold users' text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                _note(scope, message["status"], time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, send_and_log if scope["type"] == "http" else send)


def _note(scope: Scope, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")
    metrics.requests.labels(method, route, status).observe(seconds)
    path = quote(scope["path"])  # Again, so that a path cannot start a line of its own.
    fields = {"method": method, "path": path, "status": status, "ms": round(seconds * 1000)}
    level = logging.DEBUG if path in ROUTINE_PATHS else logging.INFO
    log.log(level, "%s %s %d %d ms", *fields.values(), extra={"fields": fields})
