"""What a candidate's fellows say of it: those set alike, those worded alike, and those of the front matter."""

import re
from collections import Counter, defaultdict
from statistics import mean

from leafwise_core.content import Style
from leafwise_tree.candidates import Candidate
from leafwise_tree.headings import letters
from leafwise_tree.numbering import ATTACHMENT
from leafwise_tree.typography import LARGER, look_of

MIN_FELLOWS = 3
"""Fewer uses of a style tell nothing of what it is for."""
MIN_PREVIEW_TITLES = 4
"""A part, a chapter and a section may open together; more titles in a row are a list."""
MOSTLY = 0.7
SELDOM = 0.3
MAX_REPEATS = 5
"""A line in body size that recurs more often, such as "Proof" or "Example 12", is a label."""

_COUNTER = re.compile(r"\s\d{1,3}\b.*")


def weigh_fellows(candidates: list[Candidate], body: Style) -> None:
    """A style that is kept for names followed by text is a heading style, however quiet it is."""
    by_style: defaultdict[tuple[Style, bool], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if not candidate.run_in:
            by_style[candidate.style, look_of(candidate).capitals].append(candidate)
    for (style, capitals), fellows in by_style.items():
        if len(fellows) < MIN_FELLOWS or (style == body and not capitals):
            continue
        share = mean(each.leads_text and _is_name(each) for each in fellows)
        for candidate in fellows:
            if share >= MOSTLY and candidate.leads_text:
                candidate.evidence["fellows"] = 2.0
            elif share < SELDOM and not candidate.leads_text:
                candidate.evidence["fellows"] = -1.0


def _is_name(candidate: Candidate) -> bool:
    return candidate.evidence["wording"] > -1


def weigh_repeats(candidates: list[Candidate], body: Style) -> None:
    plain = [each for each in candidates if each.style.size < LARGER * body.size and not each.in_sequence]
    stems = [letters(_COUNTER.sub("", candidate.words)) or candidate.key for candidate in plain]
    counts = Counter(stems)
    for candidate, stem in zip(plain, stems, strict=True):
        if counts[stem] > MAX_REPEATS:
            candidate.evidence["repeats"] = -3.0


def weigh_previews(candidates: list[Candidate]) -> None:
    """A run of titles with no text between them, numbered or printed again later, is contents without page numbers."""
    last = {candidate.key: candidate for candidate in candidates}
    runs: list[list[Candidate]] = []
    for candidate in candidates:
        bare = not candidate.leads_text and (_is_attachment(candidate) or (candidate.number and _is_name(candidate)))
        if (last[candidate.key] is candidate and not bare) or candidate.run_in or candidate.listed:
            continue
        if runs and runs[-1][-1].last_block + 1 == candidate.block:
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    for run in runs:
        if len(run) >= MIN_PREVIEW_TITLES:
            # The heading that a list stands under is numbered in another way, and is printed only here.
            heads = last[run[0].key] is run[0] and _series(run[0]) not in map(_series, run[1:])
            for candidate in run[heads:]:
                candidate.evidence["preview"] = -6.0


def _series(candidate: Candidate) -> object:
    return candidate.number and candidate.number.series


def _is_attachment(candidate: Candidate) -> bool:
    return candidate.number is not None and candidate.number.rank == ATTACHMENT


def without_echoes(chosen: list[Candidate]) -> list[Candidate]:
    """A title that is printed again at the top of the next page goes on with its section."""
    last_page: dict[str, int] = {}
    kept = []
    for candidate in chosen:
        attachment = candidate.number if _is_attachment(candidate) else None
        name = letters(attachment.label if attachment else candidate.title)
        if not (candidate.opens_page or attachment):
            kept.append(candidate)
            continue
        if last_page.get(name, -1) < candidate.page - 1 or candidate.listed:
            kept.append(candidate)
        last_page[name] = candidate.page
    return kept


def without_cover_text(chosen: list[Candidate], last_front_page: int) -> list[Candidate]:
    """Titles, authors and dates are set large too. A heading there leads text, and looks like the later ones."""
    # "Exhibit 10.2" on the first page says what the whole document was filed as.
    if chosen and chosen[0].page == 1 and (number := chosen[0].number) and number.skips:
        chosen = chosen[1:]
    later = {look_of(candidate) for candidate in chosen if candidate.page > last_front_page}
    if not later:
        return chosen
    no_contents = last_front_page == 1
    return [
        candidate
        for candidate in chosen
        if candidate.page > last_front_page
        or (candidate.in_sequence and (candidate.leads_text or no_contents))
        or candidate.listed
        or (candidate.leads_text and look_of(candidate) in later and (candidate.opens_prose or no_contents))
        or (candidate.opens_prose and no_contents)
    ]
