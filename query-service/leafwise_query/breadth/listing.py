"""Such an answer with no model: a list, with one quote for each section or document."""

from collections.abc import Iterator, Sequence

from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.answer.extractive import escape
from leafwise_query.assemble.pieces import Piece, Quote
from leafwise_query.breadth.overview import SENTENCES
from leafwise_query.verify.citations import cite

MAX_SECTIONS = 10


def listed_overview(pieces: Sequence[Piece]) -> Iterator[CitationEvent | TokenEvent]:
    main = sorted(pieces[:MAX_SECTIONS], key=lambda piece: (piece.source.entry.doc_id, piece.excerpt.place))
    yield TokenEvent(text="Without a model there is no summary. This is how the main sections begin:\n")
    yield from _items([(piece.excerpt.node.title, _opening_quote(piece)) for piece in main])


def listed_mentions(
    pieces: Sequence[Piece], searched: int, phrases: Sequence[str]
) -> Iterator[CitationEvent | TokenEvent]:
    sought = " or ".join(f"“{escape(phrase)}”" for phrase in phrases)
    yield TokenEvent(text=f"Found {sought} in {len(pieces) or 'none'} of the {searched} documents.\n")
    yield from _items(
        [(piece.source.entry.name, Quote(piece.source, piece.excerpt.node, piece.passages[-1])) for piece in pieces]
    )


def _opening_quote(piece: Piece) -> Quote:
    longest = max(piece.passages[:SENTENCES], key=lambda passage: len(passage.text))
    return Quote(piece.source, piece.excerpt.node, longest)


def _items(quotes: list[tuple[str, Quote]]) -> Iterator[CitationEvent | TokenEvent]:
    for number, (name, quote) in enumerate(quotes, 1):
        yield CitationEvent(number=number, citation=cite(quote, verified=True))
        yield TokenEvent(text=f"\n- **{escape(name)}**: {escape(quote.passage.text)} [{number}]")
