"""A question to evidence, with no answer written."""

import asyncio

from leafwise_core.model import Model
from leafwise_core.schemas.answers import SearchRequest, SearchResult
from leafwise_core.schemas.settings import Settings
from leafwise_query.assemble.packing import Budget
from leafwise_query.assemble.pieces import as_evidence
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Library
from leafwise_query.reporting import report_sections
from leafwise_query.retrieval import assemble, find
from leafwise_query.route import route
from leafwise_query.scope import entries_for


async def search(request: SearchRequest, library: Library, settings: Settings, model: Model | None) -> SearchResult:
    inquiry = Inquiry(request, library, await entries_for(request, library), settings, model)
    findings = await find(inquiry, await route(inquiry))
    pieces = await asyncio.to_thread(assemble, inquiry, findings, Budget.of(request))
    report_sections(inquiry, findings.choices, pieces)
    return SearchResult(
        evidence=[as_evidence(piece) for piece in pieces],
        mode="model" if inquiry.usage.calls and not inquiry.fell_back else "extractive",
        trace=inquiry.trace,
        usage=inquiry.usage,
        warnings=inquiry.all_warnings(),
    )
