"""Tells clients how their documents are getting on."""

import asyncio

from leafwise_chat.messages import DocumentChanged, DocumentDeleted, DocumentsInProgress, Notice
from leafwise_chat.rooms import Announce, user_room
from leafwise_core.context import LOCAL_OWNER
from leafwise_core.schemas.documents import Document
from leafwise_core.services.storage import VersionStore


class Progress:
    def __init__(self, storage: VersionStore, announce: Announce) -> None:
        self._storage = storage
        self._announce = announce
        # Without it, a list read before a change could arrive after it, and undo it on the screen.
        self._in_order = asyncio.Lock()

    async def changed(self, document: Document) -> None:
        await self._tell_readers(DocumentChanged(document=document))

    async def deleted(self, doc_id: int) -> None:
        await self._tell_readers(DocumentDeleted(doc_id=doc_id))

    async def catch_up(self, room: str) -> None:
        async with self._in_order:
            await self._announce(DocumentsInProgress(documents=await self._storage.unfinished_documents()), room)

    async def _tell_readers(self, notice: Notice) -> None:
        async with self._in_order:
            await self._announce(notice, user_room(LOCAL_OWNER))
