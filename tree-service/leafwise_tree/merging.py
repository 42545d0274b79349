"""Bookmarks are the author's word, but often only on the top level. The pages fill in the rest."""

from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from leafwise_core.content import Content
from leafwise_tree.confidence import coverage
from leafwise_tree.headings import Heading, Outline
from leafwise_tree.numbering import title_key
from leafwise_tree.slides import is_deck

LONG_SECTION_PAGES = 4
"""Below a bookmark that covers this many pages or more, a reader needs finer headings to find a passage."""
MIN_SHARED = 0.8
"""Of flat bookmarks, the share that the pages must show as headings before their levels are taken instead."""


def merged(marked: Outline, printed: Outline, content: Content) -> Outline:
    deck = is_deck(content)
    if deck:
        marked = replace(marked, headings=_at_slide_starts(marked.headings, printed.headings, content))
    twins = _twins(marked.headings, printed.headings)
    flat = len({heading.level for heading in marked.headings}) == 1
    if flat and len(twins) >= MIN_SHARED * len(marked.headings):
        marks = _with_printed_levels(marked.headings, twins)
    else:
        marks = marked.headings
    taken = {heading.block for heading in (*marks, *twins.values())}
    free = [each for each in printed.headings if each.block not in taken]
    # Each slide has a topic of its own, however few share a bookmark.
    finer = _within_long_sections(marks, free, 0 if deck else LONG_SECTION_PAGES, content)
    if deck:
        finer += [replace(each, level=marks[0].level) for each in free if each.block < marks[0].block]
    headings = sorted(marks + finer, key=lambda heading: heading.block)
    source = marked.source if headings == marked.headings else f"{marked.source}+{printed.source}"
    return Outline(headings, source, marked.confidence * coverage(headings, content))


def _at_slide_starts(marks: list[Heading], slides: list[Heading], content: Content) -> list[Heading]:
    """A bookmark means its whole slide, wherever on it the words are printed."""
    starts = {content.blocks[slide.block].page: slide.block for slide in slides}
    return [
        replace(mark, block=min(mark.block, starts.pop(content.blocks[mark.block].page, mark.block))) for mark in marks
    ]


def _twins(marks: list[Heading], printed: list[Heading]) -> dict[Heading, Heading]:
    """The printed heading for each bookmark. It may start a block earlier, with its number."""
    by_block = {heading.block: heading for heading in printed}
    twins = {}
    for mark in marks:
        above = by_block.get(mark.block - 1)
        if mark.block in by_block:
            twins[mark] = by_block[mark.block]
        elif above and title_key(mark.title) in title_key(above.title):
            twins[mark] = above
    return twins


def _with_printed_levels(marks: list[Heading], twins: dict[Heading, Heading]) -> list[Heading]:
    level = 1
    relevelled = []
    for mark in marks:
        level = twins[mark].level if mark in twins else level
        relevelled.append(replace(mark, level=level))
    return relevelled


def _within_long_sections(
    marks: list[Heading], printed: list[Heading], min_pages: int, content: Content
) -> list[Heading]:
    """They go below every bookmark's level, so that they never come between a bookmark and its children."""
    deepest = max(mark.level for mark in marks)
    blocks = [heading.block for heading in printed]
    ends = [*(mark.block for mark in marks[1:]), len(content.blocks)]
    return [
        replace(heading, level=deepest + heading.level)
        for mark, end in zip(marks, ends, strict=True)
        if content.blocks[end - 1].page - content.blocks[mark.block].page >= min_pages
        for heading in printed[bisect_right(blocks, mark.block) : bisect_left(blocks, end)]
    ]
