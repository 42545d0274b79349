"""Excerpts in order of how well they, their page, their section and its title match the question."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from leafwise_core.words import terms
from leafwise_query.library.passages import Passage
from leafwise_query.library.protocol import Source
from leafwise_query.library.volume import Excerpt, Volume
from leafwise_query.rank.bm25 import saturation
from leafwise_query.rank.scoring import Scorer

# An excerpt may be a line or two, so most of its score comes from the page and the section around it.
EXCERPT_SHARE = 0.3
PAGE_SHARE = 0.4
SECTION_SHARE = 0.3
# A title says what the whole section is about; an ancestor's says so more loosely.
TITLE_WEIGHT = 0.6
ANCESTOR_WEIGHT = 0.2
# Words that meet in one sentence or row mean more than words scattered over a page.
PASSAGE_WEIGHT = 0.6
# Reading passages is the slow part, so only so many excerpts get that closer look.
CLOSE_READS = 60
WORDS_IN_REASON = 6

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+")


@dataclass(frozen=True, slots=True)
class Hit:
    source: Source
    excerpt: Excerpt
    match: float
    weight: float
    """How well its document and its subject fit the question."""

    @property
    def score(self) -> float:
        return self.match * self.weight


def rank_excerpts(sources: Sequence[Source], scorer: Scorer) -> list[Hit]:
    """Those that match at all, best first."""
    hits = _best_first([hit for source in sources for hit in _hits(source, scorer)])
    return _best_first([_read_closely(hit, scorer) for hit in hits[:CLOSE_READS]]) + hits[CLOSE_READS:]


def explain(passages: Sequence[Passage], scorer: Scorer) -> str:
    """Why an excerpt ranked: its words that matched, the rarest first."""
    words: dict[str, str] = {}
    for word in dict.fromkeys(_WORD.findall(" ".join(passage.text for passage in passages))):
        for term in scorer.matches(word):
            words.setdefault(term, word if len(terms(word)) == 1 else term)
    rarest = sorted(words, key=lambda term: (-scorer.values[term], term))[:WORDS_IN_REASON]
    return f"Matches {', '.join(words[term] for term in rarest)}" if rarest else "Its heading matches"


def _hits(source: Source, scorer: Scorer) -> list[Hit]:
    volume = source.volume
    own = _bm25(volume, scorer, lambda excerpt: excerpt.place)
    pages = _bm25(volume, scorer, lambda excerpt: excerpt.page)
    sections = _bm25(volume, scorer, lambda excerpt: excerpt.node.id)
    titles = _title_scores(volume, scorer, sections)

    def score(excerpt: Excerpt) -> float:
        return (
            EXCERPT_SHARE * own.get(excerpt.place, 0)
            + PAGE_SHARE * pages.get(excerpt.page, 0)
            + SECTION_SHARE * sections.get(excerpt.node.id, 0)
            + titles[excerpt.node.id]
        )

    matching = [excerpt for excerpt in volume.excerpts if excerpt.place in own or titles[excerpt.node.id]]
    topical = {place for term in scorer.keywords.own for place, _ in volume.words.counts(term)}
    weights = {excerpt.place: source.weight * scorer.topicality(excerpt.place in topical) for excerpt in matching}
    return [Hit(source, excerpt, score(excerpt), weights[excerpt.place]) for excerpt in matching]


def _bm25(volume: Volume, scorer: Scorer, unit_of: Callable[[Excerpt], Hashable]) -> dict[Hashable, float]:
    """BM25 over units that are each made of excerpts."""
    units = [unit_of(excerpt) for excerpt in volume.excerpts]
    lengths: dict[Hashable, int] = defaultdict(int)
    for unit, length in zip(units, volume.words.lengths, strict=True):
        lengths[unit] += length
    average = sum(lengths.values()) / max(len(lengths), 1)
    scores: dict[Hashable, float] = {}
    for term, value in scorer.values.items():
        counts: dict[Hashable, int] = defaultdict(int)
        for place, count in volume.words.counts(term):
            counts[units[place]] += count
        for unit, count in counts.items():
            scores[unit] = scores.get(unit, 0) + value * saturation(count, lengths[unit] / average)
    return scores


def _title_scores(volume: Volume, scorer: Scorer, sections: dict[Hashable, float]) -> dict[str, float]:
    own: dict[str | None, float] = {}
    inherited: dict[str | None, float] = {}
    for node in volume.tree.nodes:
        # A printed title is part of its node's text, so it cannot match unless that does.
        own[node.id] = scorer.score(node.title) if node.id in sections or node.synthetic else 0
        inherited[node.id] = max(own.get(node.parent_id, 0), inherited.get(node.parent_id, 0))
    return {node: TITLE_WEIGHT * own[node] + ANCESTOR_WEIGHT * inherited[node] for node in volume.nodes}


def _read_closely(hit: Hit, scorer: Scorer) -> Hit:
    best = max(scorer.score(passage.text) for passage in hit.source.volume.passages(hit.excerpt))
    return replace(hit, match=hit.match + PASSAGE_WEIGHT * best)


def _best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
