"""What the other services may ask of this one."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import cast

from leafwise_chat.admissions import Admissions
from leafwise_chat.conversations import CANCELLED, Conversations, Events
from leafwise_chat.progress import Progress
from leafwise_core.schemas.answers import QueryRequest
from leafwise_core.schemas.documents import Document
from leafwise_core.schemas.events import AnswerEvent
from leafwise_core.services.query import QueryService


class Chat:
    def __init__(
        self, query: QueryService, conversations: Conversations, progress: Progress, admissions: Admissions
    ) -> None:
        self._admissions = admissions
        self._query = query
        self._conversations = conversations
        self._progress = progress

    async def check(self) -> None:
        """It has no store of its own, and its peers report for themselves."""

    async def ask(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]:
        """Unlike a socket's question, this one is cancelled if its asker leaves."""
        if request.conversation_id is None:
            async with aclosing(cast(Events, self._query.answer(request, []))) as events:
                async for event in events:
                    yield event
            return
        question = await self._conversations.start(request)
        try:
            async for event in question.follow():
                yield event
        finally:
            question.stop(CANCELLED)

    async def document_changed(self, document: Document) -> None:
        await self._progress.changed(document)

    async def document_deleted(self, doc_id: int, user_ids: list[int]) -> None:
        await self._progress.deleted(doc_id, user_ids)

    async def collections_changed(self, user_ids: list[int]) -> None:
        await self._progress.collections_changed(user_ids)

    async def review_sockets(self) -> None:
        await self._admissions.review()
