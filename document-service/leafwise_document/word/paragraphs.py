"""A paragraph's pieces of text to a block."""

import re
from collections import Counter
from itertools import takewhile

from leafwise_core.content import Block, BlockKind, Style
from leafwise_document.word.numbering import BULLET
from leafwise_document.word.styles import Role

MAX_HEADING_CHARACTERS = 200
MAX_CAPTION_WORDS = 8
"""More words than this that end in a full stop are a sentence, whatever their style."""

Pieces = list[tuple[str, Style]]

_WORD = re.compile(r"[^\W\d_]{2}")
_TYPED_NUMBER = re.compile(r"\s*\(?(?:\d[\d.]*|[a-zA-Z]|[ivx]+)?[.)]?\s*[“\"]?")


def block_of(pieces: Pieces, label: str, role: Role) -> Block | None:
    written = "".join(text for text, _ in pieces)
    words = " ".join(written.split())
    if not words and label in ("", BULLET):
        return None
    style = _main_style(pieces)
    if not label and not role.level and all(look.monospace for text, look in pieces if text.strip()):
        return Block(written.rstrip(), [], "code", style)
    prefix = f"{label} " if label else ""
    block = Block(f"{prefix}{words}".rstrip(), [], _kind(words, label, role), style)
    lead, lead_style = _lead(pieces)
    if lead_style and len(lead) < len(words.rstrip(".:")) and _stands_out(lead_style, style):
        block.lead, block.lead_style = len(prefix) + len(lead), lead_style
    # Contracts set whole clauses in heading styles. Such a paragraph opens a section, and is still prose.
    if block.kind == "heading" or (label != BULLET and (label or block.lead)):
        block.level = role.level
    return block


def _kind(words: str, label: str, role: Role) -> BlockKind:
    if not role.level or label == BULLET:
        return "list_item" if label else "paragraph"
    ends = words.rstrip('”")').endswith((".", ";", ":", ",", "。", "; and", "; or"))
    is_prose = ends and (len(words.split()) > MAX_CAPTION_WORDS or (bool(label) and ". " in words))
    return "paragraph" if is_prose or len(words) > MAX_HEADING_CHARACTERS else "heading"


def _main_style(pieces: Pieces) -> Style:
    """A paragraph is bold only if all its words are: "**Governing law:** Ohio" is no heading."""
    worded = [(text, look) for text, look in pieces if _WORD.search(text)] or pieces
    characters: Counter[Style] = Counter()
    for text, look in [piece for piece in worded if not piece[1].bold] or worded:
        characters[look] += len(text)
    return max(characters, key=characters.__getitem__, default=Style())


def _lead(pieces: Pieces) -> tuple[str, Style | None]:
    """The opening words that share a style, with any number or quotation mark that was typed before them."""
    number = list(takewhile(lambda piece: _TYPED_NUMBER.fullmatch(piece[0]), pieces))
    rest = pieces[len(number) :]
    if not rest:
        return "", None
    style = rest[0][1]
    alike = takewhile(lambda piece: _emphasis(piece[1]) == _emphasis(style) or not piece[0].strip(), rest)
    return " ".join("".join(text for text, _ in (*number, *alike)).split()), style


def _stands_out(lead: Style, rest: Style) -> bool:
    return any(ours > theirs for ours, theirs in zip(_emphasis(lead), _emphasis(rest), strict=True))


def _emphasis(style: Style) -> tuple[bool, bool, bool]:
    return style.bold, style.underlined, style.italic
