"""Errors under /v1 in the form that OpenAI's clients show to their users."""

import json

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class OpenAiErrors:
    """A problem keeps its own fields, and gains `error`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            return await self._app(scope, receive, send)
        held: Headers | None = None

        async def translating(message: Message) -> None:
            nonlocal held
            if message["type"] == "http.response.start":
                headers = Headers(raw=message["headers"])
                held = headers if headers.get("content-type") == "application/problem+json" else None
            if held is None:
                await send(message)
            elif message["type"] == "http.response.body":
                problem = json.loads(message["body"])
                error = {"message": problem["detail"], "code": problem["code"], "type": problem["title"]}
                kept = {name: value for name, value in held.items() if not name.startswith("content-")}
                await JSONResponse(problem | {"error": error}, problem["status"], kept)(scope, receive, send)

        return await self._app(scope, receive, translating)
