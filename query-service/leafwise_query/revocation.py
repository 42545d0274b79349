"""Ends a question once a document that it draws on is deleted, replaced, or closed to its asker."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from leafwise_core.errors import ConflictError, NotFoundError
from leafwise_core.schemas.events import AnswerEvent, CitationEvent, DoneEvent, NodesEvent
from leafwise_core.services.storage import CollectionStore
from leafwise_query.inquiry import Inquiry

# The gateway tells of each change. This is for word that gets lost.
RECHECK_SECONDS = 3.0

Events = AsyncGenerator[AnswerEvent, None]


class Revocations:
    def __init__(self, storage: CollectionStore) -> None:
        self._storage = storage
        self._changes = 0

    def notice_change(self) -> None:
        self._changes += 1

    async def guarded(self, inquiry: Inquiry, events: Events) -> Events:
        """Storage is asked before the answer ends, and after a change. To ask before every token would be slow."""
        doc_ids: set[int] = set()
        changes, checked = self._changes, time.monotonic()
        async with aclosing(events):
            async for event in events:
                doc_ids |= _named_in(event)
                is_stale = changes != self._changes or time.monotonic() - checked > RECHECK_SECONDS
                if is_stale or isinstance(event, DoneEvent | NodesEvent):
                    changes, checked = self._changes, time.monotonic()
                    doc_ids |= {step.doc_id for step in inquiry.trace if step.doc_id is not None}
                    await self._storage.require_access(sorted(doc_ids))
                if isinstance(event, DoneEvent) and doc_ids:
                    await _require_same_files(inquiry, doc_ids)
                yield event


async def _require_same_files(inquiry: Inquiry, doc_ids: set[int]) -> None:
    """Or the answer would be stored, with its quotes, after the text had been removed. A reindex removes none."""
    read = {(entry.doc_id, entry.sha256) for entry in inquiry.entries if entry.doc_id in doc_ids}
    with suppress(NotFoundError):
        if read <= {(entry.doc_id, entry.sha256) for entry in await inquiry.library.entries(sorted(doc_ids))}:
            return
    raise ConflictError("version_gone", "A document was deleted or replaced while it was being asked. Ask again.")


def _named_in(event: AnswerEvent) -> set[int]:
    match event:
        case NodesEvent():
            return {node.doc_id for node in event.nodes}
        case CitationEvent():
            return {event.citation.doc_id}
    return set()
