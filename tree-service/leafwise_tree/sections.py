"""Headings to sections: where each starts and how deep it stands, before any has an id."""

from collections.abc import Iterator, Sequence

import msgspec

from leafwise_core.content import Content
from leafwise_tree.headings import Heading
from leafwise_tree.numbering import number_of


class Section(msgspec.Struct, frozen=True, gc=False):
    start: int
    """Its first block. Its own text runs to the next section's."""
    title: str
    depth: int
    """From 1, and at most one more than that of the section before."""
    label: str | None = None
    synthetic: bool = False


def sections_of(headings: Sequence[Heading], content: Content, max_depth: int = 0) -> list[Section]:
    """The first starts at block 0. Headings deeper than `max_depth`, if that is set, stay in their parent's text."""
    if not headings:
        return [Section(0, "Full text", 1, synthetic=True)] if content.blocks else []
    first, *rest = (
        Section(heading.block, heading.title, depth, _label(heading, content))
        for heading, depth in zip(headings, _depths(headings), strict=True)
        if not 0 < max_depth < depth
    )
    if any(block.kind != "running" for block in content.blocks[: first.start]):
        return [Section(0, "Preface", 1, synthetic=True), first, *rest]
    # A page header above the first heading is no preface.
    return [Section(0, first.title, 1, first.label), *rest]


def own_ranges(sections: Sequence[Section], content: Content) -> Iterator[tuple[Section, range]]:
    ends = [*(section.start for section in sections[1:]), len(content.blocks)]
    return ((section, range(section.start, end)) for section, end in zip(sections, ends, strict=False))


def _depths(headings: Sequence[Heading]) -> Iterator[int]:
    trail: list[int] = []
    for heading in headings:
        while trail and trail[-1] >= heading.level:
            trail.pop()
        trail.append(heading.level)
        yield len(trail)


def _label(heading: Heading, content: Content) -> str | None:
    """Bookmarks often leave out the number that the page prints."""
    printed = content.blocks[heading.block].text
    number = number_of(heading.title) or (number_of(printed) if printed != heading.title else None)
    return number.label if number else None
