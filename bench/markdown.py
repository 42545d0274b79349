"""The outline of 1 MB of Markdown against its parser's own pass, and the lookup of a node in small and large trees.

.venv/bin/python bench/markdown.py
"""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial

import pyromark

from leafwise import Index

CHARACTERS = 1_000_000
HEADINGS = 750
ROUNDS = 200
LOOKUPS = 20_000
LEVELS = (1, 2, 3, 3, 2, 3, 3, 4, 2, 3)
WORDS = (
    "the of and to in a is that for with as on by at from river harbour winter garden bridge station engine market "
    "signal timber valley copper letter window measured carried between northern against several ordinary distance"
)


def prose(chance: random.Random, characters: int, marked_up: bool) -> str:
    words = chance.choices(WORDS.split(), k=characters)
    if marked_up:
        for at in range(0, len(words), 40):
            words[at] = chance.choice(("**{}**", "*{}*", "`{}`", "[{}](page.md)")).format(words[at])
    return " ".join(words)[:characters].rpartition(" ")[0] + "."


def document(headings: int, characters: int, marked_up: bool = False) -> str:
    """Each section has three paragraphs. If it is marked up, one word in 40 is, and each ends in a list or in code."""
    chance = random.Random(7)
    parts = []
    for number in range(headings):
        parts.append(f"{'#' * LEVELS[number % len(LEVELS)]} {prose(chance, 30, False)[:-1].title()}")
        parts += [prose(chance, characters // headings // 3 - 8, marked_up) for _ in range(3)]
        if marked_up:
            parts.append("- one item\n- another\n- the last" if number % 2 else "```sh\n# no heading\nmake\n```")
    return "\n\n".join(parts)


def milliseconds(*jobs: Callable[[], object]) -> list[list[float]]:
    """The jobs take turns, so that other load on the machine falls on all alike. CPU time, less the first round."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS + 1):
        for job, taken in zip(jobs, times, strict=True):
            started = time.process_time()
            job()
            taken.append(1000 * (time.process_time() - started))
    return [taken[1:] for taken in times]


def time_outline(name: str, text: str) -> None:
    assert len(Index.from_markdown(text).outline().splitlines()) == HEADINGS
    parser, ours = milliseconds(lambda: list(pyromark.events(text)), lambda: Index.from_markdown(text).outline())
    print(f"{name}: {len(text) / 1e6:.2f} MB, {HEADINGS} headings")
    for label, times in (("the parser's pass", parser), ("the outline", ours)):
        slowest = statistics.quantiles(times, n=100)[98]
        print(f"  {label}: median {statistics.median(times):.1f} ms, 99th percentile {slowest:.1f} ms")
    print(f"  ratio of medians: {statistics.median(ours) / statistics.median(parser):.2f}")


def time_lookup(nodes: int) -> None:
    index = Index.from_markdown(document(nodes, 300 * nodes))
    ids = [line.split()[0].strip("[]") for line in index.outline().splitlines()]
    times = []
    for lookup in [partial(index.get_node, node_id) for node_id in random.Random(7).choices(ids, k=LOOKUPS)]:
        started = time.perf_counter()
        lookup()
        times.append(time.perf_counter() - started)
    print(f"a lookup among {len(ids):,} nodes: median {1e6 * statistics.median(times):.1f} µs")


if __name__ == "__main__":
    time_outline("prose", document(HEADINGS, CHARACTERS))
    time_outline("marked up", document(HEADINGS, CHARACTERS, marked_up=True))
    time_lookup(30)
    time_lookup(30_000)
