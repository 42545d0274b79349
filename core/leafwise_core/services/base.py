from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

Method = TypeVar("Method", bound=Callable[..., Awaitable[None]])


def to_every_replica(method: Method) -> Method:
    """Marks a call that changes what a process holds in memory. Any other call goes to one replica."""
    method.to_every_replica = True  # type: ignore[attr-defined]
    return method


class Service(Protocol):
    async def check(self) -> None:
        """Raise `UnavailableError` unless the service can do its job."""
