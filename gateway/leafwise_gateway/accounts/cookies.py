"""No script can read these. Another site's page cannot use them: they are `SameSite`, and its `Origin` is refused."""

from datetime import timedelta

from fastapi import Request, Response

from leafwise_core.config import Config
from leafwise_core.schemas.accounts import SESSION_LASTS

SESSION = "leafwise_session"
SIGN_ON = "leafwise_sign_on"


class Cookies:
    def __init__(self, request: Request, config: Config) -> None:
        # TLS usually ends at a proxy, so the request's own scheme says little.
        self._secure = (request.headers.get("origin") or config.public_url or "").startswith("https:")

    def set(self, response: Response, name: str, value: str, lasts: timedelta = SESSION_LASTS) -> None:
        seconds = int(lasts.total_seconds())
        response.set_cookie(name, value, seconds, secure=self._secure, httponly=True, samesite="lax")
        response.headers["Cache-Control"] = "no-store"

    def clear(self, response: Response, name: str) -> None:
        self.set(response, name, "", timedelta())
