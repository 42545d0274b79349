"""A file to its content."""

from itertools import groupby
from pathlib import Path

from leafwise_core.content import Content, Page
from leafwise_core.errors import InvalidError
from leafwise_document.formats import Source, has_pages, media_type_of, open_source, read_pageless
from leafwise_document.layout.sheets import Sheet, bind

MAX_RANGES_NAMED = 12


def read(path: Path, password: str | None = None) -> Content:
    """In this process, on one core. Not for two threads at once."""
    media_type = media_type_of(path, path.name)
    if not has_pages(media_type):
        return read_pageless(path, media_type)
    with open_source(path, password) as source:
        return assemble(source, [source.sheet(number) for number in range(1, source.num_pages + 1)])


def assemble(source: Source, sheets: list[Sheet]) -> Content:
    pages, blocks, jumps = bind(sheets)
    if not blocks:
        raise InvalidError("no_text", "No page has text that can be read. If this is a scan, run OCR on it first.")
    return Content(pages, blocks, source.bookmarks(sheets), source.title(), _warnings(pages), jumps)


def _warnings(pages: list[Page]) -> list[str]:
    numbers = [page.number for page in pages if not page.has_text]
    if not numbers:
        return []
    subject = f"Page {numbers[0]} has" if len(numbers) == 1 else f"Pages {_ranges(numbers)} have"
    return [f"{subject} no readable text (blank, scanned or in an undecodable font) and cannot be searched."]


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MAX_RANGES_NAMED])
    others = sum(map(len, runs[MAX_RANGES_NAMED:]))
    return f"{named} and {others} more" if others else named
