from typing import Protocol


class Service(Protocol):
    async def check(self) -> None:
        """Raise `UnavailableError` unless the service can do its job."""
