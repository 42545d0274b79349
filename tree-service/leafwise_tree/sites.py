"""A website's outline: the headings that its pages declare, and those that its PDFs' layouts show."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from leafwise_core.content import Content
from leafwise_tree.headings import Heading, Outline, one_line

NODE_TOKENS = 1200
"""A web page is one page however long it is, so it is by nodes that a long one is narrowed."""


def is_site(content: Content) -> bool:
    return bool(content.pages and content.pages[0].url)


def site_outline(content: Content, outline_of: Callable[[Content], Outline]) -> Outline:
    declared = [
        Heading(at, one_line(block.text), block.level)
        for at, block in enumerate(content.blocks)
        if block.kind == "heading"
    ]
    ends = [*(heading.block for heading in declared[1:]), len(content.blocks)]
    headings = []
    for heading, end in zip(declared, ends, strict=True):
        headings.append(heading)
        if end > heading.block + 1 and content.pages[content.blocks[heading.block + 1].page - 1].width:
            headings += _within_pdf(content, heading, end, outline_of)
    return Outline(headings, "site", 1.0)


def _within_pdf(
    content: Content, title: Heading, end: int, outline_of: Callable[[Content], Outline]
) -> Iterator[Heading]:
    start, before = title.block + 1, content.blocks[title.block].page - 1
    blocks = [
        replace(block, lines=[replace(line, page=line.page - before) for line in block.lines])
        for block in content.blocks[start:end]
    ]
    last = max(block.last_page for block in blocks)
    pages = [replace(page, number=page.number - before, url=None) for page in content.pages[before : before + last]]
    for heading in outline_of(Content(pages, blocks)).headings:
        yield Heading(start + heading.block, heading.title, title.level + 2 + max(heading.level, 0))
