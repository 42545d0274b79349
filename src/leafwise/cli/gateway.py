"""How the commands talk to a running Leafwise."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from pydantic import ValidationError

from leafwise_core.errors import UnavailableError
from leafwise_core.schemas.base import Problem


@asynccontextmanager
async def gateway(url: str) -> AsyncIterator[httpx.AsyncClient]:
    """A client whose refused requests raise the server's own error."""
    key = os.environ.get("LEAFWISE_API_KEY")
    try:
        async with httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(None, connect=5),
            event_hooks={"response": [_raise_problem]},
            trust_env=False,
        ) as client:
            yield client
    except (httpx.TransportError, httpx.InvalidURL) as error:
        detail = f"No Leafwise server answers at {url}. Start one with `leafwise serve`, or give --url."
        raise UnavailableError("no_server", detail) from error


async def _raise_problem(reply: httpx.Response) -> None:
    if reply.is_success:
        return
    try:
        raise Problem.model_validate_json(await reply.aread()).as_error()
    except ValidationError:
        detail = f"{reply.url} answered {reply.status_code}, and not as Leafwise does. Check --url."
        raise UnavailableError("no_server", detail) from None
