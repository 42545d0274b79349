"""Replies as plain text that fits an agent's context."""

from collections.abc import Iterator, Sequence

from leafwise_core.errors import InvalidError, NotFoundError
from leafwise_core.schemas.trees import NodeView
from leafwise_core.tokens import count_tokens

MAX_TOKENS = 4000
# For the line that says how to get more.
_FOOTER_TOKENS = 60
# A longer line is cut into several, each of which fits in any script.
_LINE_CHARACTERS = 900


def part_of(lines: Sequence[str], part: int) -> str:
    """Nothing is lost between one part and the next."""
    parts: list[list[str]] = [[]]
    held = 0
    for piece in (
        f"{line}\n"[at : at + _LINE_CHARACTERS] for line in lines for at in range(0, len(line) + 1, _LINE_CHARACTERS)
    ):
        size = count_tokens(piece)
        if held + size > MAX_TOKENS - _FOOTER_TOKENS:
            parts.append([])
            held = 0
        parts[-1].append(piece)
        held += size
    if not 1 <= part <= len(parts):
        raise InvalidError("no_such_part", f"There are parts 1 to {len(parts)}.")
    more = f"\n[Part {part} of {len(parts)}. For more, call again with part={part + 1}.]" if part < len(parts) else ""
    return "".join(parts[part - 1]) + more


def outline_lines(roots: list[NodeView], branch: str | None) -> list[str]:
    """As many whole levels as fit, and at least one."""
    nodes = roots if not branch else [_find(roots, branch)]
    depth = 2 if branch else 1
    lines = list(_lines(nodes, depth))
    while (deeper := list(_lines(nodes, depth := depth + 1))) != lines:
        if count_tokens("\n".join(deeper)) + len(deeper) > MAX_TOKENS - 2 * _FOOTER_TOKENS:
            return [*lines, "[For what is inside a section, call again with its id as branch.]"]
        lines = deeper
    return lines


def section_lines(node: NodeView) -> Iterator[str]:
    yield f"[{node.id} | {_pages(node)}]"
    yield from (node.text or "").splitlines()
    if links := [f"{link.text} -> {link.target}" for link in node.links if link.target]:
        yield f"[Links: {'; '.join(links)}]"
    for child in node.nodes:
        yield from section_lines(child)


def _lines(nodes: list[NodeView], depth: int) -> Iterator[str]:
    for node in nodes:
        folded = f" (+{len(node.nodes)} inside)" if node.nodes and depth == 1 else ""
        yield " | ".join(filter(None, [node.id, node.title, _pages(node) + folded, node.summary]))
        if depth > 1:
            yield from _lines(node.nodes, depth - 1)


def _find(nodes: list[NodeView], wanted: str) -> NodeView:
    for node in nodes:
        if f"{wanted}.".startswith(f"{node.id}."):
            return node if node.id == wanted else _find(node.nodes, wanted)
    raise NotFoundError("node_not_found", "The document has no such section. Use an id from its outline.")


def _pages(node: NodeView) -> str:
    return f"p{node.start_index}" + (f"-{node.end_index}" if node.end_index > node.start_index else "")
