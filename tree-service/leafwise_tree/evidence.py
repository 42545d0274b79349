"""Which candidates are headings. Each kind of evidence adds to a candidate's weight, or takes from it."""

from collections import Counter, defaultdict

from leafwise_core.content import Content
from leafwise_tree.accounts import weigh_statements
from leafwise_tree.candidates import Candidate, is_title_case
from leafwise_tree.company import weigh_fellows, weigh_previews, weigh_repeats, without_cover_text, without_echoes
from leafwise_tree.contents import Contents, Entry
from leafwise_tree.sequences import weigh_numbering
from leafwise_tree.typography import body_style, weigh_typography

HEADING_WEIGHT = 3.0
"""What a short bold line with space above it earns, and nothing less."""
LONG_TITLE_WORDS = 14
MIN_SOUND_TAGS = 0.5
MIN_OFFSET_VOTES = 3
"""Entries that must agree on an offset between printed and physical pages before it is believed."""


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
    """A title is a short name: not a sentence, a lead-in, a bullet or a row of figures."""
    for candidate in candidates:
        words = candidate.words or candidate.title
        faults = (
            2.0 * (words.endswith((".", "。")) and not is_title_case(words)),
            _colon_fault(candidate) if words.endswith((":", "：")) else 0.0,
            3.0 * words.endswith((",", ";", "，", "；")),
            1.0 * words[0].islower(),
            3.0 * (not words[0].isalnum() and words[0] not in "\"“‘'«「（"),
            1.0 * (len(words.split()) > LONG_TITLE_WORDS),
            2.0 * (sum(map(str.isalpha, words)) < len(words) / 2),
            1.0 * (candidate.run_in and not candidate.number),
            3.0 * (candidate.signs and not candidate.number),
        )
        candidate.evidence["wording"] = -sum(faults)


def _colon_fault(candidate: Candidate) -> float:
    """Some authors end every title with a colon. So do the labels of a form, and the words that lead into a list."""
    if not is_title_case(candidate.words):
        return 1.5
    return 0.0 if candidate.leads_text and len(candidate.words.split()) > 1 else 0.5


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
