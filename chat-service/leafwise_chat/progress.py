"""Tells clients how their documents are getting on."""

import asyncio

from leafwise_chat.messages import CollectionsChanged, DocumentChanged, DocumentDeleted, DocumentsInProgress, Notice
from leafwise_chat.rooms import Announce, user_room
from leafwise_core.context import SYSTEM, acting_as
from leafwise_core.schemas.documents import Document
from leafwise_core.services.storage import StorageService


class Progress:
    def __init__(self, storage: StorageService, announce: Announce) -> None:
        self._storage = storage
        self._announce = announce
        # Without it, a list read before a change could arrive after it, and undo it on the screen.
        self._in_order = asyncio.Lock()

    async def changed(self, document: Document) -> None:
        """Its readers are looked up for each notice, so an open socket holds no right that could go stale."""
        async with self._in_order:
            with acting_as(SYSTEM):
                readers = await self._storage.list_readers(document.doc_id)
            await self._tell(readers, DocumentChanged(document=document))

    async def deleted(self, doc_id: int, user_ids: list[int]) -> None:
        async with self._in_order:
            await self._tell(user_ids, DocumentDeleted(doc_id=doc_id))

    async def collections_changed(self, user_ids: list[int]) -> None:
        async with self._in_order:
            await self._tell(user_ids, CollectionsChanged())

    async def catch_up(self, room: str) -> None:
        async with self._in_order:
            await self._announce(DocumentsInProgress(documents=await self._storage.unfinished_documents()), room)

    async def _tell(self, user_ids: list[int], notice: Notice) -> None:
        for user_id in user_ids:
            await self._announce(notice, user_room(user_id))
