"""Evidence for a summary: the opening sentences of sections from all over the tree."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from leafwise_core.tokens import count_tokens
from leafwise_core.tree import Node
from leafwise_query.assemble.packing import Budget
from leafwise_query.assemble.pieces import Piece, with_keys
from leafwise_query.library.protocol import Source
from leafwise_query.navigate.choosing import Choice

SENTENCES = 3
# Anything shorter is a heading, a caption or a line of a cover.
MIN_SENTENCE_CHARACTERS = 50
REASON = "Opens one of the document's main sections"


def overview(sources: Sequence[Source], budget: Budget, page: Sequence[Choice] = ()) -> list[Piece]:
    """The documents take turns, and in each the longest sections come first. Of one web `page`, all, if it fits."""
    if page and (whole := _whole(page[0], budget)):
        return whole
    within = {page[0].source: page[0].nodes} if page else {source: source.volume.tree.nodes for source in sources}
    pieces: list[Piece] = []
    pages: set[tuple[Source, int]] = set()
    room = budget.tokens
    for piece in _in_turns([_openings(source, nodes) for source, nodes in within.items()]):
        pages.add((piece.source, piece.excerpt.page))
        room -= count_tokens(with_keys([piece]).text)
        if room < 0 or (budget.pages and len(pages) > budget.pages):
            break
        pieces.append(piece)
    return pieces


def _in_turns(queues: Sequence[Iterator[Piece]]) -> Iterator[Piece]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _whole(page: Choice, budget: Budget) -> list[Piece]:
    volume = page.source.volume
    excerpts = [excerpt for node in page.nodes for excerpt in volume.excerpts_under(node) if excerpt.node is node]
    pieces = [Piece(page.source, each, page.reason, tuple(volume.passages(each)), whole=True) for each in excerpts]
    return pieces if count_tokens(with_keys(pieces).text) <= budget.tokens else []


def _openings(source: Source, nodes: Sequence[Node]) -> Iterator[Piece]:
    volume = source.volume
    used: set[int] = set()
    for node in sorted(nodes, key=lambda node: (node.start - node.end, node.start)):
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
