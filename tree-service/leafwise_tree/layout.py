"""The outline that the pages themselves show."""

from statistics import mean

from leafwise_core.content import Content
from leafwise_tree.candidates import Candidate
from leafwise_tree.confidence import agreement, coverage
from leafwise_tree.contents import printed_contents
from leafwise_tree.evidence import weigh
from leafwise_tree.headings import Outline
from leafwise_tree.levels import with_levels
from leafwise_tree.slides import from_slides, is_deck
from leafwise_tree.surroundings import candidates_of

MIN_SOURCE_SHARE = 0.1
"""A kind of evidence is named as a source when it speaks for this share of the headings."""


def from_layout(content: Content) -> Outline:
    if is_deck(content):
        return from_slides(content)
    contents = printed_contents(content)
    chosen = weigh(candidates_of(content, contents.blocks), contents, content)
    if not chosen:
        return Outline([], "none", 0.0)
    headings = with_levels(chosen)
    return Outline(headings, _source(chosen), agreement(chosen) * coverage(headings, content))


def _source(chosen: list[Candidate]) -> str:
    def share(kind: str) -> float:
        return mean(candidate.evidence.get(kind, 0) > 0 for candidate in chosen)

    return "+".join(kind for kind in ("tags", "contents", "numbering", "typography") if share(kind) >= MIN_SOURCE_SHARE)
