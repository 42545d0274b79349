"""Bytes to text, whatever they were saved in."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

SAMPLE_BYTES = 65_536
MAX_CONTROL_SHARE = 0.02
"""Compressed and random bytes are one tenth control codes; text has next to none."""
MIN_WIDE_CONTROL_SHARE = 0.005
MAX_DAMAGED_SHARE = 0.2
"""Of the characters beyond ASCII. Other encodings, read as UTF-8, come out mostly damaged."""
MIN_KANA_SHARE = 0.2
"""Of the characters beyond ASCII. Western text can be valid Shift-JIS by chance, but never spells kana."""
MAX_WESTERN_RUN_SHARE = 0.3
"""Western accents stand alone or in pairs. Other scripts fill whole words with bytes beyond ASCII."""

# UTF-32's marks begin with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What browsers take these labels to mean.
_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}
_NAMES = {"cp932": "Shift-JIS", "euc_jp": "EUC-JP"}
_CONTROL = re.compile(r"[\x00-\x07\x0e-\x19\x1c-\x1f\x7f]")
_BACKSPACED = re.compile(r"[^\n]\x08|\x1b\[[\d;]*m")
_INVISIBLE = dict.fromkeys([*range(9), *range(14, 32), 0x7F, 0xFEFF])
_KANA = re.compile("[ぁ-ヿ]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]{3,}")
_ASCII = bytes(range(128))


class Decoded(NamedTuple):
    text: str
    warnings: list[str]


def decode(data: bytes, declared: str = "") -> Decoded:
    """The text has "\\n" for every line break, and no control codes but that, tabs and form feeds."""
    encoding, is_guess = _encoding_of(data, declared)
    warnings = []
    if is_guess:
        name = _NAMES.get(encoding) or encoding.upper().replace("CP125", "Windows-125").replace("_", "-")
        warnings.append(f"The file's encoding was guessed to be {name}. If letters look wrong, save it as UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(encoding, "replace")
        warnings.append("Some characters could not be read, and show as �. Save the file as UTF-8.")
    return Decoded(_tidied(text), warnings)


def opening(data: bytes) -> str | None:
    """The start of the text, with its ASCII right at least. None if the bytes are not text."""
    head = data[:SAMPLE_BYTES]
    text = head.decode(_marked(head) or _utf16(head) or "utf-8", "replace").rstrip("\0")
    return _tidied(text) if text and len(_CONTROL.findall(text)) <= MAX_CONTROL_SHARE * len(text) else None


def _tidied(text: str) -> str:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\b" in text or "\x1b" in text:
        text = _BACKSPACED.sub("", text)
    return text.translate(_INVISIBLE) if any(chr(code) in text for code in _INVISIBLE) else text


def _encoding_of(data: bytes, declared: str) -> tuple[str, bool]:
    """And whether it is a guess. Valid UTF-8 outweighs a declaration, which editors leave behind when they convert."""
    if wide := _marked(data) or _utf16(data[:SAMPLE_BYTES]):
        return wide, False
    if data.isascii():
        return "iso2022_jp" if b"\x1b$B" in data else "utf-8", False
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    if not damaged:
        return "utf-8", False
    if known := _legacy(declared):
        return known, False
    if damaged <= MAX_DAMAGED_SHARE * _beyond_ascii(text):
        return "utf-8", False
    return _guess(data), True


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _utf16(head: bytes) -> str | None:
    """Without a mark it shows by its spaces and line breaks, each of which is half a zero."""
    if b"\0" not in head:
        return None
    # Read as UTF-16, other text with a stray zero in it would pass for ideographs.
    if len(_CONTROL.findall(head.decode("latin-1"))) < MIN_WIDE_CONTROL_SHARE * len(head):
        return None
    readings = {encoding: head.decode(encoding, "replace") for encoding in ("utf-16-le", "utf-16-be")}
    encoding = max(readings, key=lambda each: _likeness(readings[each]))
    return encoding if _unprintable(readings[encoding]) <= MAX_CONTROL_SHARE * len(readings[encoding]) else None


def _likeness(text: str) -> int:
    return len(text) - _beyond_ascii(text) + len(_KANA.findall(text)) - _unprintable(text)


def _unprintable(text: str) -> int:
    return text.count("\ufffd") + sum(not character.isprintable() for character in "".join(text.split()))


def _legacy(label: str) -> str | None:
    """A label that could be read as ASCII cannot be right if it names an encoding that is not built on ASCII."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(label.removeprefix("x-").replace("windows-31j", "cp932")).name
        if not name.startswith(("utf", "idna")) and "escape" not in name and b"<a b>".decode(name) == "<a b>":
            return _SUPERSETS.get(name, name)
    return None


def _guess(data: bytes) -> str:
    for encoding in ("cp932", "euc_jp"):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if len(_KANA.findall(text)) >= MIN_KANA_SHARE * _beyond_ascii(text):
                return encoding
    if sum(map(len, _HIGH_RUN.findall(data))) <= MAX_WESTERN_RUN_SHARE * len(data.translate(None, _ASCII)):
        return "cp1252"
    # Imported here: it is slow to load and seldom needed.
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else "cp1252"


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
