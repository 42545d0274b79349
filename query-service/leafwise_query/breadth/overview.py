"""Evidence for a summary: the opening sentences of sections from all over the tree."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from leafwise_core.tokens import count_tokens
from leafwise_query.assemble.packing import Budget
from leafwise_query.assemble.pieces import Piece, with_keys
from leafwise_query.library.protocol import Source

SENTENCES = 3
# Anything shorter is a heading, a caption or a line of a cover.
MIN_SENTENCE_CHARACTERS = 50
REASON = "Opens one of the document's main sections"


def overview(sources: Sequence[Source], budget: Budget) -> list[Piece]:
    """The documents take turns, and in each the longest sections come first."""
    pieces: list[Piece] = []
    pages: set[tuple[Source, int]] = set()
    room = budget.tokens
    for piece in filter(None, chain.from_iterable(zip_longest(*map(_openings, sources)))):
        pages.add((piece.source, piece.excerpt.page))
        room -= count_tokens(with_keys([piece]).text)
        if room < 0 or len(pages) > (budget.pages or len(pages)):
            break
        pieces.append(piece)
    return pieces


def _openings(source: Source) -> Iterator[Piece]:
    volume = source.volume
    used: set[int] = set()
    for node in sorted(volume.tree.nodes, key=lambda node: (node.start - node.end, node.start)):
        for excerpt in volume.excerpts_under(node):
            if excerpt.place in used:
                break
            prose = [
                passage
                for passage in volume.passages(excerpt)
                if not passage.is_row
                and len(passage.text) >= MIN_SENTENCE_CHARACTERS
                and passage.text not in node.title
            ]
            if prose:
                used.add(excerpt.place)
                yield Piece(source, excerpt, REASON, tuple(prose[:SENTENCES]), whole=False)
                break
