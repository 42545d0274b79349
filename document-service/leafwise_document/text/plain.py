"""Plain text to blocks: its lines are put back into paragraphs, and its headings are told by their shape."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from textwrap import dedent

from leafwise_core.content import CELL_BREAK, Block
from leafwise_document.text.limits import MAX_BLOCKS, check_blocks, too_large
from leafwise_document.text.prose import MARKER, clean, code
from leafwise_document.text.titles import Passage, is_numbered_title, with_headings

USUAL_WIDTH = 60
MAX_WRAP_WIDTH = 140
"""Text with longer lines was not wrapped: each line is a paragraph."""
SHORT_LINE_SHARE = 0.7
"""Of the width. A shorter line was ended by its writer."""
MIN_RUNNING_PAGES = 2
MAX_LINES = 4 * MAX_BLOCKS

_RULE = re.compile(r"\s*([=\-~^*#+_─═])\1{2,}\s*")
_ITEM = re.compile(rf"\s*(?:{MARKER}|[-*+]|o(?=  ))\s+\S")
_COLUMNS = re.compile(r"[^\s.:?!)] {3,}\S|\S\t|[|+]--|\| | \||[{}]$|(?:\. ?){5}")
_SENTENCE_END = re.compile(r"(?:[.:;!?。：]|[;,] (?:and|or))[\"”’)」]?$")


def plain_blocks(text: str) -> list[Block]:
    if text.count("\n") > MAX_LINES:
        raise too_large(f"{MAX_LINES:,} lines")
    lines = _unpaged(text)
    lengths = sorted(len(line) for line in lines if line)
    width = max(lengths[len(lengths) * 9 // 10] if lengths else 0, USUAL_WIDTH)
    passages: list[Passage] = []
    for filled, run in groupby(lines, key=bool):
        if filled:
            passages += _passages(list(run), width)
            check_blocks(len(passages))
    return with_headings(passages)


def _unpaged(text: str) -> list[str]:
    """The lines, without the headers and footers around form feeds. A sentence runs on over the page's end."""
    pages = ["\n".join(line.rstrip() for line in page.split("\n")).strip("\n").split("\n") for page in text.split("\f")]
    edges = Counter(shape for page in pages for shape in {_shape(page[0]), _shape(page[-1])})
    needed = max(MIN_RUNNING_PAGES, len(pages) / 2)
    lines: list[str] = []
    for page in pages:
        for edge in (-1, 0):
            if page and edges[_shape(page[edge])] >= needed and not is_numbered_title(page[edge].strip()):
                del page[edge]
        body = "\n".join(page).strip("\n").split("\n")
        runs_on = lines and not _SENTENCE_END.search(lines[-1]) and body[0].lstrip()[:1].islower()
        lines += body if runs_on else ["", *body]
    return lines


def _shape(line: str) -> str:
    return re.sub(r"[\d\s]+", " ", line)


def _passages(lines: list[str], width: int) -> Iterator[Passage]:
    """Of lines with no blank one between them."""
    start = 0
    for at, line in enumerate(lines):
        if rule := _RULE.fullmatch(line):
            above = lines[at - 1] if at > start else ""
            overlined = at > 1 and lines[at - 2] == line
            title = above.strip()
            fits = len(title) / 2 <= len(line.strip()) or len(title) < SHORT_LINE_SHARE * width
            underlines = title and fits and not _COLUMNS.search(title)
            underlines = underlines and (at - start == 1 or abs(len(above) - len(line)) <= 2)
            yield from _body(lines[start : at - 1 if underlines else at], width)
            if underlines:
                yield Passage(Block(clean(title), []), underline=rule[1] * (1 + overlined))
            start = at + 1
    yield from _body(lines[start:], width)


def _body(lines: list[str], width: int) -> Iterator[Passage]:
    if len(lines) > 1 and len({line.count("\t") for line in lines}) == 1 and all(map(_is_row, lines)):
        rows = (CELL_BREAK.join(map(clean, line.split("\t"))) for line in lines)
        yield Passage(Block("\n".join(rows), [], "table"))
    elif len(lines) > 1 and 2 * sum(map(_is_aligned, lines)) > len(lines):
        yield from (Passage(block, _indent(lines[0])) for block in code(dedent("\n".join(lines))))
    elif lines:
        starts = [0, *(at for at in range(1, len(lines)) if _begins(lines, at, width)), len(lines)]
        for start, end in pairwise(starts):
            text = clean(re.sub(r"(?<=[a-z]-)\n\s*(?=[a-z])", "", "\n".join(lines[start:end])))
            block = Block(text, [], "list_item" if _ITEM.match(lines[start]) else "paragraph")
            yield Passage(block, _indent(lines[start]), end - start, alone=len(starts) == 2)


def _is_row(line: str) -> bool:
    return "\t" in line.strip() and not _ITEM.match(line)


def _is_aligned(line: str) -> bool:
    item = _ITEM.match(line)
    return bool(_COLUMNS.search(line, item.end() - 1 if item else 0))


def _begins(lines: list[str], at: int, width: int) -> bool:
    before, line = lines[at - 1], lines[at]
    if width > MAX_WRAP_WIDTH or len(before) > MAX_WRAP_WIDTH:
        return True
    short, closed = len(before) < SHORT_LINE_SHARE * width, bool(_SENTENCE_END.search(before[-8:]))
    if _ITEM.match(line):
        return short or closed or (bool(_ITEM.match(lines[0])) and _indent(line) == _indent(lines[0]) < _indent(before))
    if line.lstrip()[0].islower():
        return False
    return (closed and is_numbered_title(line.strip())) or (short and (closed or is_numbered_title(before.strip())))


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())
