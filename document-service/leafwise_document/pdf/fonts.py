"""Whether a font is bold, italic or monospaced. No one source is reliable: its name, its descriptor, its program."""

import ctypes
import re
import struct
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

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
# PDFium estimates a weight from the width of the stems. Regular faces reach 500 and more; some files give nonsense.
BOLD_WEIGHT, PLAUSIBLE_WEIGHTS = 600, range(1, 1500)

# The layout of a TrueType or OpenType program, and the bits of the style in its `head` table.
_PROGRAM_MARKS = (b"\0\1\0\0", b"true", b"OTTO")
_DIRECTORY_START, _DIRECTORY_ENTRY, _STYLE_OFFSET = 12, struct.Struct(">4s4xI4x"), 44
_BOLD_BIT, _ITALIC_BIT = 1, 2


@dataclass(slots=True, frozen=True)
class Face:
    name: str
    bold: bool
    italic: bool
    monospace: bool


def face_at(text_page: Any, index: int) -> Face:
    buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    pdfium.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    name = _SUBSET_TAG.sub("", buffer.value.decode(errors="replace"))
    bold = bool(_BOLD.search(name) or flags.value & _FORCE_BOLD_FLAG)
    italic = bool(_ITALIC.search(name) or flags.value & _ITALIC_FLAG)
    if not bold and not _NOT_BOLD.search(name):
        weight = pdfium.FPDFText_GetFontWeight(text_page, index)
        if weight in PLAUSIBLE_WEIGHTS:
            bold = weight >= BOLD_WEIGHT
        else:
            style = _declared_style(_program(text_page, index))
            bold, italic = bool(style & _BOLD_BIT), italic or bool(style & _ITALIC_BIT)
    return Face(name, bold, italic, bool(_MONOSPACE.search(name)))


def _program(text_page: Any, index: int) -> memoryview:
    font, size = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(text_page, index)), ctypes.c_size_t()
    if pdfium.FPDFFont_GetIsEmbedded(font) != 1 or not pdfium.FPDFFont_GetFontData(font, None, 0, size):
        return memoryview(b"")
    program = bytearray(size.value)
    pdfium.FPDFFont_GetFontData(font, (ctypes.c_uint8 * size.value).from_buffer(program), size.value, size)
    return memoryview(program)


def _declared_style(program: memoryview) -> int:
    if program[:4] not in _PROGRAM_MARKS:
        return 0
    directory = program[_DIRECTORY_START:][: int.from_bytes(program[4:6]) * _DIRECTORY_ENTRY.size]
    tables = {} if len(directory) % _DIRECTORY_ENTRY.size else dict(_DIRECTORY_ENTRY.iter_unpack(directory))
    return int.from_bytes(program[tables[b"head"] + _STYLE_OFFSET :][:2]) if b"head" in tables else 0
