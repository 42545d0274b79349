"""Which rows of a region are tables."""

from itertools import pairwise

from leafwise_document.layout.marks import BARE_MARKER, FIGURE, YEAR, ends_sentence, is_contents_entry
from leafwise_document.layout.runs import Row, same_size

# In ems. Justified prose has gaps too, but narrower ones.
WIDE_GAP = 1.8
# In ems. After more blank space than this, a table has ended.
MAX_ROW_GAP = 2.6
# Lines without cells that may stand between two rows: labels of sections, and wrapped cells.
MAX_PLAIN_ROWS = 4
# In ems. A line that starts this far right of a table's labels is a wrapped cell, or a heading over columns.
INSET = 3.0


def find_tables(rows: list[Row]) -> list[range]:
    groups: list[list[int]] = []
    for place, row in enumerate(rows):
        if not _has_cells(row):
            continue
        if groups and _continues(rows, groups[-1], place):
            groups[-1].append(place)
        else:
            groups.append([place])
    tables: list[range] = []
    for group in groups:
        if len(group) > 1 or (len(rows[group[0]].cells) > 2 and has_figures(rows[group[0]])):
            floor = tables[-1].stop if tables else 0
            tables.append(_with_overhang(rows, max(group[0], floor), group[-1] + 1, floor))
    return tables


def has_figures(row: Row) -> bool:
    """Years do not count: they head columns."""
    return any(FIGURE.fullmatch(cell.text) and not YEAR.fullmatch(cell.text) for cell in row.cells[1:])


def _has_cells(row: Row) -> bool:
    cells = row.cells
    if len(cells) == 1 or (len(cells) == 2 and is_contents_entry(row.whole.text)):
        return False
    if FIGURE.fullmatch(cells[-1].text):
        return not is_contents_entry(row.whole.text) or len(cells) > 3
    if BARE_MARKER.fullmatch(cells[0].text):
        cells = cells[1:]
    wide = WIDE_GAP * row.whole.style.size
    return any(max(other.left - one.right, one.left - other.right) > wide for one, other in pairwise(cells))


def _continues(rows: list[Row], group: list[int], place: int) -> bool:
    stretch = rows[group[-1] : place + 1]
    if any(_gap(one, other) > MAX_ROW_GAP for one, other in pairwise(stretch)):
        return False
    above, *between, below = stretch
    if not between:
        return True
    left = min(rows[group[0]].whole.left, above.whole.left, below.whole.left)
    labels = [row for row in between if row.whole.left < left + INSET * row.whole.style.size]
    if len(labels) > MAX_PLAIN_ROWS:
        return False
    if labels and has_figures(above) and not has_figures(below) and _heads_columns(below):
        return False
    return all(_is_label(row, above, below) for row in labels)


def _heads_columns(row: Row) -> bool:
    return row.cells[-1].style.bold or bool(YEAR.search(row.cells[-1].text))


def _is_label(row: Row, above: Row, below: Row) -> bool:
    """It keeps clear of the last column, and is no larger than the rows around it."""
    line = row.whole
    if all(
        line.style.size > near.style.size and not same_size(line.style, near.style)
        for near in (above.whole, below.whole)
    ):
        return False
    if len(row.cells) > 1 and BARE_MARKER.fullmatch(row.cells[0].text) and line.style.bold and not has_figures(below):
        return False
    return line.right < max(above.cells[-1].left, below.cells[-1].left) or len(row.cells) > 2


def _with_overhang(rows: list[Row], start: int, stop: int, floor: int) -> range:
    """Takes in the headings above the columns and the wrapped end of the last row, but no title."""
    left = min(row.whole.left for row in rows[start:stop])
    right = max(row.whole.right for row in rows[start:stop])
    while start > floor and _gap(rows[start - 1], rows[start]) < 1 and _over_columns(rows[start - 1], left, right):
        start -= 1
    last_cell = rows[stop - 1].cells[1]
    while stop < len(rows) and not _has_cells(rows[stop]) and _gap(rows[stop - 1], rows[stop]) < 0.5:
        if rows[stop].whole.left < last_cell.left - last_cell.style.size:
            break
        stop += 1
    return range(start, stop)


def _over_columns(row: Row, left: float, right: float) -> bool:
    line = row.whole
    if len(row.cells) > 2:
        return not ends_sentence(line.text)
    off_centre = (line.left - left) - (right - line.right)
    return line.left > left + INSET * line.style.size and off_centre > 2 * INSET * line.style.size


def _gap(above: Row, below: Row) -> float:
    return (below.whole.top - above.whole.bottom) / above.whole.style.size
