"""Answers kept for questions that come again. A cache that is down only costs time."""

import asyncio
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from pydantic import ValidationError

from leafwise_core.context import current_request
from leafwise_core.errors import LeafwiseError
from leafwise_core.schemas.answers import Answer
from leafwise_core.schemas.events import AnswerEvent, CitationEvent, DoneEvent, NodesEvent, TokenEvent
from leafwise_core.schemas.settings import SpendingLimits
from leafwise_core.schemas.usage import QuestionUsage
from leafwise_core.services.cache import CacheService
from leafwise_query import prompts
from leafwise_query.inquiry import Inquiry

log = logging.getLogger(__name__)

# A cache slower than this is no use.
TIMEOUT_SECONDS = 2.0


class AnswerCache:
    def __init__(self, cache: CacheService) -> None:
        self._cache = cache

    async def get(self, inquiry: Inquiry) -> Answer | None:
        if inquiry.settings.cache_ttl_seconds:
            async with _optional("read"):
                value = await self._cache.get(cache_key(inquiry))
                # Another release may have written it.
                with suppress(ValidationError):
                    return Answer.model_validate_json(value) if value else None
        return None

    async def put(self, inquiry: Inquiry, answer: Answer) -> None:
        doc_ids = sorted({step.doc_id for step in answer.trace if step.doc_id is not None})
        if inquiry.settings.cache_ttl_seconds and doc_ids and not inquiry.went_wrong:
            # A cancellation must not come between the write and the check that follows it.
            await asyncio.shield(self._put(inquiry, answer, doc_ids))

    async def forget(self, doc_id: int) -> None:
        async with _optional("cleared"):
            await self._cache.forget(doc_id)

    async def _put(self, inquiry: Inquiry, answer: Answer, doc_ids: list[int]) -> None:
        async with _optional("written"):
            ttl = inquiry.settings.cache_ttl_seconds
            await self._cache.put(cache_key(inquiry), answer.model_dump_json(), ttl, doc_ids)
        # Checked after the write: a deletion or replacement is then either seen here, or is yet to clear the cache.
        asked = {(entry.doc_id, entry.version) for entry in inquiry.entries}
        for doc_id in doc_ids:
            try:
                now = {(entry.doc_id, entry.version) for entry in await inquiry.library.entries([doc_id])}
            except LeafwiseError:
                now = set()
            if not any(each == doc_id for each, _ in now & asked):
                await self.forget(doc_id)


def cache_key(inquiry: Inquiry) -> str:
    """Covers every document in scope, not just those cited, since any of them could have changed the route.

    It covers the user too: a hit on another's answer would tell that somebody had asked that question.
    """
    request, caller = inquiry.request, current_request().caller
    facts = [
        (caller.user_id, caller.is_system),
        request.model_dump(include={"question", "max_pages", "max_tokens", "current_url"}),
        request.doc_ids is None,
        [(turn.question, turn.answer) for turn in inquiry.history],
        [
            (e.doc_id, e.version, e.summaries_revision, e.name, e.amends, e.card.model_dump_json())
            for e in inquiry.entries
        ],
        {kind: glossary.digest for kind, glossary in inquiry.library.glossaries().items()},
        inquiry.settings.model_dump(exclude={"api_key", *SpendingLimits.model_fields}),
        [prompts.ROUTE, prompts.NAVIGATE, prompts.ANSWER],
    ]
    return f"answer:{hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()}"


def replay(answer: Answer, seconds: float) -> Iterator[AnswerEvent]:
    """A cached answer as the events of a fresh one, so that clients need only one path."""
    yield NodesEvent(nodes=answer.relevant_nodes)
    for number, citation in enumerate(answer.citations, 1):
        yield CitationEvent(number=number, citation=citation)
    yield TokenEvent(text=answer.answer)
    free = {"cached": True, "usage": QuestionUsage(), "seconds": round(seconds, 3)}
    yield DoneEvent(result=answer.model_copy(update=free))


@asynccontextmanager
async def _optional(action: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            yield
    except (LeafwiseError, TimeoutError) as error:
        log.warning("The cache could not be %s: %s", action, str(error) or "it timed out")
