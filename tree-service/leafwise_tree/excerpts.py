"""What a model is shown of each node that needs a summary."""

from dataclasses import dataclass

from leafwise_core.content import Content
from leafwise_core.tokens import count_tokens
from leafwise_core.tree import Node, Tree

MIN_TOKENS = 200
"""A shorter node speaks for itself: its summary would be a good part of its length."""
SAMPLES = 4
"""A long node is shown as this many stretches, spread over it, since its opening may not tell what follows."""
OPENING_BLOCKS = 200
GAP = "\n[…]\n"


@dataclass(frozen=True, slots=True)
class Excerpt:
    key: str
    """The node's `text_key`."""
    title: str
    text: str
    tokens: int


def excerpts_of(content: Content, tree: Tree, max_tokens: int) -> list[Excerpt]:
    """Nodes with the same title and text share one."""
    found = (_excerpt(node, content, max_tokens) for node in tree.nodes)
    return list({excerpt.key: excerpt for excerpt in found if excerpt}.values())


def opening_of(content: Content, key: str, max_tokens: int) -> Excerpt:
    """The document's first words, from which its card is written."""
    text = "\n".join(block.text for block in content.blocks[:OPENING_BLOCKS])[: max_tokens * 5]
    text = text[: len(text) * max_tokens // max(count_tokens(text), max_tokens)]
    return Excerpt(key, content.title, text, count_tokens(text))


def _excerpt(node: Node, content: Content, max_tokens: int) -> Excerpt | None:
    text = node.own_text(content)
    tokens = count_tokens(text)
    if tokens < MIN_TOKENS:
        return None
    if tokens > max_tokens:
        text = _sampled(text, max_tokens / tokens)
        tokens = count_tokens(text)
    return Excerpt(node.text_key(content), node.title, text, tokens + count_tokens(node.title))


def _sampled(text: str, share: float) -> str:
    length = int(len(text) * share / SAMPLES)
    starts = (sample * (len(text) - length) // (SAMPLES - 1) for sample in range(SAMPLES))
    return GAP.join(text[start : start + length] for start in starts)
