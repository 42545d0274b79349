"""Which reader a file needs, decided by its content and never by its name."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Protocol

from leafwise_core.content import Bookmark
from leafwise_core.errors import InvalidError, UnsupportedError
from leafwise_document.layout.sheets import Sheet

PDF = "application/pdf"

# A PDF's mark may follow other bytes, within this many.
_HEAD_BYTES = 1024


class Source(Protocol):
    """An open file whose pages can be read in any order, and so by several processes."""

    num_pages: int

    def sheet(self, number: int) -> Sheet: ...

    def bookmarks(self, sheets: Sequence[Sheet]) -> list[Bookmark]: ...

    def title(self) -> str: ...

    def unlock_to(self, path: Path) -> bool: ...

    def close(self) -> None: ...


def media_type_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise InvalidError("empty_file", "The file is empty. Check that it was saved or copied in full.")
    if b"%PDF-" not in head:
        raise UnsupportedError("unsupported_format", "The file is not a PDF. Convert it to PDF first.")
    return PDF


def open_source(path: Path, password: str | None = None) -> AbstractContextManager[Source]:
    media_type_of(path)
    # Imported here, so that only a process that reads loads PDFium.
    from leafwise_document.pdf.document import PdfSource

    return closing(PdfSource(path, password))
