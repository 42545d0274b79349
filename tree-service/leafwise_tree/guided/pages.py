"""A document's text as a model is shown it: page by page, each between tags that give its physical number."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leafwise_core.content import Content
from leafwise_core.tokens import count_tokens
from leafwise_tree.prompts import tagged_page

PARAGRAPH_CHARACTERS = 300
"""A heading can only open a paragraph, so the rest of a long one is left out, with most of the cost."""


@dataclass(frozen=True, slots=True)
class Group:
    """As much as one call takes."""

    blocks: range
    text: str


def groups_of(content: Content, blocks: Iterable[int], max_tokens: int, *, whole: bool = False) -> list[Group]:
    groups: list[list[tuple[int, str]]] = []
    held = max_tokens
    for at, line in _lines(content, blocks, whole):
        size = count_tokens(line) + 1
        if held + size > max_tokens:
            groups.append([])
            held = 0
        groups[-1].append((at, line))
        held += size
    return [Group(range(group[0][0], group[-1][0] + 1), _text(group, content)) for group in groups]


def _lines(content: Content, blocks: Iterable[int], whole: bool) -> Iterator[tuple[int, str]]:
    for at in blocks:
        block = content.blocks[at]
        if block.kind == "running":
            continue
        if whole:
            yield from ((at, line) for line in block.text.splitlines())
        else:
            yield at, block.text[:PARAGRAPH_CHARACTERS] + "…" * (len(block.text) > PARAGRAPH_CHARACTERS)


def _text(lines: list[tuple[int, str]], content: Content) -> str:
    pages: dict[int, list[str]] = {}
    for at, line in lines:
        pages.setdefault(content.blocks[at].page, []).append(line)
    return "\n".join(tagged_page(page, "\n".join(texts)) for page, texts in pages.items())
