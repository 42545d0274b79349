"""A socket stays open only while the session or key that opened it is good, and gives the same rights."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from leafwise_core.context import Caller
from leafwise_core.errors import LeafwiseError
from leafwise_core.services.accounts import AccountStore

# The gateway reports what it revokes at once. This round is for expiry, the command line, and a report that was lost.
REVIEW_SECONDS = 5.0


class Admissions:
    def __init__(self, accounts: AccountStore, disconnect: Callable[[str], Awaitable[None]]) -> None:
        self._accounts = accounts
        self._disconnect = disconnect
        self._callers: dict[str, Caller] = {}

    async def admit(self, sid: str, caller: Caller) -> bool:
        """The gateway checked the handshake, but a client may connect over it much later, or again."""
        if caller.credential_id is None:
            return True
        # Listed before it is checked, so that a review in between does not miss it.
        self._callers[sid] = caller
        with suppress(LeafwiseError):
            if not await self._lapsed({sid: caller}) and sid in self._callers:
                return True
        self.forget(sid)
        return False

    def forget(self, sid: str) -> None:
        self._callers.pop(sid, None)

    async def review(self) -> None:
        for sid in await self._lapsed(dict(self._callers)):
            self.forget(sid)
            await self._disconnect(sid)

    async def keep_reviewing(self) -> None:
        while True:
            await asyncio.sleep(REVIEW_SECONDS)
            with suppress(LeafwiseError):
                await self.review()

    async def _lapsed(self, callers: dict[str, Caller]) -> list[str]:
        ids = list({caller.credential_id for caller in callers.values() if caller.credential_id})
        current = {caller.credential_id: caller for caller in await self._accounts.current_callers(ids)} if ids else {}
        return [sid for sid, caller in callers.items() if current.get(caller.credential_id) != caller]
