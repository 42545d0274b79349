"""A document's title, as far as its first pages tell."""

from itertools import takewhile

from leafwise_core.content import Block, Content
from leafwise_core.tree import Tree
from leafwise_tree.candidates import MAX_TITLE_CHARACTERS
from leafwise_tree.headings import letters, one_line
from leafwise_tree.typography import LARGER, body_style

OPENING_PAGES = 3
MIN_TITLE_LETTERS = 4


def title_of(content: Content, tree: Tree) -> str:
    opening = _opening(content)
    first_heading = next((node.title for node in tree.nodes if not node.synthetic), "")
    return _declared_title(content, opening) or _largest_text(content, opening) or first_heading


def _opening(content: Content) -> list[Block]:
    return list(takewhile(lambda block: block.page < content.blocks[0].page + OPENING_PAGES, content.blocks))


def _declared_title(content: Content, opening: list[Block]) -> str:
    """The metadata's title is often a file name or a template's, so it counts only if it is printed too."""
    title = letters(content.title)
    printed = len(title) >= MIN_TITLE_LETTERS and title in letters(" ".join(block.text for block in opening))
    return one_line(content.title)[:MAX_TITLE_CHARACTERS] if printed else ""


def _largest_text(content: Content, opening: list[Block]) -> str:
    """Of the first page, with the blocks of that size straight after it."""
    cover = [
        block
        for block in opening
        if block.page == opening[0].page and block.kind != "running" and len(letters(block.text)) >= MIN_TITLE_LETTERS
    ]
    size = max((block.style.size for block in cover), default=0.0)
    if size <= LARGER * body_style(content).size:
        return ""
    start = next(at for at, block in enumerate(cover) if block.style.size == size)
    title = " ".join(block.text for block in takewhile(lambda block: block.style.size == size, cover[start:]))
    return one_line(title)[:MAX_TITLE_CHARACTERS]
