from collections.abc import AsyncIterator
from typing import Protocol

from leafwise_core.schemas.answers import QueryRequest
from leafwise_core.schemas.documents import Document
from leafwise_core.schemas.events import AnswerEvent
from leafwise_core.services.base import Service, to_every_replica


class ChatService(Service, Protocol):
    """Its app also serves Socket.IO, at `/socket.io`."""

    def ask(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]:
        """Answer in the light of the conversation, and add the turn to it. Ends with `done`, or raises."""

    async def document_changed(self, document: Document) -> None: ...

    async def document_deleted(self, doc_id: int, user_ids: list[int]) -> None:
        """It is gone for these users: deleted, or moved to where they cannot read it."""

    async def collections_changed(self, user_ids: list[int]) -> None: ...

    @to_every_replica
    async def review_sockets(self) -> None:
        """End each socket whose session or key is no longer good."""
