from collections.abc import AsyncIterator
from typing import Protocol

from leafwise_core.schemas.answers import QueryRequest
from leafwise_core.schemas.documents import Document
from leafwise_core.schemas.events import AnswerEvent
from leafwise_core.services.base import Service


class ChatService(Service, Protocol):
    """Its app also serves Socket.IO, at `/socket.io`."""

    def ask(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]:
        """Answer in the light of the conversation, and add the turn to it. Ends with `done`, or raises."""

    async def document_changed(self, document: Document) -> None: ...

    async def document_deleted(self, doc_id: int) -> None: ...
