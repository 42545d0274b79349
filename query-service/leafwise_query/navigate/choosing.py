"""The first model call: from outlines to sections."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from leafwise_core.errors import ModelError
from leafwise_core.model import Message, Model
from leafwise_core.tokens import count_tokens
from leafwise_core.tree import Node
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.navigate.outline import Outline, line_of, outline_of
from leafwise_query.navigate.reply import Navigation, Section, nodes_meant
from leafwise_query.prompts import navigation_messages, tagged
from leafwise_query.rank.sections import Hit
from leafwise_query.window import ROOM_SHARES, may_narrow, recent_turns, reply_tokens, room_beside

MAX_SECTIONS = 8
# However large the context, every question pays for the outline.
MAX_OUTLINE_TOKENS = 16_000
MAX_HINTS = 12
# Of the room, kept for the hints and for the tags around the outlines.
HINT_SHARE = 0.15
NO_REASON = "Chosen by the model"


@dataclass(frozen=True, slots=True)
class Choice:
    source: Source
    nodes: list[Node]
    """One, unless the model chose a run of them from a folded outline."""
    reason: str


async def choose_sections(inquiry: Inquiry, model: Model, sources: list[Source], hits: list[Hit]) -> list[Choice]:
    """The most important first. What the model names wrongly is dropped, with a warning."""
    summaries = [await inquiry.library.summaries(source.entry) for source in sources]
    for share in ROOM_SHARES:
        outlines, messages = await asyncio.to_thread(_prompt, inquiry, sources, summaries, hits, share)
        try:
            reply = await model.json(
                messages, Navigation, purpose="navigate", max_tokens=reply_tokens(inquiry.settings)
            )
            break
        except ModelError as error:
            if not may_narrow(error, share):
                raise
    if inquiry.history and reply.question.strip():
        inquiry.restate(reply.question.strip())
    for source, outline in outlines.items():
        if folded := len(source.volume.nodes) - len(outline.shown):
            inquiry.note("navigate", f"{folded} sections were folded to fit the outline in.", source.entry.doc_id)
    return await asyncio.to_thread(_checked, inquiry, reply.sections[:MAX_SECTIONS], outlines)


def _prompt(
    inquiry: Inquiry, sources: list[Source], summaries: list[dict[str, str]], hits: list[Hit], share: float
) -> tuple[dict[Source, Outline], list[Message]]:
    asked = (recent_turns(inquiry.history, inquiry.settings), inquiry.request.question, MAX_SECTIONS)
    room = share * min(MAX_OUTLINE_TOKENS, room_beside(navigation_messages("", "", *asked), inquiry.settings))
    each = int(room * (1 - HINT_SHARE) / len(sources))
    outlines = {
        source: outline_of(source.volume, _by_node(source, by_key), each)
        for source, by_key in zip(sources, summaries, strict=True)
    }
    text = "\n".join(
        tagged("outline", outline.text, document=number, name=source.entry.name, title=source.entry.card.title)
        for number, (source, outline) in enumerate(outlines.items(), 1)
    )
    return outlines, navigation_messages(text, _hints(hits, outlines, int(room) - count_tokens(text)), *asked)


def _by_node(source: Source, by_key: dict[str, str]) -> dict[str, str]:
    return {node: by_key[key] for node, key in source.volume.text_keys.items() if key in by_key} if by_key else {}


def _hints(hits: list[Hit], outlines: dict[Source, Outline], room: int) -> str:
    """The lines of the best-matching nodes that folding hid."""
    lines: dict[Source, list[str]] = {source: [] for source in outlines}
    for hit in hits[:MAX_HINTS]:
        line = line_of(hit.excerpt.node)
        hidden = hit.excerpt.node.id not in outlines[hit.source].shown
        if hidden and line not in lines[hit.source] and (room := room - count_tokens(line)) > 0:
            lines[hit.source].append(line)
    numbered = enumerate(lines.values(), 1)
    return "\n".join(tagged("hints", "\n".join(found), document=number) for number, found in numbered if found)


def _checked(inquiry: Inquiry, sections: Sequence[Section], outlines: dict[Source, Outline]) -> list[Choice]:
    numbered = dict(enumerate(outlines, 1))
    choices: dict[tuple[Source, str, int], Choice] = {}
    for section in sections:
        source = numbered.get(section.document if len(numbered) > 1 else 1)
        if not source or not (nodes := nodes_meant(section, source.volume, outlines[source])):
            inquiry.warnings.append(f'The model chose a section that does not exist: {section.id} "{section.title}".')
            continue
        choices.setdefault((source, nodes[0].id, len(nodes)), Choice(source, nodes, section.reason or NO_REASON))
    return list(choices.values())
