"""An answer with no model: the few sentences and rows that match best, quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from leafwise_core.content import CELL_BREAK
from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.answer.fitness import could_answer, known_share, missing_names
from leafwise_query.assemble.pieces import Piece, Quote
from leafwise_query.library.protocol import Source
from leafwise_query.library.word_index import wording
from leafwise_query.rank.scoring import Matches, Scorer, best_by_need, brevity, coverage
from leafwise_query.verify.citations import cite

MAX_QUOTES = 4
MAX_PLACES = 4
# A passage that scores less than this share of the best is padding.
MIN_SHARE = 0.45
REPEAT_WEIGHT = 0.6
# If the documents lack most of the question's words, a passage with one of the others is there by chance.
MIN_KNOWN_SHARE = 0.5
# A row whose label is just what was asked for is the answer, where a sentence may only speak of it.
ROW_LABEL_BONUS = 1.5
# A passage that lacks the amount, date or length of time that was asked for.
WRONG_SHAPE_WEIGHT = 0.5
# A word in a row's header or a passage's heading is there for all its neighbours too, so it tells less.
CONTEXT_WEIGHT = 0.5
# A heading, a lead-in or a table's header only announces the answer.
LABEL_WEIGHT = 0.3
# How much each step down the ranking of excerpts costs their passages.
RANK_DECAY = 0.12

NOTHING_MATCHES = "Nothing in the documents matches this question. Try the words that the document itself would use."

_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#+=-]")
_WORDING = re.compile(r"[^\s$€£¥]+")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


@dataclass(frozen=True, slots=True)
class _Offer:
    quote: Quote
    matches: Matches
    named: bool

    @property
    def score(self) -> float:
        return sum(self.matches.values())


def best_quotes(pieces: Sequence[Piece], scorer: Scorer) -> list[list[Quote]]:
    """Best first. Each is the places that print the same words, so that repeats do not crowd out the rest."""
    offers = [offer for rank, piece in enumerate(pieces) for offer in _offers(piece, rank, scorer)]
    if named := [offer for offer in offers if offer.named]:
        chosen = _from_named(named)
    elif known_share(scorer) < MIN_KNOWN_SHARE and all(len(offer.matches) == 1 for offer in offers):
        chosen = []
    else:
        chosen = list(islice(_varied(offers), MAX_QUOTES))
    repeats: dict[tuple[object, ...], list[Quote]] = {_print_of(offer.quote): [] for offer in chosen}
    for offer in sorted(named or offers, key=lambda offer: -offer.score):
        repeats.get(_print_of(offer.quote), []).append(offer.quote)
    return [places[:MAX_PLACES] for places in repeats.values()]


def quoted_answer(
    quotes: Sequence[Sequence[Quote]], scorer: Scorer | None = None
) -> Iterator[CitationEvent | TokenEvent]:
    """With the scorer, it first says which of the question's names the documents lack."""
    if not quotes:
        yield TokenEvent(text=NOTHING_MATCHES)
    elif scorer and (missing := missing_names(scorer)):
        names = " or ".join(f"“{name}”" for name in missing)
        yield TokenEvent(text=f"The text that was searched never mentions {names}. These passages come nearest.\n\n")
    cited = 0
    for group in _by_table(quotes):
        for row, places in enumerate(group):
            numbers = range(cited + 1, cited + len(places) + 1)
            for number, quote in zip(numbers, places, strict=True):
                yield CitationEvent(number=number, citation=cite(quote, verified=True))
            text = _markdown(places[0], "".join(f"[{number}]" for number in numbers))
            yield TokenEvent(text="\n" + text.splitlines()[-1] if row else ("\n\n" if cited else "") + text)
            cited += len(places)


def escape(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _offers(piece: Piece, rank: int, scorer: Scorer) -> Iterator[_Offer]:
    volume, node = piece.source.volume, piece.excerpt.node
    named = piece.excerpt.place in scorer.named.get(piece.source, ())
    in_title = best_by_need(scorer.found(volume.titles[volume.sections[node.id]]))
    # A statement's rows may be named as its notes are, so only the front matter is taken for a table of contents.
    is_contents = node.synthetic and node.depth == 1 and not named and volume.is_contents(piece.excerpt)
    for passage in () if is_contents else piece.passages:
        worded = wording(passage.text)
        found = scorer.found(worded)
        if passage.page != piece.excerpt.page or not (found or in_title or named):
            continue
        around = in_title | scorer.matches(" ".join(row.text for row in volume.header(passage) if found))
        focus = brevity(worded) * (1 + ROW_LABEL_BONUS * coverage(worded, found) ** 2 if passage.is_row else 1)
        matches = {need: CONTEXT_WEIGHT * value for need, value in around.items()}
        matches |= {need: max(focus * value, matches.get(need, 0)) for need, value in best_by_need(found).items()}
        quote = Quote(piece.source, node, passage)
        weight = piece.source.weight * scorer.topicality(matches) / (1 + RANK_DECAY * rank)
        weight *= LABEL_WEIGHT if _is_label(quote) else 1
        weight *= 1 if could_answer(scorer.keywords.question, passage.text) else WRONG_SHAPE_WEIGHT
        yield _Offer(quote, {need: weight * value for need, value in matches.items()}, named)


def _varied(offers: list[_Offer]) -> Iterator[_Offer]:
    """A need that one quote has met counts for less in the next from that document."""
    met: set[tuple[Source, str]] = set()

    def gain(offer: _Offer) -> float:
        source = offer.quote.source
        return sum(value * (REPEAT_WEIGHT if (source, need) in met else 1) for need, value in offer.matches.items())

    floor = MIN_SHARE * max(map(gain, offers), default=0)
    while offers and gain(best := max(offers, key=gain)) >= floor:
        yield best
        met.update((best.quote.source, need) for need in best.matches)
        offers = [offer for offer in offers if gain(offer) >= floor and _print_of(offer.quote) != _print_of(best.quote)]


def _from_named(offers: list[_Offer]) -> list[_Offer]:
    """The best of a section or page that the question names, in reading order. With no more to go by, its opening."""
    text = [offer for offer in offers if not _is_label(offer.quote)] or offers
    best = sorted(text, key=lambda offer: (-offer.score, offer.quote.passage))[:MAX_QUOTES]
    return sorted(best, key=lambda offer: (offer.quote.source.entry.doc_id, offer.quote.passage))


def _print_of(quote: Quote) -> tuple[object, ...]:
    """Currency signs and spacing aside. Brackets and minus signs count: they turn a figure round."""
    return (quote.source, *_WORDING.findall(quote.passage.text))


def _is_label(quote: Quote) -> bool:
    passage = quote.passage
    block = quote.source.volume.content.blocks[passage.block]
    if passage.is_row:
        return block.text.count("\n", 0, passage.start) < block.header_rows or CELL_BREAK not in passage.text
    text = " ".join(passage.text.split())
    return block.kind == "heading" or text.endswith(":") or text.rstrip(".") in quote.node.title


def _by_table(quotes: Sequence[Sequence[Quote]]) -> list[list[Sequence[Quote]]]:
    """Rows that share a header are shown under it together, as they are printed."""
    groups: dict[object, list[Sequence[Quote]]] = {}
    for at, places in enumerate(quotes):
        source, passage = places[0].source, places[0].passage
        header = tuple(source.volume.header(passage))
        groups.setdefault((source, header, passage.text.count(CELL_BREAK)) if header else at, []).append(places)
    return [sorted(group, key=lambda places: places[0].passage) for group in groups.values()]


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
