"""Sizes that were measured on a scan waver from line to line. Headings are found by size, so they must not."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from leafwise_core.content import Block, Style

SCANNED = "scan"
"""Stands for the font of text that OCR read."""

# Measures of one size differ by this share; a heading is set a sixth larger than its text, or more.
WAVER = 0.09
# With fewer characters than this, the commonest size may not be the body's.
MIN_BODY = 500


def steady(measures: Iterable[tuple[float, int]]) -> dict[float, float]:
    """From sizes, each with its number of characters, to the commonest size that each could be."""
    weights = _weights(measures)
    found: dict[float, float] = {}
    while weights:
        peak = max(weights, key=lambda size: sum(weights[near] for near in _near(size, weights, WAVER / 3)))
        for size in _near(peak, weights, WAVER):
            found[size] = peak
            del weights[size]
    return found


def steady_scans(blocks: list[Block]) -> None:
    """Across pages. Scans among pages of text are often shrunk or enlarged, so their body is given the text's size."""
    scanned = [block for block in blocks if block.style.font == SCANNED]
    if not scanned:
        return
    sizes = steady((block.style.size, len(block.text)) for block in scanned)
    own = _body((sizes[block.style.size], len(block.text)) for block in scanned)
    printed = _body((block.style.size, len(block.text)) for block in blocks if block.style.font != SCANNED)
    scale = printed / own if own and printed else 1.0

    def resized(style: Style) -> Style:
        return replace(style, size=round(sizes.get(style.size, style.size) * scale, 1))

    for block in scanned:
        block.style, block.lead_style = resized(block.style), block.lead_style and resized(block.lead_style)


def _weights(measures: Iterable[tuple[float, int]]) -> Counter[float]:
    weights: Counter[float] = Counter()
    for size, characters in measures:
        weights[size] += characters
    return weights


def _near(size: float, sizes: Iterable[float], share: float) -> list[float]:
    return [other for other in sizes if abs(other - size) <= share * size]


def _body(measures: Iterable[tuple[float, int]]) -> float | None:
    return next((size for size, weight in _weights(measures).most_common(1) if weight >= MIN_BODY), None)
