"""What is asked of a model."""

from dataclasses import dataclass
from typing import Any, Literal

from leafwise_core.schemas.usage import Purpose


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: tuple[Message, ...]
    purpose: Purpose
    model: str
    max_tokens: int
    """For the visible reply. A model that reasons gets more on top."""
    response_format: dict[str, Any] | None = None
    doc_id: int | None = None

    @property
    def in_background(self) -> bool:
        """Nobody is watching the screen for this reply."""
        return self.purpose in ("structure", "summarise")
