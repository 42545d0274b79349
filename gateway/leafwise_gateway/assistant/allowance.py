"""How much strangers may ask."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from leafwise_core.errors import TooManyError, UnavailableError
from leafwise_core.schemas.sites import Assistant, Spending
from leafwise_core.services.cache import CacheService

MINUTE = 60
CACHE_SECONDS = 1.0
MAX_VISITORS = 100_000
# A question is charged when it ends, so the cap can be passed by this many for each gateway.
MAX_AT_ONCE = 8


class Allowance:
    def __init__(self) -> None:
        self._asked: TTLCache[tuple[int, str], list[float]] = TTLCache(MAX_VISITORS, MINUTE)
        self._running: Counter[int] = Counter()

    async def count(self, doc_id: int, visitor: str, assistant: Assistant, cache: CacheService) -> None:
        """The cache counts for all gateways. Each counts for itself too, so that there is a limit without it."""
        now = time.monotonic()
        recent = [then for then in self._asked.get((doc_id, visitor), []) if now - then < MINUTE]
        if len(recent) >= assistant.questions_per_minute:
            raise _too_fast()
        self._asked[doc_id, visitor] = [*recent, now]
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(CACHE_SECONDS):
                if await cache.count(f"assistant:{doc_id}:{visitor}", MINUTE) > assistant.questions_per_minute:
                    raise _too_fast()

    @contextmanager
    def running(self, doc_id: int, spent: Spending, assistant: Assistant) -> Iterator[None]:
        if spent.usd >= assistant.daily_usd or spent.tokens >= assistant.daily_tokens:
            raise TooManyError("daily_cap_reached", "The assistant has answered all that it may today. Try tomorrow.")
        if self._running[doc_id] >= MAX_AT_ONCE:
            raise TooManyError("rate_limited", "The assistant is busy. Try again in a moment.")
        self._running[doc_id] += 1
        try:
            yield
        finally:
            self._running[doc_id] -= 1


def _too_fast() -> TooManyError:
    return TooManyError("rate_limited", "That is too many questions at once. Try again in a minute.")
