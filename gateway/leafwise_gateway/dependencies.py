"""What the routes are handed."""

from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Query, Request

from leafwise_core.config import Config
from leafwise_core.errors import UnsupportedError
from leafwise_core.schemas.base import Paged
from leafwise_gateway.announcer import Announcer
from leafwise_gateway.assistant.allowance import Allowance
from leafwise_gateway.indexing.indexer import Indexer
from leafwise_gateway.peers import Peers

T = TypeVar("T")

# The largest offset that every database takes.
MAX_OFFSET = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Gateway:
    config: Config
    peers: Peers
    announcer: Announcer
    indexer: Indexer
    allowance: Allowance = field(default_factory=Allowance)


async def _gateway(request: Request) -> Gateway:
    gateway: Gateway = request.app.state.gateway
    return gateway


async def _peers(request: Request) -> Peers:
    return (await _gateway(request)).peers


async def require_json(request: Request) -> None:
    """`curl -d` labels its body a form, and the validation error that would follow does not say so."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if not media_type.endswith("json") and await request.body():
        raise UnsupportedError("not_json", "Send the body as JSON, with the header `Content-Type: application/json`.")


def page_of(items: list[T], limit: int, offset: int) -> Paged[T]:
    return Paged(items=items[offset : offset + limit], total=len(items), limit=limit, offset=offset)


TheGateway = Annotated[Gateway, Depends(_gateway)]
Services = Annotated[Peers, Depends(_peers)]
Id = Annotated[int, Path(examples=[1])]
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]
