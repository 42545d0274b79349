"""An answer with no model: the few sentences and rows that match best, quoted."""

import re
from collections.abc import Iterator, Sequence

from leafwise_core.content import CELL_BREAK
from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.assemble.pieces import Piece, Quote
from leafwise_query.rank.scoring import Scorer
from leafwise_query.verify.citations import cite

MAX_QUOTES = 4
MAX_PLACES = 4
# A passage that scores less than this share of the best is padding.
MIN_SHARE = 0.6
# A word in a row's header or a passage's heading is there for all its neighbours too, so it tells less.
CONTEXT_WEIGHT = 0.5
# A heading, a lead-in or a table's header only announces the answer.
LABEL_WEIGHT = 0.3
# How much each step down the ranking of excerpts costs their passages.
RANK_DECAY = 0.03

NOTHING_MATCHES = "Nothing in the documents matches this question. Try the words that the document itself would use."

_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#+=-]")
_WORDING = re.compile(r"[^\s$€£¥]+")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def best_quotes(pieces: Sequence[Piece], scorer: Scorer) -> list[list[Quote]]:
    """Best first. Each is the places that print the same words, so that repeats do not crowd out the rest."""
    scored = [
        (score / (1 + RANK_DECAY * rank), quote)
        for rank, piece in enumerate(pieces)
        for score, quote in _scored(piece, scorer)
        if score > 0
    ]
    scored.sort(key=lambda each: -each[0])
    repeats: dict[tuple[object, ...], list[Quote]] = {}
    for score, quote in scored:
        if (words := _wording(quote)) in repeats:
            repeats[words].append(quote)
        elif len(repeats) < MAX_QUOTES and score >= MIN_SHARE * scored[0][0]:
            repeats[words] = [quote]
    return [places[:MAX_PLACES] for places in repeats.values()]


def quoted_answer(quotes: Sequence[Sequence[Quote]]) -> Iterator[CitationEvent | TokenEvent]:
    if not quotes:
        yield TokenEvent(text=NOTHING_MATCHES)
    cited = 0
    for places in quotes:
        numbers = range(cited + 1, cited + len(places) + 1)
        for number, quote in zip(numbers, places, strict=True):
            yield CitationEvent(number=number, citation=cite(quote, verified=True))
        markers = "".join(f"[{number}]" for number in numbers)
        yield TokenEvent(text=("\n\n" if cited else "") + _markdown(places[0], markers))
        cited += len(places)


def escape(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _scored(piece: Piece, scorer: Scorer) -> Iterator[tuple[float, Quote]]:
    volume, node = piece.source.volume, piece.excerpt.node
    in_title = scorer.matches(node.title)
    for passage in piece.passages:
        if passage.page != piece.excerpt.page:
            continue
        own = scorer.score(passage.text)
        header = volume.header(passage) if own else []
        within = scorer.matches(passage.text)
        around = in_title.union(*(scorer.matches(row.text) for row in header)) - within
        score = own + CONTEXT_WEIGHT * scorer.value(around)
        score *= scorer.topicality(not scorer.keywords.own.isdisjoint(within | around))
        quote = Quote(piece.source, node, passage)
        yield piece.source.weight * score * (LABEL_WEIGHT if _is_label(quote) else 1), quote


def _wording(quote: Quote) -> tuple[object, ...]:
    """Currency signs and spacing aside. Brackets and minus signs count: they turn a figure round."""
    return (quote.source, *_WORDING.findall(quote.passage.text))


def _is_label(quote: Quote) -> bool:
    passage = quote.passage
    block = quote.source.volume.content.blocks[passage.block]
    if passage.is_row:
        return block.text.count("\n", 0, passage.start) < block.header_rows
    text = " ".join(passage.text.split())
    return block.kind == "heading" or text.endswith(":") or text.rstrip(".") in quote.node.title


def _markdown(quote: Quote, marker: str) -> str:
    if not quote.passage.is_row:
        return f"> {escape(quote.passage.text)} {marker}"
    rows = [*quote.source.volume.header(quote.passage), quote.passage]
    *header, cells = [[escape(cell) for cell in row.text.split(CELL_BREAK)] for row in rows]
    if not header:
        return f"> {' · '.join(filter(None, cells))} {marker}"
    width = max(map(len, [*header, cells]))
    # A short header row lacks its first cells, above the rows' labels. Markdown has one header row, so they merge.
    columns = zip(*([""] * (width - len(row)) + row for row in header), strict=True)
    names = [" ".join(filter(None, column)) for column in columns]
    table = [[*names, ""], ["---"] * (width + 1), [*cells, *[""] * (width - len(cells)), marker]]
    return "\n".join(f"| {' | '.join(row)} |" for row in table)
