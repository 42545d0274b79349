"""Tables of data, told from tables that only lay a page out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from leafwise_core.content import CELL_BREAK, Block
from leafwise_document.text.html.furniture import HEADINGS
from leafwise_document.text.limits import MAX_SPANNED_CHARACTERS, too_large

MAX_CELL_CHARACTERS = 1500
"""In a table with no header cells, a longer cell is a column of the page."""
MAX_COLUMN_SPAN = 100

Row = list[LexborNode]


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def is_layout(table: LexborNode, rows: list[Row]) -> bool:
    cells = [cell for row in rows for cell in row]
    if table.attributes.get("role") in ("presentation", "none") or len(rows) < 2 or max(map(len, rows)) < 2:
        return True
    # One column of text, with an icon beside it.
    if rows[0][0].css_first("img") and _span(rows[0][0], "rowspan", len(rows)) == len(rows):
        return True
    if any(cell.css_first("table") for cell in cells):
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    return bool(table.css_first(f"{HEADINGS}, pre")) or any(len(cell.text()) > MAX_CELL_CHARACTERS for cell in cells)


@dataclass(slots=True)
class Grids:
    """Writes out the tables of one page."""

    text_of: Callable[[LexborNode], str]
    spanned: int = 0

    def block(self, rows: list[Row]) -> Block:
        """A merged cell is repeated down its rows, and a header's across its columns, so each row reads alone."""
        headers = next((at for at, row in enumerate(rows) if not _is_header(row)), 1)
        carried: dict[int, tuple[str, int]] = {}
        lines = []
        for at, row in enumerate(rows):
            texts = {column: text for column, (text, _) in carried.items()}
            column = 0
            for cell in row:
                text, last = self.text_of(cell), at + _span(cell, "rowspan", len(rows) - at) - 1
                for part in range(_span(cell, "colspan", MAX_COLUMN_SPAN)):
                    while column in texts:
                        column += 1
                    texts[column] = text if not part or (at < headers and len(row) > 1) else ""
                    carried[column] = texts[column], last
                    self._spend((len(texts[column]) + 1) * (last - at + bool(part)))
            carried = {column: held for column, held in carried.items() if held[1] > at}
            lines.append(CELL_BREAK.join(texts.get(column, "") for column in range(max(texts) + 1)))
        return Block("\n".join(_filled(lines)), [], "table", header_rows=len(_filled(lines[:headers])))

    def _spend(self, characters: int) -> None:
        self.spanned += characters
        if self.spanned > MAX_SPANNED_CHARACTERS:
            raise too_large(f"{MAX_SPANNED_CHARACTERS:,} characters in merged table cells")


def _filled(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line.strip()]


def _is_header(row: Row) -> bool:
    group = row[0].parent and row[0].parent.parent
    return bool(group and group.tag == "thead") or all(cell.tag == "th" or not cell.text(strip=True) for cell in row)


def _span(cell: LexborNode, name: str, most: int) -> int:
    value = (cell.attributes.get(name) or "").strip()[:6]
    return min(max(int(value), 1), most) if value.isdecimal() else 1
