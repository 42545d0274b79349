"""`leafwise search` and `leafwise ask`, of a server's library or of files read on the spot."""

import asyncio
import re
import textwrap
from argparse import Namespace
from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from pydantic import ValidationError

from leafwise.cli.costs import spent
from leafwise.cli.terminal import complain, show, show_json
from leafwise.client.asynchronous import AsyncClient
from leafwise_core.errors import UnavailableError
from leafwise_core.schemas.answers import Answer, Citation, Evidence, QueryRequest, SearchRequest, SearchResult
from leafwise_core.schemas.base import invalid
from leafwise_core.schemas.events import AnswerEvent, DoneEvent, ResetEvent, TokenEvent

R = TypeVar("R", bound=SearchRequest)

_MARKDOWN_ESCAPE = re.compile(r"\\([^\w\s]|_)")


class Source(Protocol):
    async def search(self, request: SearchRequest) -> SearchResult: ...

    def answer(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]: ...


class Server:
    def __init__(self, url: str) -> None:
        self._url = url

    async def search(self, request: SearchRequest) -> SearchResult:
        async with AsyncClient(self._url) as client:
            return await client.search(**request.model_dump(exclude_defaults=True))

    async def answer(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]:
        async with AsyncClient(self._url) as client:
            async for event in client.stream(**request.model_dump(exclude_defaults=True)):
                yield event


def search(args: Namespace) -> None:
    request = _request(SearchRequest, args)
    result = asyncio.run(_source(args).search(request))
    if args.json:
        show_json(result.model_dump_json(indent=2))
        return
    for item in result.evidence:
        show(f"Document {item.doc_id}, {_place(item)}: {item.reason}\n{textwrap.indent(item.text, '    ')}\n")
    if not result.evidence:
        show("Nothing matches the question.")
    for warning in result.warnings:
        complain(warning)


def ask(args: Namespace) -> None:
    request = _request(QueryRequest, args)
    answer = asyncio.run(_follow(_source(args).answer(request), quietly=args.json))
    if args.json:
        show_json(answer.model_dump_json(indent=2))
        return
    show("\n")
    for number, citation in enumerate(answer.citations, 1):
        doubt = "" if citation.verified else " (not verified)"
        show(f"[{number}] {citation.doc_name}, {citation.reference}{doubt}")
    show(f"\n{_receipt(answer)}")
    for warning in answer.warnings:
        complain(warning)


def _request(kind: type[R], args: Namespace) -> R:
    try:
        return kind(question=args.question, doc_ids=args.doc, max_pages=args.max_pages, max_tokens=args.max_tokens)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def _source(args: Namespace) -> Source:
    if not args.file:
        return Server(args.url)
    from leafwise.cli.serverless import Files  # Slow to import, and not needed to ask a server.

    return Files(args.file, args.password)


async def _follow(events: AsyncIterator[AnswerEvent], quietly: bool) -> Answer:
    answer = None
    async for event in events:
        match event:
            case TokenEvent() if not quietly:
                show(_MARKDOWN_ESCAPE.sub(r"\1", event.text), end="")
            case ResetEvent() if not quietly:
                show(f"\n\n(Disregard the above. {event.reason})\n")
            case DoneEvent():
                answer = event.result
    if answer is None:
        raise UnavailableError("answer_broke_off", "The server stopped before the answer was whole. Ask again.")
    return answer


def _place(passage: Citation | Evidence) -> str:
    printed = f" (printed {passage.page_label})" if passage.page_label not in (None, str(passage.page)) else ""
    return passage.title if passage.page is None else f"{passage.title}, p. {passage.page}{printed}"


def _receipt(answer: Answer) -> str:
    parts = [answer.mode, *(["cached"] if answer.cached else []), f"{answer.seconds:.1f} s"]
    return ", ".join([*parts, spent(answer.usage)] if answer.usage.calls else parts)
