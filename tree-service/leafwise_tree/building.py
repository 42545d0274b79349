"""Blocks to a checked tree."""

from leafwise_core.content import Content
from leafwise_core.tree import Tree
from leafwise_tree.bookmarks import from_bookmarks
from leafwise_tree.checking import check
from leafwise_tree.headings import Outline
from leafwise_tree.layout import from_layout, from_markup
from leafwise_tree.merging import merged
from leafwise_tree.nesting import nest


def build_tree(content: Content) -> Tree:
    printed = from_markup(content) or from_layout(content)
    marked = from_bookmarks(content)
    outline = merged(marked, printed, content) if marked else printed
    nodes = nest(outline.headings, content)
    tree = Tree(nodes, outline.source, round(outline.confidence, 2), _warnings(outline, content))
    check(tree, content)
    return tree


def _warnings(outline: Outline, content: Content) -> list[str]:
    if content.blocks and not outline.headings:
        return ["No headings were found, so the whole document is one section."]
    return []
