"""What numbering says of a candidate: a number counts when it continues a sequence."""

from itertools import pairwise

from leafwise_tree.candidates import Candidate, is_title_case
from leafwise_tree.numbering import Number

MAX_SKIP = 2
"""A number continues its sequence even if the one before it was missed or left out."""
SHORT_TITLE_WORDS = 10
MENTION_MARGIN = 1.5
"""Of two printings of one numbered title, the one whose type weighs this much less only mentions the other."""

Numbered = list[tuple[Candidate, Number]]


def weigh_numbering(candidates: list[Candidate]) -> None:
    numbered = [(candidate, candidate.number) for candidate in candidates if candidate.number]
    mentions = _mentions(numbered)
    numbered = [pair for pair in numbered if pair[0] not in mentions]
    _mark_sequences(numbered)
    list_items = _list_items(numbered)
    for candidate in mentions:
        candidate.evidence["numbering"] = -3.0
    for candidate, number in numbered:
        candidate.evidence["numbering"] = -1.0 if candidate in list_items else _weight(candidate, number)


def _weight(candidate: Candidate, number: Number) -> float:
    if number.bracketed:
        return -1.0 * (not candidate.in_sequence)
    if not candidate.in_sequence:
        return 1.0 * number.telling
    if number.telling:
        return 3.0
    named = is_title_case(candidate.words) and len(candidate.words.split()) <= SHORT_TITLE_WORDS
    return 2.5 if named and candidate.leads_text else 1.0


def _mentions(numbered: Numbered) -> set[Candidate]:
    """As in "Section 4 applies to…", or an overview that lists the chapters to come."""
    heaviest: dict[object, float] = {}
    for candidate, number in numbered:
        name = number.path, candidate.key
        heaviest[name] = max(heaviest.get(name, 0.0), candidate.style.size + candidate.evidence["typography"])
    return {
        candidate
        for candidate, number in numbered
        if (number.word and candidate.words[:1].islower())
        or (
            candidate.words
            and candidate.style.size + candidate.evidence["typography"] + 2 * MENTION_MARGIN
            <= heaviest[number.path, candidate.key]
        )
    }


def _mark_sequences(numbered: Numbered) -> None:
    seen: dict[object, Candidate] = {}
    for candidate, number in numbered:
        *stem, last = number.path
        setting = None if number.telling else (candidate.style.bold, round(candidate.style.size))
        family = (number.series, setting, *stem)
        # A named number may follow itself, as Item 7A does Item 7.
        steps = range(0 if number.suffixed else 1, MAX_SKIP + 1)
        before = [seen.get((family, last - step)) for step in steps]
        parent = seen.get(tuple(stem)) if last == 1 else None
        if earlier := next(filter(None, [*before, parent]), None):
            earlier.in_sequence = candidate.in_sequence = True
        seen[family, last] = candidate
        if not number.bracketed:
            seen[number.path] = candidate


def _list_items(numbered: Numbered) -> set[Candidate]:
    """A "2." in body type between sections 4.1 and 4.2 belongs to a list, not to the sections' own count."""
    dotted = [at for at, (each, number) in enumerate(numbered) if len(number.path) > 1 and each.in_sequence]
    items = set()
    for start, end in pairwise(dotted):
        (section, before), (_, after) = numbered[start], numbered[end]
        for candidate, number in numbered[start + 1 : end]:
            plain = not number.telling and number.system == "arabic" and candidate.style.size <= section.style.size
            if plain and before.path < after.path and not before.path[0] < number.path[0] <= after.path[0]:
                items.add(candidate)
    return items
