"""A tree as the model sees it. One that is too large is folded, so every page stays within reach of some line."""

from collections import deque
from dataclasses import dataclass

from leafwise_core.tokens import count_tokens
from leafwise_core.tree import Node
from leafwise_query.library.volume import Volume
from leafwise_query.prompts import as_data

# A longer title is a paragraph that was taken for a heading.
MAX_TITLE_CHARS = 140
# Each end of a run shows this much of its title.
RUN_TITLE_CHARS = 40


@dataclass(frozen=True, slots=True)
class Outline:
    text: str
    shown: frozenset[str]
    """The nodes that have a line of their own."""
    runs: dict[str, list[Node]]
    """Top-level nodes that had to share a line, by that line's id."""


def outline_of(volume: Volume, summaries: dict[str, str], room: int) -> Outline:
    """Titles come before summaries, and upper levels before lower. Summaries are by node id."""
    top = volume.children.get(None, [])
    if (spent := _cost(volume, top, room)) > room:
        return _in_runs(top, room)
    lines = {node.id: line_of(node) for node in top}
    waiting = deque(top)
    while waiting:
        node = waiting.popleft()
        children = volume.children.get(node.id, [])
        if spent + (cost := _cost(volume, children, room - spent)) <= room:
            spent += cost
            lines |= {child.id: line_of(child) for child in children}
            waiting.extend(children)
        else:
            lines[node.id] += _fold_mark(volume, node)
    for node_id in lines:
        summary = f" | {as_data(summaries[node_id])}" if node_id in summaries else ""
        if summary and spent + (cost := count_tokens(summary)) <= room:
            spent += cost
            lines[node_id] += summary
    return Outline("\n".join(lines[node.id] for node in volume.tree.nodes if node.id in lines), frozenset(lines), {})


def line_of(node: Node) -> str:
    return f"{node.id} | {_title(node, MAX_TITLE_CHARS)} | {_pages(node.first_page, node.last_page)}"


def _cost(volume: Volume, nodes: list[Node], limit: int) -> int:
    """Of their lines, each folded. Counting stops once it passes the limit."""
    cost = 0
    for node in nodes:
        if (cost := cost + count_tokens(f"{line_of(node)}{_fold_mark(volume, node)}\n")) > limit:
            break
    return cost


def _fold_mark(volume: Volume, node: Node) -> str:
    return f" (+{len(volume.children[node.id])} inside)" if node.id in volume.children else ""


def _in_runs(nodes: list[Node], room: int) -> Outline:
    size = 2
    while True:
        runs = {
            f"{run[0].id}-{run[-1].id}": run for at in range(0, len(nodes), size) for run in [nodes[at : at + size]]
        }
        text = "\n".join(_run_line(run_id, run[0], run[-1]) for run_id, run in runs.items())
        if (cost := count_tokens(text)) <= room or len(runs) <= 1:
            return Outline(text, frozenset(), runs)
        size = max(size + 1, size * cost // max(room, 1))


def _run_line(run_id: str, first: Node, last: Node) -> str:
    titles = f"{_title(first, RUN_TITLE_CHARS)} … {_title(last, RUN_TITLE_CHARS)}"
    return f"{run_id} | {titles} | {_pages(first.first_page, last.last_page)}"


def _title(node: Node, limit: int) -> str:
    title = as_data(node.title).replace("|", "/")
    return title if len(title) <= limit else f"{title[:limit]}…"


def _pages(first: int, last: int) -> str:
    return f"p{first}" if first == last else f"p{first}-{last}"
