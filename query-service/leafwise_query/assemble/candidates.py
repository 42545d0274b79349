"""The excerpts that could be evidence, in the order in which they get the budget."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import count, repeat
from operator import itemgetter

from leafwise_query.library.protocol import Source
from leafwise_query.library.volume import Excerpt
from leafwise_query.navigate.choosing import Choice
from leafwise_query.rank.sections import Hit


@dataclass(frozen=True, slots=True)
class Candidate:
    source: Source
    excerpt: Excerpt
    reason: str
    times_chosen: int = 0
    """How many of the chosen sections hold it. None do where it was only found by its words."""


def from_choices(choices: list[Choice], hits: list[Hit]) -> list[Candidate]:
    """Each excerpt once, however the nodes overlap. The document that has had the least text goes next."""
    documents: dict[Source, list[Choice]] = {}
    for choice in choices:
        documents.setdefault(choice.source, []).append(choice)
    queues = (_in_turns(source, chosen, hits) for source, chosen in documents.items())
    return [candidate for _, candidate in merge(*queues, key=itemgetter(0))]


def _in_turns(source: Source, choices: list[Choice], hits: list[Hit]) -> Iterator[tuple[int, Candidate]]:
    """One document's candidates, each with the characters ahead of it.

    The choices take turns, each offering its best match by words, so a long section cannot crowd out a short one.
    """
    volume = source.volume
    scores = defaultdict(float, {hit.excerpt.place: hit.score for hit in hits if hit.source is source})
    offers: list[tuple[int, int, int]] = []
    for rank, choice in enumerate(choices):
        places = [excerpt.place for node in choice.nodes for excerpt in volume.excerpts_under(node)]
        places.sort(key=scores.__getitem__, reverse=True)
        offers += zip(count(), repeat(rank), places)
    times = Counter(map(itemgetter(2), offers))
    ahead = 0
    for _, rank, place in sorted(offers):
        if place in times:
            excerpt = volume.excerpts[place]
            yield ahead, Candidate(source, excerpt, choices[rank].reason, times.pop(place))
            for _, start, end in excerpt.spans:
                ahead += end - start
