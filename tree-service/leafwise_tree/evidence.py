"""Which candidates are headings. Each kind of evidence adds to a candidate's weight, or takes from it."""

from collections import Counter, defaultdict

from leafwise_core.content import Content
from leafwise_tree.candidates import Candidate, is_title_case
from leafwise_tree.contents import Entry
from leafwise_tree.typography import weigh_typography

HEADING_WEIGHT = 3.0
"""What a short bold line with space above it earns, and nothing less."""
LONG_TITLE_WORDS = 14
MIN_OFFSET_VOTES = 3
"""Entries that must agree on an offset between printed and physical pages before it is believed."""
MAX_SKIP = 2
"""A number continues its sequence even if the one before it was missed or left out."""


def weigh(candidates: list[Candidate], entries: list[Entry], content: Content) -> list[Candidate]:
    """The candidates that weigh enough."""
    weigh_typography(candidates, content)
    weigh_wording(candidates)
    weigh_numbering(candidates)
    weigh_contents(candidates, entries)
    return [candidate for candidate in candidates if candidate.weight >= HEADING_WEIGHT]


def weigh_wording(candidates: list[Candidate]) -> None:
    """A title is a short name: not a sentence, a lead-in, a bullet or a row of figures."""
    for candidate in candidates:
        words = candidate.words or candidate.title
        faults = (
            2.0 * (words.endswith((".", "。")) and not is_title_case(words)),
            1.5 * words.endswith((":", "：")),
            3.0 * words.endswith((",", ";", "，", "；")),
            1.0 * words[0].islower(),
            2.0 * (not words[0].isalnum() and words[0] not in "\"“‘'«「"),
            1.0 * (len(words.split()) > LONG_TITLE_WORDS),
            2.0 * (sum(map(str.isalpha, words)) < len(words) / 2),
            1.0 * (candidate.run_in and not candidate.number),
        )
        candidate.evidence["wording"] = -sum(faults)


def weigh_numbering(candidates: list[Candidate]) -> None:
    """A number counts when it continues a sequence."""
    seen: dict[object, Candidate] = {}
    in_sequence: set[Candidate] = set()
    for candidate in candidates:
        if number := candidate.number:
            *stem, last = number.path
            setting = None if number.telling else (candidate.style.bold, round(candidate.style.size))
            family = (number.series, setting, *stem)
            for step in range(1, MAX_SKIP + 1):
                if earlier := seen.get((family, last - step)):
                    in_sequence |= {earlier, candidate}
                    break
            # Item 7A follows Item 7, and a first child its parent.
            if (number.word and (family, last) in seen) or (stem and last == 1 and tuple(stem) in seen):
                in_sequence.add(candidate)
            seen[family, last] = seen[number.path] = candidate
    for candidate in candidates:
        if number := candidate.number:
            weight = (2.5 if number.telling else 1.0) if candidate in in_sequence else 1.0 * number.telling
            candidate.evidence["numbering"] = weight - 1.0 * number.bracketed - 2.0 * _is_reference(candidate)


def _is_reference(candidate: Candidate) -> bool:
    """As in "Section 4 applies to…"."""
    return candidate.number is not None and bool(candidate.number.word) and candidate.words[:1].islower()


def weigh_contents(candidates: list[Candidate], entries: list[Entry]) -> None:
    """A title that the contents list is a heading on the page that they give."""
    by_key: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_key[candidate.key].append(candidate)
    matches = [(entry, next((by_key[key] for key in entry.keys if key in by_key), [])) for entry in entries]
    votes = Counter(
        found[0].page - entry.page for entry, found in matches if entry.page is not None and len(found) == 1
    )
    for entry, found in matches:
        free = [candidate for candidate in found if "contents" not in candidate.evidence]
        placed = [c for c in free if entry.page is not None and votes[c.page - entry.page] >= MIN_OFFSET_VOTES]
        if placed:
            page = entry.page or 0
            max(placed, key=lambda c: (c.weight >= 1, votes[c.page - page], c.weight)).evidence["contents"] = 3.0
        elif free:
            max(free, key=lambda c: c.weight).evidence["contents"] = 1.0
