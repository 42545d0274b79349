"""The excerpts that could be evidence, in the order in which they get the budget."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from leafwise_query.library.protocol import Source
from leafwise_query.library.volume import Excerpt
from leafwise_query.navigate.choosing import Choice
from leafwise_query.rank.sections import Hit


@dataclass(frozen=True, slots=True)
class Candidate:
    source: Source
    excerpt: Excerpt
    reason: str


def from_choices(choices: list[Choice], hits: list[Hit]) -> list[Candidate]:
    """Each excerpt once, however the nodes overlap.

    The choices take turns, each offering its best match by words, so a long section cannot crowd out a short one.
    """
    scores = {(hit.source, hit.excerpt.place): hit.score for hit in hits}
    candidates: dict[tuple[Source, int], Candidate] = {}
    for turn in zip_longest(*(_offers(choice, scores) for choice in choices)):
        for candidate in filter(None, turn):
            candidates.setdefault((candidate.source, candidate.excerpt.place), candidate)
    return list(candidates.values())


def _offers(choice: Choice, scores: dict[tuple[Source, int], float]) -> Iterator[Candidate]:
    excerpts = [excerpt for node in choice.nodes for excerpt in choice.source.volume.excerpts_under(node)]
    for excerpt in sorted(excerpts, key=lambda excerpt: -scores.get((choice.source, excerpt.place), 0)):
        yield Candidate(choice.source, excerpt, choice.reason)
