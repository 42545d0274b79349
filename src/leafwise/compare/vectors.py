"""An exact search by cosine similarity, so that the baseline loses nothing to an approximate index."""

import math
from array import array
from collections.abc import Sequence

from leafwise.compare.chunks import Chunk
from leafwise.compare.embedder import Vector


class VectorIndex:
    def __init__(self) -> None:
        self._rows: list[tuple[Chunk, Vector]] = []

    def add(self, chunks: Sequence[Chunk], vectors: Sequence[Vector]) -> None:
        self._rows += zip(chunks, map(_unit, vectors), strict=True)

    def nearest(self, query: Vector, file: str | None) -> list[Chunk]:
        """Every chunk, best first. Between unit vectors, distance gives the same order as the cosine."""
        point = tuple(_unit(query))
        rows = [row for row in self._rows if file in (None, row[0].file)]
        return [chunk for chunk, _ in sorted(rows, key=lambda row: math.dist(point, row[1]))]


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector) or 1
    return array("f", [part / length for part in vector])
