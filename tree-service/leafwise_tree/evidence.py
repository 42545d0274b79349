"""Which candidates are headings. Each kind of evidence adds to a candidate's weight, or takes from it."""

import re
from collections import Counter, defaultdict

from leafwise_core.content import Content, Style
from leafwise_tree.accounts import weigh_statements
from leafwise_tree.candidates import Candidate, is_title_case
from leafwise_tree.company import (
    MIN_FELLOWS,
    weigh_fellows,
    weigh_previews,
    weigh_repeats,
    without_cover_text,
    without_echoes,
)
from leafwise_tree.contents import Contents, Entry
from leafwise_tree.sequences import weigh_numbering
from leafwise_tree.typography import body_style, weigh_typography

HEADING_WEIGHT = 3.0
"""What a short bold line with space above it earns, and nothing less."""
LONG_TITLE_WORDS = 14
MIN_SOUND_TAGS = 0.5
MIN_OFFSET_VOTES = 3
"""Entries that must agree on an offset between printed and physical pages before it is believed."""

_FOLIO = re.compile(r"\s(?:\d{1,3}|[ivx]{1,5})$")


def weigh(candidates: list[Candidate], contents: Contents, content: Content) -> list[Candidate]:
    """The candidates that weigh enough."""
    body = body_style(content)
    weigh_typography(candidates, body, content)
    weigh_wording(candidates)
    weigh_numbering(candidates)
    weigh_fellows(candidates, body)
    weigh_repeats(candidates, body)
    weigh_contents(candidates, contents.entries)
    weigh_tags(candidates)
    weigh_statements(candidates)
    weigh_previews(candidates)
    chosen = [candidate for candidate in candidates if candidate.weight >= HEADING_WEIGHT]
    return without_echoes(without_cover_text(chosen, contents.last_front_page))


def weigh_wording(candidates: list[Candidate]) -> None:
    """A title is a short name: not a sentence, a lead-in, a bullet, a row of figures or a footer."""
    colon_styles = _colon_styles(candidates)
    for candidate in candidates:
        words = candidate.words or candidate.title
        faults = (
            2.0 * (words.endswith((".", "。")) and not is_title_case(words)),
            _colon_fault(candidate, colon_styles) if words.endswith((":", "：")) else 0.0,
            3.0 * words.endswith((",", ";", "，", "；")),
            1.0 * words[0].islower(),
            3.0 * (not words[0].isalnum() and words[0] not in "\"“‘'«「（"),
            1.0 * (len(words.split()) > LONG_TITLE_WORDS),
            2.0 * (sum(map(str.isalpha, words)) < len(words) / 2),
            1.0 * (candidate.run_in and not candidate.number),
            3.0 * (candidate.signs and not candidate.number),
            4.0 * (candidate.closes_page and not candidate.number and bool(_FOLIO.search(words))),
        )
        candidate.evidence["wording"] = -sum(faults)


def _colon_styles(candidates: list[Candidate]) -> set[Style]:
    """The bold styles in which the author ends most titles with a colon."""
    bold = [each for each in candidates if each.style.bold and each.leads_text and not each.run_in]
    uses = Counter(each.style for each in bold)
    colons = Counter(each.style for each in bold if each.title.endswith(":"))
    return {style for style, count in colons.items() if count >= max(MIN_FELLOWS, uses[style] / 2)}


def _colon_fault(candidate: Candidate, colon_styles: set[Style]) -> float:
    """A colon may be a habit. Otherwise it ends the label of a form, or the words that lead into a list."""
    named = is_title_case(candidate.words)
    if candidate.leads_text and (candidate.style in colon_styles or (named and " " in candidate.words)):
        return 0.0
    return 0.5 if named else 1.5


def weigh_tags(candidates: list[Candidate]) -> None:
    """Tags are believed where most of what they call headings looks the part."""
    tagged = [candidate for candidate in candidates if candidate.tagged_level]
    if sum(candidate.weight >= HEADING_WEIGHT for candidate in tagged) < MIN_SOUND_TAGS * len(tagged):
        for candidate in tagged:
            candidate.tagged_level = 0
        return
    for candidate in tagged:
        candidate.evidence["tags"] = 2.0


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
        placed = [c for c in free if c.page == entry.target] or [
            c for c in free if entry.page is not None and votes[c.page - entry.page] >= MIN_OFFSET_VOTES
        ]
        if placed:
            page = entry.page or 0
            best = max(placed, key=lambda c: (c.weight >= 1, votes[c.page - page], c.weight))
            best.evidence["contents"], best.listed = 3.0, True
        elif free:
            max(free, key=lambda c: c.weight).evidence["contents"] = 1.0
