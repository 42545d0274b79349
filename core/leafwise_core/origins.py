"""Keeps other sites' web pages from using the server through a visitor's browser."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from leafwise_core.config import Config
from leafwise_core.errors import ForbiddenError
from leafwise_core.web import problem_response

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_POLICY_VIOLATION = 1008


class OriginGuard:
    """The `Host` check stops DNS rebinding; the `Origin` check stops cross-site requests and sockets."""

    def __init__(self, app: ASGIApp, config: Config, open_prefix: str | None = None) -> None:
        """The routes under `open_prefix` are meant for other sites' pages, and make their own checks."""
        self.open_prefix = open_prefix
        self.app = app
        self.origins = config.extra_origins
        # A name that is rebound to this server carries no cookie, so with accounts it gains nothing.
        self.any_host = config.auth == "accounts"
        if self.any_host and config.public_url:
            self.origins.append(config.public_url)
        self.hosts = LOOPBACK_NAMES | {_hostname(origin) for origin in self.origins} - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "lifespan" or (self.open_prefix and scope["path"].startswith(self.open_prefix))
        refusal = None if is_open else self._refusal(Headers(scope=scope))
        if refusal is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await problem_response(refusal)(scope, receive, send)

    def _refusal(self, headers: Headers) -> ForbiddenError | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not self.any_host and _hostname(f"//{host}") not in self.hosts:
            return ForbiddenError(
                "host_not_allowed", "Use localhost, or list this address in LEAFWISE_ALLOWED_ORIGINS."
            )
        if origin and origin not in self.origins and origin.partition("://")[2] != host:
            return ForbiddenError("origin_not_allowed", "List this page's origin in LEAFWISE_ALLOWED_ORIGINS.")
        return None


def _hostname(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
