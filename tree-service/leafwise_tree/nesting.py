"""Headings to nodes, each owning a range of blocks."""

from collections import Counter

from leafwise_core.content import Content
from leafwise_core.tree import Node
from leafwise_tree.headings import Heading
from leafwise_tree.numbering import number_of

PREFACE_ID = "0"


def nest(headings: list[Heading], content: Content) -> list[Node]:
    if not content.blocks:
        return []
    if not headings:
        return [_untitled("Full text", len(content.blocks), content)]
    nodes = _sections(headings, content)
    first = nodes[0]
    if any(block.kind != "running" for block in content.blocks[: first.start]):
        return [_untitled("Preface", first.start, content), *nodes]
    # A page header above the first heading is no preface.
    first.start = 0
    return nodes


def _sections(headings: list[Heading], content: Content) -> list[Node]:
    nodes: list[Node] = []
    trail: list[tuple[int, Node]] = []
    children: Counter[str] = Counter()
    ends = [*(heading.block for heading in headings[1:]), len(content.blocks)]
    for heading, end in zip(headings, ends, strict=True):
        while trail and trail[-1][0] >= heading.level:
            trail.pop()
        prefix = f"{trail[-1][1].id}." if trail else ""
        children[prefix] += 1
        nodes.append(_node(f"{prefix}{children[prefix]}", heading.title, heading.block, end, content))
        nodes[-1].label = _label(heading, content)
        for _, ancestor in trail:
            ancestor.end, ancestor.last_page = end, max(ancestor.last_page, nodes[-1].last_page)
        trail.append((heading.level, nodes[-1]))
    return nodes


def _node(node_id: str, title: str, start: int, end: int, content: Content) -> Node:
    """Running text does not count towards its pages: the next page's header is no part of a section."""
    blocks = content.blocks[start:end]
    body = [block for block in blocks if block.kind != "running"] or blocks
    return Node(node_id, title, start, end, end, body[0].page, max(block.last_page for block in body))


def _untitled(title: str, end: int, content: Content) -> Node:
    node = _node(PREFACE_ID, title, 0, end, content)
    node.synthetic = True
    return node


def _label(heading: Heading, content: Content) -> str | None:
    """Bookmarks often leave out the number that the page prints."""
    number = number_of(heading.title) or number_of(content.blocks[heading.block].text)
    return number.label if number else None
