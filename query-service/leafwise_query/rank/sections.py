"""Excerpts in the order in which a reader should see them."""

from collections.abc import Iterator, Sequence

from leafwise_query.library.passages import Passage
from leafwise_query.library.protocol import Source
from leafwise_query.library.word_index import word_wording, wording
from leafwise_query.rank.keywords import is_content
from leafwise_query.rank.resemblance import with_resemblance
from leafwise_query.rank.scoring import Scorer
from leafwise_query.rank.signals import Signals
from leafwise_query.rank.variety import Hit, varied

__all__ = ["Hit", "explain", "rank_excerpts"]

# Reading line by line is the slow part, so only so many excerpts get that closer look.
CLOSE_READS = 60
# A clause or a table that a page break cuts is nearly as good on its other page.
RUN_ON_WEIGHT = 0.95
WORDS_IN_REASON = 6


def rank_excerpts(sources: Sequence[Source], scorer: Scorer) -> list[Hit]:
    """Those that are named or that match at all, best first."""
    signals = {source: Signals(source, scorer) for source in sources}
    hits = sorted((hit for source in sources for hit in _hits(source, signals[source])), key=lambda hit: -hit.score)
    read = [(hit, signals[hit.source].close(hit.excerpt)) for hit in hits[:CLOSE_READS]]
    close = list(varied(with_resemblance(read), scorer))
    if rest := hits[CLOSE_READS:]:
        scale = min(close[-1].score / rest[0].score, 1)
        rest = [Hit(hit.source, hit.excerpt, hit.match * scale, hit.weight) for hit in rest]
    matching = [*close, *_run_ons(close), *rest] if scorer.knows_subject else []
    best: dict[tuple[Source, int], Hit] = {}
    for hit in sorted([*_named(matching, scorer), *matching], key=lambda hit: -hit.score):
        best.setdefault((hit.source, hit.excerpt.place), hit)
    return list(best.values())


def explain(passages: Sequence[Passage], scorer: Scorer) -> str:
    """Why an excerpt ranked: its words that matched, the most telling first."""
    if name := scorer.name_of(passages):
        return f"The question names {name}"
    text = " ".join(passage.text for passage in passages)
    found = sorted(scorer.found(wording(text)), key=lambda each: -each.worth)
    terms = dict.fromkeys(term for _, phrase, _ in found for term in phrase.split() if is_content(term))
    words = dict.fromkeys(_spelling(term, text) for term in terms)
    return f"Matches {', '.join(list(words)[:WORDS_IN_REASON])}" if words else "Its heading matches"


def _spelling(term: str, text: str) -> str:
    """As the text first prints it."""
    alone = f" {term} "
    word = next(word for word in text.split() if alone in word_wording(word))
    return word.strip(".,;:()[]\"“”'") if word_wording(word) == alone else term


def _hits(source: Source, signals: Signals) -> Iterator[Hit]:
    for place, match in signals.rough().items():
        excerpt = source.volume.excerpts[place]
        yield Hit(source, excerpt, match, source.weight * signals.topicality(excerpt))


def _run_ons(hits: list[Hit]) -> Iterator[Hit]:
    for hit in hits:
        yield from (
            Hit(hit.source, other, RUN_ON_WEIGHT * hit.match, hit.weight)
            for other in hit.source.volume.run_ons(hit.excerpt)
        )


def _named(matching: list[Hit], scorer: Scorer) -> Iterator[Hit]:
    """Above all that merely match. Among themselves, words decide."""
    if any(scorer.named.values()):
        scores = {(hit.source, hit.excerpt.place): hit.score for hit in matching}
        top = max(scores.values(), default=1.0)
        for source, places in scorer.named.items():
            for place in places:
                match = top * (1 + source.weight) + scores.get((source, place), 0)
                yield Hit(source, source.volume.excerpts[place], match, 1.0)
