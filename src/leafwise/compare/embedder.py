"""What turns texts into vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from leafwise_core.schemas.usage import Usage

Vector = Sequence[float]


@dataclass(frozen=True, slots=True)
class Embedded:
    vectors: Sequence[Vector]
    usage: Usage


class Embedder(Protocol):
    name: str

    async def embed(self, texts: Sequence[str]) -> Embedded: ...
