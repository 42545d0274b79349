"""The excerpts that could be evidence, in the order in which they get the budget."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import zip_longest
from operator import itemgetter

from leafwise_query.library.protocol import Source
from leafwise_query.library.volume import Excerpt
from leafwise_query.navigate.choosing import Choice
from leafwise_query.rank.sections import Hit

Scores = dict[tuple[Source, int], float]


@dataclass(frozen=True, slots=True)
class Candidate:
    source: Source
    excerpt: Excerpt
    reason: str
    times_chosen: int = 0
    """How many of the chosen sections hold it. None do where it was only found by its words."""


def from_choices(choices: list[Choice], hits: list[Hit]) -> list[Candidate]:
    """Each excerpt once, however the nodes overlap. The document that has had the least text goes next."""
    scores = {(hit.source, hit.excerpt.place): hit.score for hit in hits}
    documents: dict[Source, list[Choice]] = {}
    for choice in choices:
        documents.setdefault(choice.source, []).append(choice)
    queues = (_in_turns(source, chosen, scores) for source, chosen in documents.items())
    return [candidate for _, candidate in merge(*queues, key=itemgetter(0))]


def _in_turns(source: Source, choices: list[Choice], scores: Scores) -> Iterator[tuple[int, Candidate]]:
    """One document's candidates, each with the characters ahead of it.

    The choices take turns, each offering its best match by words, so a long section cannot crowd out a short one.
    """
    offers = [_offers(choice, scores) for choice in choices]
    times = Counter(excerpt.place for offer in offers for excerpt in offer)
    ahead = 0
    for turn in zip_longest(*offers):
        for choice, excerpt in zip(choices, turn, strict=True):
            if excerpt and excerpt.place in times:
                yield ahead, Candidate(source, excerpt, choice.reason, times.pop(excerpt.place))
                ahead += sum(end - start for _, start, end in excerpt.spans)


def _offers(choice: Choice, scores: Scores) -> list[Excerpt]:
    excerpts = [excerpt for node in choice.nodes for excerpt in choice.source.volume.excerpts_under(node)]
    return sorted(excerpts, key=lambda excerpt: -scores.get((choice.source, excerpt.place), 0))
