"""What runs in a worker process. Documents cross to it encoded, and it imports nothing heavy."""

from collections import Counter
from dataclasses import dataclass

from leafwise_core.content import Content
from leafwise_core.tree import Tree
from leafwise_core.words import terms
from leafwise_tree.building import build_tree
from leafwise_tree.excerpts import Excerpt, excerpts_of
from leafwise_tree.title import title_of


@dataclass(frozen=True, slots=True)
class Built:
    tree: bytes
    title: str
    num_pages: int
    warnings: list[str]
    terms: dict[str, int]


def build(encoded: bytes) -> Built:
    content = Content.decode(encoded)
    tree = build_tree(content)
    counts: Counter[str] = Counter()
    for block in content.blocks:
        if block.kind != "running":
            counts.update(terms(block.text))
    warnings = content.warnings + tree.warnings
    return Built(tree.encode(), title_of(content, tree), len(content.pages), warnings, dict(counts))


def excerpts(content: bytes, tree: bytes, max_tokens: int) -> list[Excerpt]:
    return excerpts_of(Content.decode(content), Tree.decode(tree), max_tokens)
