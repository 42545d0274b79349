"""The daily limits. A model with a known price is held to those in dollars, any other to those in tokens."""

import asyncio
from collections.abc import Awaitable, Callable

from leafwise_core.errors import ModelError
from leafwise_core.model.metering import input_cost
from leafwise_core.schemas.settings import Settings
from leafwise_core.schemas.usage import SpentToday

Ledger = Callable[[], Awaitable[SpentToday]]

_UNTIL = "It starts again at midnight UTC, or an admin can raise it in the settings."


async def require_allowance(settings: Settings, model: str, ledger: Ledger) -> None:
    dollars = settings.daily_usd_per_user, settings.daily_usd_total
    tokens = settings.daily_tokens_per_user, settings.daily_tokens_total
    if not any(dollars + tokens):
        return
    spent = await ledger()
    if await asyncio.to_thread(input_cost, 1, settings.base_url, model) is None:
        _refuse_beyond(tokens, (spent.by_caller.tokens, spent.in_all.tokens), "{:,} tokens")
    else:
        _refuse_beyond(dollars, (spent.by_caller.usd, spent.in_all.usd), "${:,g}")


def _refuse_beyond(limits: tuple[float, float], spent: tuple[float, float], unit: str) -> None:
    for whose, limit, used in zip(("Your", "This server's"), limits, spent, strict=True):
        if limit and used >= limit:
            raise ModelError("spending_limit", f"{whose} daily limit of {unit.format(limit)} is used up. {_UNTIL}")
