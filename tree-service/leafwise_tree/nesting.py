"""Sections to nodes, each with its id and its range of blocks."""

from collections import Counter
from collections.abc import Sequence

from leafwise_core.content import Content
from leafwise_core.tree import Node
from leafwise_tree.sections import Section, own_ranges


def nest(sections: Sequence[Section], content: Content) -> list[Node]:
    nodes: list[Node] = []
    trail: list[Node] = []
    # A preface is "0", so that the first real section is "1".
    children = Counter({"": -1} if sections and sections[0].synthetic else {})
    for section, own in own_ranges(sections, content):
        del trail[section.depth - 1 :]
        prefix = f"{trail[-1].id}." if trail else ""
        children[prefix] += 1
        node = _node(f"{prefix}{children[prefix]}", section, own, content)
        for ancestor in trail:
            ancestor.end = node.end
            if node.last_page > ancestor.last_page:
                ancestor.last_page = node.last_page
        nodes.append(node)
        trail.append(node)
    return nodes


def _node(node_id: str, section: Section, own: range, content: Content) -> Node:
    """Running text does not count towards its pages: the next page's header is no part of a section."""
    blocks = content.blocks[own.start : own.stop]
    body = [block for block in blocks if block.kind != "running"] or blocks
    pages = body[0].lines[0].page, max([block.lines[-1].page for block in body])
    return Node(node_id, section.title, own.start, own.stop, own.stop, *pages, section.label, section.synthetic)
