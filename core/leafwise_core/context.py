"""Who is asking, and in which request. It follows a request into every service that it reaches."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int


LOCAL_OWNER = Caller(user_id=1)


@dataclass(frozen=True, slots=True)
class RequestContext:
    request_id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    caller: Caller = LOCAL_OWNER


_NO_REQUEST = RequestContext(request_id="-")
_current = ContextVar("leafwise_request", default=_NO_REQUEST)


def current_request() -> RequestContext:
    return _current.get()


@contextmanager
def within(context: RequestContext) -> Iterator[None]:
    token = _current.set(context)
    try:
        yield
    finally:
        _current.reset(token)
