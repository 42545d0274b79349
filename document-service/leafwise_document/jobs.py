"""What the worker processes run. Anything large passes between them as a file."""

from pathlib import Path

import msgspec

from leafwise_document.formats import open_source, read_pageless
from leafwise_document.layout.sheets import Sheet
from leafwise_document.reading import assemble


def unlock(path: Path, password: str | None, copy: Path) -> Path:
    """The file to keep: `path`, or an unlocked `copy` of it."""
    with open_source(path, password) as source:
        return copy if source.unlock_to(copy) else path


def read_whole(path: Path, media_type: str) -> bytes:
    """The encoded content of a file that has no pages."""
    return read_pageless(path, media_type).encode()


def count_pages(path: Path) -> int:
    with open_source(path) as source:
        return source.num_pages


def read_part(path: Path, numbers: range, part: Path) -> None:
    with open_source(path) as source:
        part.write_bytes(msgspec.msgpack.encode([source.sheet(number) for number in numbers]))


def assemble_parts(path: Path, parts: list[Path]) -> bytes:
    """The encoded content."""
    sheets = [sheet for part in parts for sheet in msgspec.msgpack.decode(part.read_bytes(), type=list[Sheet])]
    with open_source(path) as source:
        return assemble(source, sheets).encode()
