"""Tells the chat service what happens to documents: in order, and without making anyone wait for it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from leafwise_core.context import RequestContext, current_request, within
from leafwise_core.schemas.documents import Document
from leafwise_core.services.chat import ChatService

log = logging.getLogger("leafwise.gateway")

# Lost news costs little: a client that reconnects is sent the current state.
BACKLOG = 1000
PATIENCE_SECONDS = 2.0

Call = Callable[[], Awaitable[None]]


async def best_effort(what: str, call: Call) -> None:
    """For a call whose failure must not fail the work that led to it."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await call()
    except Exception as error:
        log.warning("Could not %s: %s", what, str(error) or type(error).__name__)


class Announcer:
    def __init__(self, chat: ChatService) -> None:
        self._chat = chat
        self._news: asyncio.Queue[tuple[RequestContext, Call]] = asyncio.Queue(BACKLOG)

    def changed(self, document: Document) -> Document:
        self._post(partial(self._chat.document_changed, document))
        return document

    def deleted(self, doc_id: int, user_ids: list[int]) -> None:
        self._post(partial(self._chat.document_deleted, doc_id, user_ids))

    def collections_changed(self, user_ids: list[int]) -> None:
        self._post(partial(self._chat.collections_changed, user_ids))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        delivering = asyncio.create_task(self._deliver())
        try:
            yield
        finally:
            delivering.cancel()
            await asyncio.wait([delivering])

    async def _deliver(self) -> None:
        while True:
            context, call = await self._news.get()
            with within(context):
                await best_effort("announce a document's change", call)

    def _post(self, call: Call) -> None:
        if self._news.full():
            self._news.get_nowait()
        self._news.put_nowait((current_request(), call))
