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
from leafwise_query.answer.rounds import read_whole, written_in_rounds
from leafwise_query.assemble.packing import Budget
from leafwise_query.breadth.listing import listed_mentions, listed_overview
from leafwise_query.follow.following import BINDING_KINDS
from leafwise_query.follow.quoting import linked_quotes
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Library
from leafwise_query.reporting import report_sections
from leafwise_query.retrieval import Findings, assemble, find
from leafwise_query.route import route
from leafwise_query.scope import entries_for

Events = AsyncGenerator[AnswerEvent, None]


async def answer(
    request: SearchRequest, library: Library, settings: Settings, model: Model | None, history: Sequence[Exchange] = ()
) -> Events:
    """Ends with `done`, or raises. A bad request raises before the first event."""
    inquiry = Inquiry(request, library, await entries_for(request, library), settings, model, history)
    async with aclosing(answer_inquiry(inquiry)) as events:
        async for event in events:
            yield event


async def answer_inquiry(inquiry: Inquiry) -> Events:
    started = time.perf_counter()
    draft = Draft()
    yield StageEvent(stage="route")
    sources = await route(inquiry)
    yield StageEvent(stage="navigate")
    findings = await asyncio.to_thread(read_whole, inquiry, sources) or await find(inquiry, sources)
    found = findings.choices or findings.hits or findings.extent != "sections"
    if inquiry.model and not inquiry.model_error and found:
        try:
            async with aclosing(written_in_rounds(inquiry, inquiry.model, findings)) as events:
                async for event in events:
                    yield draft.add(event)
            yield DoneEvent(result=draft.finish(inquiry, "model", time.perf_counter() - started))
            return
        except ModelError as error:
            warning = inquiry.fall_back("answer", error)
            if draft.begun:
                yield draft.add(ResetEvent(reason=warning))
    for event in await asyncio.to_thread(_extract, inquiry, findings):
        yield draft.add(event)
    yield DoneEvent(result=draft.finish(inquiry, "extractive", time.perf_counter() - started))


def _extract(inquiry: Inquiry, findings: Findings) -> list[AnswerEvent]:
    if findings.extent != "overview":
        findings = replace(findings, choices=[])
    pieces = assemble(inquiry, findings, Budget.of(inquiry.request))
    if findings.extent == "survey":
        text = listed_mentions(pieces, len(inquiry.entries), inquiry.sought)
    elif findings.extent == "overview" and pieces:
        text = listed_overview(pieces)
    else:
        quotes = best_quotes(pieces, findings.scorer)
        holders = {(piece.source, passage): piece for piece in pieces for passage in piece.passages}
        if quotes and quotes[0][0].source.entry.card.kind in BINDING_KINDS:
            linked = linked_quotes(quotes[0][0], pieces, findings.sources)
            quotes[1:1] = [[quote] for quote in linked if not any(quote in places for places in quotes)]
        pieces = [holders[quote.source, quote.passage] for places in quotes for quote in places]
        text = quoted_answer(quotes, findings.scorer)
    nodes = report_sections(inquiry, [], pieces)
    return [StageEvent(stage="assemble"), NodesEvent(nodes=nodes), StageEvent(stage="answer"), *text]
