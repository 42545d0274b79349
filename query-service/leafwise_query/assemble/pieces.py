"""Evidence, and its two forms: keyed for a model, and plain for a search result."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from leafwise_core.schemas.answers import Evidence
from leafwise_core.tree import Node
from leafwise_query.assemble.sheets import keyed_line
from leafwise_query.library.passages import Passage
from leafwise_query.library.protocol import Source
from leafwise_query.library.volume import Excerpt
from leafwise_query.library.web import url_of
from leafwise_query.prompts import tagged

# Two ancestors are enough to tell one "Overview" from another.
PATH_TITLES = 3
PATH_TITLE_CHARS = 100
GAP = "[…]"


@dataclass(frozen=True, slots=True)
class Piece:
    """What the budget let in of one excerpt."""

    source: Source
    excerpt: Excerpt
    reason: str
    passages: tuple[Passage, ...]
    """In reading order, with any table's header, units and footnotes, though they be on another page."""
    whole: bool
    overlap_tokens: int = 0
    """What sending it again for each further section that holds it would have taken."""


@dataclass(frozen=True, slots=True)
class Quote:
    """A passage, with all that is needed to cite it."""

    source: Source
    node: Node
    passage: Passage


@dataclass(frozen=True, slots=True)
class KeyedEvidence:
    text: str
    quotes: dict[str, Quote]


def with_keys(pieces: Sequence[Piece]) -> KeyedEvidence:
    """In reading order, so that the same evidence gives the same bytes however it was ranked."""
    ordered = sorted(pieces, key=lambda piece: (piece.source.entry.doc_id, piece.excerpt.place))
    quotes: dict[str, Quote] = {}
    sections = []
    for (source, node), group in groupby(ordered, key=lambda piece: (piece.source, piece.excerpt.node)):
        parts = list(group)
        lines = []
        for passage in sorted({passage for piece in parts for passage in piece.passages}):
            key = f"s{len(quotes) + 1}"
            quotes[key] = Quote(source, node, passage)
            lines.append(keyed_line(key, passage))
        sections.append(section_tag(source, node, "\n".join(lines), _covers(parts)))
    return KeyedEvidence(tagged("evidence", "\n".join(sections)), quotes)


def section_tag(source: Source, node: Node, body: str, complete: bool = False) -> str:
    path = " > ".join(each.title[:PATH_TITLE_CHARS] for each in source.volume.lineage(node)[-PATH_TITLES:])
    return tagged("section", body, document=source.entry.name, title=path, shown="" if complete else "in part")


def as_evidence(piece: Piece) -> Evidence:
    entry, excerpt = piece.source.entry, piece.excerpt
    return Evidence(
        doc_id=entry.doc_id,
        version=entry.version,
        page=piece.source.volume.pages[excerpt.page].cited_number,
        page_label=piece.source.volume.pages[excerpt.page].label,
        node=excerpt.node.id,
        title=excerpt.node.title,
        text=_plain_text(piece),
        reason=piece.reason,
        url=url_of(piece.source.volume, excerpt.spans[0][0], excerpt.page),
    )


def _covers(pieces: list[Piece]) -> bool:
    """Whether these pieces of one node are all of its own text."""
    node = pieces[0].excerpt.node
    own = sum(excerpt.node is node for excerpt in pieces[0].source.volume.excerpts_under(node))
    return own == sum(piece.whole for piece in pieces)


def _plain_text(piece: Piece) -> str:
    blocks = []
    for place, passages in groupby(piece.passages, key=lambda passage: passage.block):
        block = piece.source.volume.content.blocks[place]
        last, *rest = passages
        text = last.text
        for passage in rest:
            between = block.text[last.end : passage.start]
            space = "\n" if passage.is_row else " "
            text += (f"{space}{GAP}{space}" if between.strip() else between) + passage.text
            last = passage
        blocks.append(text)
    return "\n\n".join(blocks if piece.whole else [*blocks, GAP])
