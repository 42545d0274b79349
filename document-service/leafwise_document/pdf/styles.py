"""The style and direction of a page's characters."""

import ctypes
import math
import re
from typing import Any

import pypdfium2.raw as pdfium

from leafwise_core.content import Style
from leafwise_document.pdf import calls

# TeX's fonts say it by letters, as in CMBX12, CMTI10 and SFTT1000.
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|-medi(?!um))|[-,]Bd|\.BI?(?:\+|$)|^(?:CM|SF|EC)(?:SS)?(?:BX|SX|B\d)|-W[6-9]"
)
_NOT_BOLD = re.compile(r"(?i)regu|roman|light|book|normal")
_ITALIC = re.compile(r"(?i:ital|obli|slant)|It$|\.B?I(?:\+|$)|^(?:CM|SF|EC)(?:BX)?(?:TI|SL)")
_MONOSPACE = re.compile(r"(?i:courier|mono(?!type)|consol|menlo|typewriter|NimbusMon)|^(?:CM|SF|EC)(?:SL|I)?TT")
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")

# The flags of a font descriptor.
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# PDFium estimates a weight from the width of the stems, and regular faces reach 500 and more.
BOLD_WEIGHT = 600
# The sine of the angle from which slanted text is taken for italic, and tilted text for a watermark.
SLANT = 0.15
MIN_SIZE = 1.0

TILTED = -1


class Styles:
    """Looks each text object up once. Addresses are only good while the page is open, so each page has its own."""

    def __init__(self, text_page: Any) -> None:
        self._text_page = text_page
        self._address = calls.address(text_page)
        self._by_object: dict[int | None, Style] = {None: Style(size=MIN_SIZE)}
        self._by_traits: dict[tuple[object, ...], Style] = {}
        self._matrix = (ctypes.c_float * 6)()
        self._color = (ctypes.c_uint * 4)()
        self._channels = [ctypes.addressof(self._color) + 4 * channel for channel in range(4)]

    def at(self, index: int) -> Style:
        text_object = calls.char_object(self._address, index)
        style = self._by_object.get(text_object)
        if style is None:
            style = self._by_object[text_object] = self._look_up(text_object, index)
        return style

    def turns(self, index: int) -> int:
        """Quarter turns clockwise from upright to how the character lies in the file, or `TILTED`."""
        calls.char_matrix(self._address, index, self._matrix)
        across, up = self._matrix[0], self._matrix[1]
        if calls.char_size(self._address, index) < 0:
            across, up = -across, -up
        if min(abs(across), abs(up)) > SLANT * math.hypot(across, up):
            return TILTED
        return round(math.atan2(-up, across) / (math.pi / 2)) % 4

    def _look_up(self, text_object: int, index: int) -> Style:
        calls.char_matrix(self._address, index, self._matrix)
        calls.object_color(text_object, *self._channels)
        size, mode = calls.char_size(self._address, index), calls.object_render_mode(text_object)
        traits = (calls.object_font(text_object), size, mode, *self._matrix[:4], *self._color[:3])
        style = self._by_traits.get(traits)
        if style is None:
            style = self._by_traits[traits] = self._style(index, size, mode)
        return style

    def _style(self, index: int, nominal_size: float, mode: int) -> Style:
        name, flags = self._font(index)
        a, b, c, d = self._matrix[:4]
        across, up = math.hypot(a, b) or 1.0, math.hypot(c, d) or 1.0
        heavy = pdfium.FPDFText_GetFontWeight(self._text_page, index) >= BOLD_WEIGHT and not _NOT_BOLD.search(name)
        outlined = mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
        red, green, blue = self._color[:3]
        return Style(
            size=max(MIN_SIZE, round(abs(nominal_size * (a * d - b * c)) / across, 1)),
            bold=bool(_BOLD.search(name) or flags & _FORCE_BOLD_FLAG or heavy or outlined),
            italic=bool(_ITALIC.search(name) or flags & _ITALIC_FLAG or abs(a * c + b * d) > SLANT * across * up),
            font=name,
            color=red << 16 | green << 8 | blue,
            monospace=bool(_MONOSPACE.search(name)),
        )

    def _font(self, index: int) -> tuple[str, int]:
        name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
        pdfium.FPDFText_GetFontInfo(self._text_page, index, name, len(name), flags)
        return _SUBSET_TAG.sub("", name.value.decode(errors="replace")), flags.value
