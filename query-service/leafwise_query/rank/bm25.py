"""The two halves of BM25: a term scores `rarity` times `saturation`."""

from math import log

# The customary values.
K1 = 1.2
B = 0.75


def rarity(holders: int, total: int) -> float:
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def saturation(count: float, relative_length: float = 1.0) -> float:
    return count * (K1 + 1) / (count + damping(relative_length))


def damping(relative_length: float) -> float:
    return K1 * (1 - B + B * relative_length)
