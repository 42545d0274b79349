from collections.abc import AsyncIterator
from typing import Protocol

from leafwise_core.schemas.documents import Document
from leafwise_core.schemas.usage import SummaryEstimate
from leafwise_core.services.base import Service


class TreeService(Service, Protocol):
    async def build(self, doc_id: int, version: int) -> Document:
        """Build and check the tree of a version's stored content, and publish the version."""

    def summarise(self, doc_id: int, version: int) -> AsyncIterator[float]:
        """Write and store the summaries that are missing. Yields the share done, from 0 to 1."""

    async def estimate_summaries(self, doc_id: int, version: int) -> SummaryEstimate:
        """What `summarise` would spend now. The model is not called."""
