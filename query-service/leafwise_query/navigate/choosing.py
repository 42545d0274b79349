"""The navigating call: from outlines to sections, opening a folded branch where it is too long to read."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.tree import Node
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.navigate.outline import Outline
from leafwise_query.navigate.reply import Navigation, Section, nodes_meant
from leafwise_query.navigate.showing import MAX_SECTIONS, View, prompt_for
from leafwise_query.prompts import OPENED
from leafwise_query.window import ROOM_SHARES, may_narrow, reply_tokens

# About ten pages. Within a shorter branch, words find the place well enough to save a call.
MIN_OPENED_CHARACTERS = 35_000
MAX_OPENINGS = 3
NO_REASON = "Chosen by the model"


@dataclass(frozen=True, slots=True)
class Choice:
    source: Source
    nodes: list[Node]
    """One, unless the model chose a run of them from a folded outline."""
    reason: str


@dataclass(frozen=True, slots=True)
class Chosen:
    choices: list[Choice]
    """The most important first."""
    words: list[str]
    """That the answer is likely to be printed with."""
    overview: bool
    """The question is about the documents as a whole."""
    this_page: bool
    """It is about the web page that the user has open."""


async def choose_sections(inquiry: Inquiry, model: Model, view: View) -> Chosen:
    """What the model names wrongly is dropped, with a warning."""
    first, outlines = await _ask(inquiry, model, view)
    inquiry.restate(first.question)
    choices = await asyncio.to_thread(_checked, inquiry, first.sections, outlines)
    for _ in range(0 if first.overview or first.this_page else MAX_OPENINGS):
        if not (folded := [choice for choice in choices if _is_folded(choice, outlines.get(choice.source))]):
            break
        inquiry.note("navigate", f"Opened {', '.join(choice.nodes[0].title for choice in folded)}.")
        reply, outlines = await _ask(inquiry, model, replace(view, roots=_roots(folded), note=OPENED))
        if not (inner := await asyncio.to_thread(_checked, inquiry, reply.sections, outlines)):
            break
        at = choices.index(folded[0])
        choices = [*choices[:at], *inner, *(choice for choice in choices[at:] if choice not in folded)]
    return Chosen(choices, first.words, first.overview, first.this_page)


async def _ask(
    inquiry: Inquiry, model: Model, view: View, tries: Sequence[float] = ROOM_SHARES
) -> tuple[Navigation, dict[Source, Outline]]:
    outlines, messages = await asyncio.to_thread(prompt_for, inquiry, view, tries[0])
    try:
        reply = await model.json(messages, Navigation, purpose="navigate", max_tokens=reply_tokens(inquiry.settings))
    except ModelError as error:
        if not may_narrow(error, tries[0]):
            raise
        return await _ask(inquiry, model, view, tries[1:])
    return reply, outlines


def _is_folded(choice: Choice, outline: Outline | None) -> bool:
    volume, first = choice.source.volume, choice.nodes[0]
    children = volume.children.get(first.id)
    if not outline or (len(choice.nodes) == 1 and (not children or children[0].id in outline.shown)):
        return False
    blocks = (block for node in choice.nodes for block in volume.content.blocks[node.start : node.end])
    return sum(len(block.text) for block in blocks) > MIN_OPENED_CHARACTERS


def _roots(folded: list[Choice]) -> dict[Source, Sequence[Node]]:
    roots: dict[Source, dict[int, Node]] = {}
    for choice in folded:
        inside = choice.nodes if len(choice.nodes) > 1 else choice.source.volume.children[choice.nodes[0].id]
        roots.setdefault(choice.source, {}).update((node.start, node) for node in inside)
    return {source: [nodes[start] for start in sorted(nodes)] for source, nodes in roots.items()}


def _checked(inquiry: Inquiry, sections: Sequence[Section], outlines: dict[Source, Outline]) -> list[Choice]:
    numbered = dict(enumerate(outlines, 1))
    choices: dict[tuple[Source, str, int], Choice] = {}
    for section in sections[:MAX_SECTIONS]:
        source = numbered.get(section.document if len(numbered) > 1 else 1)
        if not source or not (nodes := nodes_meant(section, source.volume, outlines[source])):
            inquiry.warnings.append(f'The model chose a section that does not exist: {section.id} "{section.title}".')
            continue
        choices.setdefault((source, nodes[0].id, len(nodes)), Choice(source, nodes, section.reason or NO_REASON))
    return list(choices.values())
