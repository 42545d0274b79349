"""What one model on one server accepts, learnt from its replies and kept while the process lives."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from leafwise_core.model.faults import Fault
from leafwise_core.model.prompt import Prompt

# The parameters that a call can do without, and the words by which servers complain of each.
_OPTIONAL = {
    "max_tokens": r"\bmax_tokens\b",
    "max_completion_tokens": r"\bmax_completion_tokens\b",
    "temperature": r"\btemperature\b",
    "reasoning_effort": r"\breasoning[_. ]effort\b|\bthink(ing)?\b",
    "response_format": r"\bresponse[_ ]format\b|\bjson[_ ]schema\b|\bstructured output|\bgrammar\b",
    "stream_options": r"\bstream_options\b|\binclude_usage\b",
    "stream": r"\bstream(ing)?\b",
}
# The chat templates of these families open the think tag themselves, so the reply holds only its end.
_OPENS_THINKING_UNSEEN = re.compile(r"\b(r1|qwq|thinking)\b", re.IGNORECASE)


@dataclass(slots=True)
class Dialect:
    refused: set[str] = field(default_factory=set)
    reasons: bool = False
    """Thinking is paid from the output budget."""
    thinks_untagged: bool = False
    """Replies start with thinking that has no opening tag."""


@lru_cache(maxsize=64)
def dialect_of(base_url: str, model: str) -> Dialect:
    # Elsewhere both limits are sent, since a server that reads only one of them ignores the other without a word.
    refused = {"max_tokens"} if urlsplit(base_url).hostname == "api.openai.com" else set()
    return Dialect(refused, thinks_untagged=bool(_OPENS_THINKING_UNSEEN.search(model)))


def request_body(prompt: Prompt, output_tokens: int, without: set[str]) -> dict[str, Any]:
    body = {
        "model": prompt.model,
        "messages": [{"role": message.role, "content": _encodable(message.content)} for message in prompt.messages],
        "max_tokens": output_tokens,
        "max_completion_tokens": output_tokens,
        "temperature": 0,
        "reasoning_effort": None if prompt.purpose == "answer" else "low",
        "response_format": prompt.response_format,
        "stream": True,
        "stream_options": None if "stream" in without else {"include_usage": True},
    }
    return {name: value for name, value in body.items() if value is not None and name not in without}


def refused_parameter(fault: Fault, body: dict[str, Any]) -> str | None:
    """The first that the complaint names: a later one is usually the suggested replacement."""
    named = [
        (found.start(), name)
        for name, words in _OPTIONAL.items()
        if name in body and (found := re.search(words, fault.complaint, re.IGNORECASE))
    ]
    return min(named)[1] if named else None


def _encodable(text: str) -> str:
    """Text from a damaged file can hold lone surrogates, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()
