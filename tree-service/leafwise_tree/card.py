"""What a document is, at a glance."""

from leafwise_core.content import Content
from leafwise_core.schemas.documents import Card
from leafwise_core.tree import Tree
from leafwise_tree.title import title_of


def card_of(content: Content, tree: Tree) -> Card:
    return Card(title=title_of(content, tree))
