"""From the file's coordinates to those of the upright page."""

Box = tuple[float, float, float, float]


def upright(boxes: list[float], crop: Box, turns: int) -> list[list[float]]:
    """The lefts, tops, rights and bottoms, from the corner of the crop box that is top left to a reader."""
    return [upright_side(boxes, crop, turns, side) for side in range(4)]


def upright_side(boxes: list[float], crop: Box, turns: int, side: int) -> list[float]:
    """`side` counts clockwise from the left."""
    left, bottom, right, top = crop
    axis, values = (side % 2 + turns) % 4, boxes[(side + turns) % 4 :: 4]
    origin = (left, top, right, bottom)[axis]
    if axis in (1, 2):
        return [origin - value for value in values]
    return [value - origin for value in values] if origin else values
