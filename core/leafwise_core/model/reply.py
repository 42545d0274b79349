"""A reply, gathered from chunks in which any field may be missing."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel


class _Delta(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    refusal: str | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text", "")) for part in self.content if part.get("type") == "text")
        return self.content or ""


class _Choice(BaseModel):
    delta: _Delta | None = None
    message: _Delta | None = None
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class ReportedUsage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class Chunk(BaseModel):
    """A whole completion reads as a single chunk."""

    choices: list[_Choice] | None = None
    usage: ReportedUsage | None = None


@dataclass(slots=True)
class Reply:
    content: str = ""
    reasoning: str = ""
    refusal: str = ""
    finish_reason: str | None = None
    usage: ReportedUsage | None = None

    def add(self, chunk: Chunk) -> str:
        """Returns the new content."""
        if chunk.usage and chunk.usage.prompt_tokens:
            self.usage = chunk.usage
        if not chunk.choices:
            return ""
        choice = chunk.choices[0]
        delta = choice.delta or choice.message or _Delta()
        self.finish_reason = choice.finish_reason or self.finish_reason
        self.reasoning += str(delta.reasoning or delta.reasoning_content or "")
        self.refusal += delta.refusal or ""
        self.content += (text := delta.text())
        return text

    @property
    def size(self) -> int:
        return len(self.content) + len(self.reasoning) + len(self.refusal)

    @property
    def has_reasoned(self) -> bool:
        details = self.usage and self.usage.completion_tokens_details
        return bool(self.reasoning or (details and details.reasoning_tokens))
