"""A question to a cited answer, as one stream of events."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.schemas.answers import Exchange, SearchRequest
from leafwise_core.schemas.events import AnswerEvent, DoneEvent, NodesEvent, ResetEvent, StageEvent
from leafwise_core.schemas.settings import Settings
from leafwise_query.answer.draft import Draft
from leafwise_query.answer.extractive import best_quotes, quoted_answer
from leafwise_query.answer.written import evidence_budget, written_answer
from leafwise_query.assemble.packing import Budget
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Library
from leafwise_query.retrieval import Findings, assemble, find, report_sections
from leafwise_query.route import route
from leafwise_query.window import ROOM_SHARES, may_narrow

Events = AsyncGenerator[AnswerEvent, None]


async def answer(
    request: SearchRequest, library: Library, settings: Settings, model: Model | None, history: Sequence[Exchange] = ()
) -> Events:
    """Ends with `done`, or raises. A bad request raises before the first event."""
    inquiry = Inquiry(request, library, await library.entries(request.doc_ids), settings, model, history)
    async with aclosing(answer_inquiry(inquiry)) as events:
        async for event in events:
            yield event


async def answer_inquiry(inquiry: Inquiry) -> Events:
    started = time.perf_counter()
    draft = Draft()
    yield StageEvent(stage="route")
    sources = await route(inquiry)
    yield StageEvent(stage="navigate")
    findings = await find(inquiry, sources)
    if inquiry.model and not findings.model_failed and (findings.choices or findings.hits):
        try:
            async with aclosing(_write_without_notes(inquiry, inquiry.model, findings)) as events:
                async for event in events:
                    yield draft.add(event)
            yield DoneEvent(result=draft.finish(inquiry, "model", time.perf_counter() - started))
            return
        except ModelError as error:
            warning = inquiry.fall_back("answer", error)
            if draft.begun:
                yield draft.add(ResetEvent(reason=warning))
    for event in await asyncio.to_thread(_extract, inquiry, replace(findings, choices=[])):
        yield draft.add(event)
    yield DoneEvent(result=draft.finish(inquiry, "extractive", time.perf_counter() - started))


async def _write_without_notes(inquiry: Inquiry, model: Model, findings: Findings) -> Events:
    """A model's untagged thinking gets out only once: the adapter then knows to hold it back."""
    try:
        async with aclosing(_write(inquiry, model, findings)) as events:
            async for event in events:
                yield event
    except ModelError as error:
        if error.code != "thinking_in_answer":
            raise
        yield ResetEvent(reason="The model began with its own notes, so it is being asked again.")
        async with aclosing(_write(inquiry, model, findings)) as events:
            async for event in events:
                yield event


async def _write(inquiry: Inquiry, model: Model, findings: Findings) -> Events:
    for share in ROOM_SHARES:
        yield StageEvent(stage="assemble")
        budget = await asyncio.to_thread(evidence_budget, inquiry, share)
        pieces = await asyncio.to_thread(assemble, inquiry, findings, budget)
        yield NodesEvent(nodes=report_sections(inquiry, findings, pieces))
        yield StageEvent(stage="answer")
        begun = False
        try:
            async with aclosing(written_answer(inquiry, model, pieces)) as events:
                async for event in events:
                    begun = True
                    yield event
        except ModelError as error:
            if begun or not may_narrow(error, share):
                raise
        else:
            yield StageEvent(stage="verify")
            return


def _extract(inquiry: Inquiry, findings: Findings) -> list[AnswerEvent]:
    pieces = assemble(inquiry, findings, Budget.of(inquiry.request))
    quotes = best_quotes(pieces, findings.scorer)
    holders = {(piece.source, passage): piece for piece in pieces for passage in piece.passages}
    quoted = [holders[quote.source, quote.passage] for places in quotes for quote in places]
    return [
        StageEvent(stage="assemble"),
        NodesEvent(nodes=report_sections(inquiry, findings, quoted)),
        StageEvent(stage="answer"),
        *quoted_answer(quotes),
    ]
