"""Tokens and cost. These functions load vocabularies and price lists, so they run off the event loop."""

from collections.abc import Iterable
from contextlib import suppress

from leafwise_core.model.prompt import Message, Prompt
from leafwise_core.model.reply import Reply
from leafwise_core.schemas.usage import Usage
from leafwise_core.tokens import count_tokens

_TOKENS_AROUND_A_MESSAGE = 4
# Providers cache no shorter prompt, and no server's context is smaller.
_LONG_PROMPT_TOKENS = 1024
# Another vocabulary may need a quarter fewer tokens than ours. Fewer than this share means that text was dropped.
_LEAST_SHARE_READ = 0.7
# Their models run nowhere else, so behind an unknown gateway the name alone gives the price.
_CLOSED_FAMILIES = ("gpt-", "o1", "o3", "o4", "claude-", "gemini-", "grok-")
_OPEN_FAMILIES = ("gpt-oss",)


def prompt_tokens(prompt: Prompt) -> int:
    return _tokens_in(prompt.messages)


def expected_usage(messages: Iterable[Message], reply_tokens: int, base_url: str, model: str) -> Usage:
    """Of a call that has not been made."""
    return priced(_tokens_in(messages), reply_tokens, base_url, model)


def priced(read: int, reply_tokens: int, base_url: str, model: str) -> Usage:
    cost = _cost({"input_tokens": read, "output_tokens": reply_tokens}, base_url, model)
    return Usage(calls=1, input_tokens=read, output_tokens=reply_tokens, cost_usd=cost, estimated=True)


def usage_of(reply: Reply, sent_tokens: int, base_url: str, model: str) -> Usage:
    reported = reply.usage
    details = reported.prompt_tokens_details if reported else None
    read = (reported and reported.prompt_tokens) or sent_tokens
    written = reported.completion_tokens if reported else None
    cached = details.cached_tokens if details else None
    counts = {
        "input_tokens": read,
        "output_tokens": written or count_tokens(reply.reasoning + reply.content + reply.refusal),
        "cache_read_tokens": min(cached or 0, read),
        "cache_write_tokens": (details and details.cache_write_tokens) or 0,
    }
    cost = _cost(counts, base_url, model)
    may_be_overpriced = cached is None and cost is not None and read >= _LONG_PROMPT_TOKENS
    return Usage(
        calls=1,
        input_tokens=read,
        output_tokens=counts["output_tokens"],
        cached_tokens=counts["cache_read_tokens"],
        cost_usd=cost,
        estimated=not written or may_be_overpriced,
    )


def input_cost(tokens: int, base_url: str, model: str) -> float | None:
    return _cost({"input_tokens": tokens, "output_tokens": 0}, base_url, model)


def cache_saving(usage: Usage, base_url: str, model: str) -> float | None:
    """The price of one call's input in full, less its price with the cached part at the cache's rate."""
    counts = {"input_tokens": usage.input_tokens, "output_tokens": 0, "cache_read_tokens": usage.cached_tokens}
    full, paid = input_cost(usage.input_tokens, base_url, model), _cost(counts, base_url, model)
    return None if full is None or paid is None else full - paid


def dropped_prompt_warning(reply: Reply, sent_tokens: int) -> str | None:
    read = reply.usage and reply.usage.prompt_tokens
    if not read or sent_tokens < _LONG_PROMPT_TOKENS or read >= sent_tokens * _LEAST_SHARE_READ:
        return None
    return (
        f"The model server read only {read:,} of about {sent_tokens:,} prompt tokens, so the model missed some text. "
        "Raise the server's context size, or lower the one in the settings to match."
    )


def _tokens_in(messages: Iterable[Message]) -> int:
    return sum(count_tokens(message.content) + _TOKENS_AROUND_A_MESSAGE for message in messages)


def _cost(counts: dict[str, int], base_url: str, model: str) -> float | None:
    import genai_prices

    usage = genai_prices.Usage(**counts)
    # ValueError: the server's counts contradict each other.
    with suppress(LookupError, ValueError):
        return float(genai_prices.calc_price(usage, model, provider_api_url=base_url).total_price)
    if model.startswith(_CLOSED_FAMILIES) and not model.startswith(_OPEN_FAMILIES):
        with suppress(LookupError, ValueError):
            return float(genai_prices.calc_price(usage, model).total_price)
    return None
