"""Puts linked excerpts among the candidates, each where its tie to a good one earns."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

from leafwise_query.assemble.candidates import Candidate
from leafwise_query.follow.neighbours import neighbours
from leafwise_query.library.protocol import Source

ANCHORS = 8
STEPS = 3
MAX_ADDED = 24
MIN_WORTH = 0.25
# Outside contracts and their like, a reference is only an offer of further reading.
BINDING_KINDS = ("contract", "policy", "specification", "medical_protocol")
LOOSE_TIES = 0.6


def with_linked(candidates: Sequence[Candidate], worths: Sequence[float], sources: Sequence[Source]) -> list[Candidate]:
    """`worths` fall from 1, one for each candidate. A candidate that a link makes worth more moves up."""
    held = {(each.source, each.excerpt.place): (worth, each) for each, worth in zip(candidates, worths, strict=True)}
    waiting = [
        (-worth, place, 0, each) for place, (each, worth) in enumerate(zip(candidates[:ANCHORS], worths, strict=False))
    ]
    order, followed, added = len(waiting), set(), 0
    while waiting and added < ANCHORS + MAX_ADDED:
        negative, _, steps, candidate = heapq.heappop(waiting)
        key = (candidate.source, candidate.excerpt.place)
        if key in followed:
            continue
        followed.add(key)
        added += 1
        worth, known = held.get(key, (0.0, candidate))
        if -negative > worth:
            held[key] = (-negative, known if known.times_chosen else replace(known, reason=candidate.reason))
        binding = candidate.source.entry.card.kind in BINDING_KINDS
        for tie in neighbours(candidate.source, candidate.excerpt, sources) if steps < STEPS else ():
            if (worth := -negative * tie.weight * (1 if binding else LOOSE_TIES)) >= MIN_WORTH:
                heapq.heappush(
                    waiting, (-worth, order := order + 1, steps + 1, Candidate(tie.source, tie.excerpt, tie.reason))
                )
    return [candidate for _, candidate in sorted(held.values(), key=lambda each: -each[0])]
