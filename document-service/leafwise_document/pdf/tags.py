"""The headings that a tagged PDF declares."""

import ctypes
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium

from leafwise_document.pdf import calls

_LEVELS = {f"H{level}": level for level in range(1, 7)}
# These hold most of a page's elements, and none of its headings.
_LEAVES = frozenset({"P", "Table", "TOC", "Figure", "Span", "Link"})


def heading_levels(page: Any) -> dict[int, int]:
    """By the id of each piece of marked content that is part of a heading. PDFium applies the role map."""
    tree = pdfium.FPDF_StructTree_GetForPage(page.raw) if pdfium.FPDFCatalog_IsTagged(page.pdf.raw) else None
    if not tree:
        return {}
    try:
        roots = range(pdfium.FPDF_StructTree_CountChildren(tree))
        return _levels([calls.address(pdfium.FPDF_StructTree_GetChildAtIndex(tree, root)) for root in roots])
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def _levels(roots: list[int]) -> dict[int, int]:
    levels: dict[int, int] = {}
    pending, seen = [(root, 0) for root in roots if root], set()
    while pending:
        element, level = pending.pop()
        if element in seen or (not level and (role := _role(element)) in _LEAVES):
            continue
        seen.add(element)
        level = level or _LEVELS.get(role, 0)
        places = range(calls.element_count_children(element))
        # A child that lies on another page is null.
        pending += [(child, level) for child in filter(None, map(calls.element_child, repeat(element), places))]
        if level:
            levels.update((calls.element_content_id(element, place), level) for place in places)
    levels.pop(-1, None)
    return levels


def _role(element: int) -> str:
    name = ctypes.create_string_buffer(32)
    calls.element_type(element, name, len(name))
    return name.raw.decode("utf-16-le", "replace").rstrip("\0")
