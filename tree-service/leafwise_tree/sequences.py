"""What numbering says of a candidate: a number counts when it continues a sequence."""

from itertools import pairwise

from leafwise_tree.candidates import Candidate, is_title_case
from leafwise_tree.numbering import ATTACHMENT, PART, Number

MAX_SKIP = 2
"""A number continues its sequence even if the one before it was missed or left out."""
SHORT_TITLE_WORDS = 10
MENTION_MARGIN = 3.0
"""Of two printings of one numbered title, the one that is this much quieter only mentions the other."""
MUCH_SMALLER = 0.7
QUIET_TYPE = 2.0
"""The weight of type that hardly differs from the body's."""

Numbered = list[tuple[Candidate, Number]]


def weigh_numbering(candidates: list[Candidate]) -> None:
    numbered = [(candidate, candidate.number) for candidate in candidates if candidate.number]
    mentions = _mentions(numbered) | _intruders(numbered) | _doubles(numbered)
    numbered = [pair for pair in numbered if pair[0] not in mentions]
    _mark_sequences(numbered)
    list_items = _list_items(numbered) | _strays(numbered)
    for candidate in mentions:
        candidate.evidence["numbering"] = -3.0
    for candidate, number in numbered:
        candidate.evidence["numbering"] = -1.0 if candidate in list_items else _weight(candidate, number)


def _weight(candidate: Candidate, number: Number) -> float:
    if number.bracketed:
        return -1.0 * (not candidate.in_sequence)
    if number.rank == ATTACHMENT and candidate.opens_page:
        return 3.0  # Schedules often take the numbers of the clauses that call for them, so they skip.
    if not candidate.in_sequence:
        return 1.0 * number.telling
    if number.telling:
        return 3.0
    words = candidate.words
    named = words.isupper() or (is_title_case(words) and len(words.split()) <= SHORT_TITLE_WORDS)
    return 2.5 if named and candidate.leads_text else 1.0


def _mentions(numbered: Numbered) -> set[Candidate]:
    """As in "Section 4 applies to…", or an overview that lists the chapters to come."""
    loudest: dict[object, float] = {}
    for candidate, number in numbered:
        name = number.word, number.path, candidate.key
        loudest[name] = max(loudest.get(name, 0.0), _loudness(candidate))
    return {
        candidate
        for candidate, number in numbered
        if (number.word and candidate.words[:1].islower() and candidate.evidence["typography"] < QUIET_TYPE)
        or _loudness(candidate) + MENTION_MARGIN <= loudest[number.word, number.path, candidate.key]
    }


def _intruders(numbered: Numbered) -> set[Candidate]:
    """A small "Chapter 2" within the large chapter 1 or 2 is a page header, or stands in a figure."""
    largest: dict[object, float] = {}
    named = [(each, number) for each, number in numbered if number.word and number.rank != ATTACHMENT]
    for candidate, number in named:
        largest[number.series, number.path] = max(largest.get((number.series, number.path), 0), candidate.style.size)
    current: dict[object, Number] = {}
    intruders = set()
    for candidate, number in named:
        near = number.series in current and 0 <= number.path[-1] - current[number.series].path[-1] <= 1
        if candidate.style.size >= MUCH_SMALLER * largest[number.series, number.path]:
            current[number.series] = number
        elif near:
            intruders.add(candidate)
    return intruders


def _doubles(numbered: Numbered) -> set[Candidate]:
    """Of two "Item 1A" with no other item between them, the one in plainer type is a reference on a line of its own."""
    last: dict[object, tuple[Candidate, Number]] = {}
    doubles = set()
    for candidate, number in numbered:
        if not number.word:
            continue
        other, its_number = last.get(number.series, (candidate, number))
        if its_number.label.casefold() == number.label.casefold():
            plain, bold = sorted((other, candidate), key=_loudness)
            if bold.style.bold and not plain.style.bold and plain.style.size <= bold.style.size:
                doubles.add(plain)
                candidate = bold
        last[number.series] = candidate, number
    return doubles


def _loudness(candidate: Candidate) -> float:
    return candidate.style.size + candidate.evidence["typography"]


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
            quiet = candidate.run_in or candidate.style.size <= section.style.size
            plain = quiet and not number.telling and number.system == "arabic"
            if plain and before.path < after.path and not before.path[0] < number.path[0] <= after.path[0]:
                items.add(candidate)
    return items


def _strays(numbered: Numbered) -> set[Candidate]:
    """A "4.1" in body type within Item 15 numbers something else, such as a row in a list of exhibits."""
    within: set[int] = set()
    strays = set()
    for candidate, number in numbered:
        first = number.path[0]
        if number.rank in (PART, ATTACHMENT):
            within = set()
        elif len(number.path) == 1 and number.word and candidate.in_sequence:
            within = set(range(first, first + MAX_SKIP + 1))
        elif within and len(number.path) == 1 and not number.bracketed:
            within.add(first)
        elif within and first not in within and not number.word and candidate.evidence["typography"] < QUIET_TYPE:
            strays.add(candidate)
    return strays
