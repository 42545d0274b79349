"""Who is asking, and in which request. It follows a request into every service that it reaches."""

import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    is_admin: bool = True
    scope: Literal["read", "write"] = "write"
    is_system: bool = False
    """Leafwise's own work, which reaches every document. What it spends goes on the account of `user_id`."""
    credential_id: int | None = field(default=None, compare=False)
    """The session or key that the caller came with."""


LOCAL_OWNER = Caller(user_id=1)
SYSTEM = Caller(LOCAL_OWNER.user_id, is_system=True)
STRANGER = Caller(user_id=0, is_admin=False, scope="read")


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


def on_account_of(user_id: int) -> AbstractContextManager[None]:
    """Leafwise's own work, at a user's cost."""
    return acting_as(Caller(user_id, is_system=True))


def acting_as(caller: Caller) -> AbstractContextManager[None]:
    """The same request, for another caller."""
    return within(RequestContext(current_request().request_id, caller))
