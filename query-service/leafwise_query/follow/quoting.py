"""A quoted clause would mislead without the clauses that it leans on and those that change it."""

from collections.abc import Iterator, Sequence

from leafwise_query.assemble.pieces import Piece, Quote
from leafwise_query.follow.graph import graph_of
from leafwise_query.follow.neighbours import HUB, neighbours
from leafwise_query.library.protocol import Source

MAX_QUOTES = 4


def linked_quotes(best: Quote, pieces: Sequence[Piece], sources: Sequence[Source]) -> list[Quote]:
    """Only from the evidence, and the nearest first."""
    found = [best]
    for quote in found:
        found += (each for each in _tied_to(quote, pieces, sources) if each not in found)
        if len(found) > MAX_QUOTES:
            break
    return found[1 : MAX_QUOTES + 1]


def _tied_to(quote: Quote, pieces: Sequence[Piece], sources: Sequence[Source]) -> Iterator[Quote]:
    by_place = {(piece.source, piece.excerpt.place): piece for piece in pieces}
    own = next(piece for piece in pieces if piece.source is quote.source and quote.passage in piece.passages)
    for tie in neighbours(quote.source, own.excerpt, sources):
        if tie.changes and (piece := by_place.get((tie.source, tie.excerpt.place))):
            place = (tie.changes.block, tie.changes.start)
            holding = [each for each in piece.passages if (each.block, each.start) <= place][-1:]
            yield from (Quote(tie.source, tie.excerpt.node, passage) for passage in holding)
    graph, passage = graph_of(quote.source.volume), quote.passage
    for link in graph.outgoing.get(own.excerpt.place, ()):
        is_quoted = link.block == passage.block and passage.start <= link.start < passage.end
        if is_quoted and not link.overrides and len(graph.incoming[link.target or ""]) <= HUB:
            for piece in pieces:
                node = piece.excerpt.node
                if piece.source is quote.source and node.id == link.target and node.own_end == node.end:
                    yield Quote(piece.source, node, max(piece.passages, key=lambda each: len(each.text)))
