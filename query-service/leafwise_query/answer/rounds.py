"""The model writes from the evidence, and may once ask for other sections first."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.schemas.events import AnswerEvent, NodesEvent, ResetEvent, StageEvent
from leafwise_query import prompts
from leafwise_query.answer.written import MoreWanted, evidence_budget, written_answer
from leafwise_query.assemble.pieces import Piece
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.navigate.choosing import Choice
from leafwise_query.reporting import report_sections
from leafwise_query.retrieval import Findings, assemble, by_words, navigated
from leafwise_query.window import ROOM_SHARES, may_narrow

# About four pages. Choosing among so few would cost as much as reading them.
SHORT_CHARACTERS = 12_000

Events = AsyncGenerator[AnswerEvent, None]


def read_whole(inquiry: Inquiry, sources: list[Source]) -> Findings | None:
    """All of the documents, if they are short and there is a model to read them."""
    if (
        not inquiry.model
        or inquiry.sought
        or inquiry.request.current_url
        or not 0 < sum(source.volume.characters for source in sources) <= SHORT_CHARACTERS
    ):
        return None
    reason = "The document is short, so all of it was read"
    choices = [Choice(source, source.volume.children[None], reason) for source in sources]
    findings = replace(by_words(inquiry, sources), choices=choices, extent="whole")
    try:
        pieces = assemble(replace(inquiry, warnings=[]), findings, evidence_budget(inquiry, 1.0))
    except ModelError:
        return None
    return findings if _is_everything(pieces, sources) else None


async def written_in_rounds(inquiry: Inquiry, model: Model, findings: Findings) -> Events:
    may_ask = findings.extent == "sections"
    may_repeat = True
    warnings = len(inquiry.warnings)
    while True:
        try:
            async with aclosing(_written(inquiry, model, findings, may_ask)) as events:
                async for event in events:
                    yield event
            return
        except MoreWanted as wanted:
            may_ask = False
            del inquiry.warnings[warnings:]
            inquiry.note("answer", f"The first sections lacked: {wanted.missing}")
            yield StageEvent(stage="navigate")
            read = [node for choice in findings.choices for node in choice.nodes]
            findings = await navigated(inquiry, model, findings, prompts.second_round(read, wanted.missing))
        except ModelError as error:
            # A model's untagged thinking gets out only once: the adapter then knows to hold it back.
            if error.code != "thinking_in_answer" or not may_repeat:
                raise
            may_repeat = False
            yield ResetEvent(reason="The model began with its own notes, so it is being asked again.")


async def _written(inquiry: Inquiry, model: Model, findings: Findings, may_ask: bool) -> Events:
    for share in ROOM_SHARES:
        yield StageEvent(stage="assemble")
        budget = await asyncio.to_thread(evidence_budget, inquiry, share)
        pieces = await asyncio.to_thread(assemble, inquiry, findings, budget)
        yield NodesEvent(nodes=report_sections(inquiry, findings.choices, pieces))
        yield StageEvent(stage="answer")
        begun = False
        try:
            note = _coverage(inquiry, findings, pieces, may_ask)
            async with aclosing(written_answer(inquiry, model, pieces, note, may_ask)) as events:
                async for event in events:
                    begun = True
                    yield event
        except ModelError as error:
            if begun or not may_narrow(error, share):
                raise
        else:
            yield StageEvent(stage="verify")
            return


def _coverage(inquiry: Inquiry, findings: Findings, pieces: Sequence[Piece], may_ask: bool) -> str:
    """What the model is told of how much it has seen, so that it claims no absence that it cannot know."""
    if findings.extent == "survey":
        return prompts.surveyed(len(inquiry.entries), inquiry.sought)
    if _is_everything(pieces, findings.sources):
        return prompts.SEEN_ALL
    if findings.extent == "overview":
        return prompts.SEEN_OPENINGS
    return f"{prompts.SEEN_PART} {prompts.MAY_ASK}" if may_ask else prompts.SEEN_PART


def _is_everything(pieces: Sequence[Piece], sources: Sequence[Source]) -> bool:
    return sum(piece.whole for piece in pieces) == sum(len(source.volume.excerpts) for source in sources)
