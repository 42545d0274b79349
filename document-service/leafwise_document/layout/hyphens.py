"""How one line joins the next, and which hyphens at a line's end belong to the word."""

import re
from collections.abc import Sequence

from leafwise_core.content import Block
from leafwise_document.layout.runs import SOFT_HYPHEN, UNSPACED

_UNSPACED = re.compile(f"[{UNSPACED}]")
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_WORD = 30


def separator(above: str, below: str) -> str:
    if above[-1] in "-\u00ad" and above[-2:-1].isalnum():
        return ""
    return "" if _UNSPACED.match(above[-1]) and _UNSPACED.match(below) else " "


def join_lines(above: str, below: str) -> str:
    return above + separator(above, below) + below


def mend_hyphens(blocks: Sequence[Block]) -> None:
    """Drop each hyphen that only breaks a word. The document's own spelling elsewhere says which do."""
    breaks = [(block, at) for block in blocks if block.kind != "table" for at in _breaks(block)]
    if not breaks:
        return
    words = {word.strip(".,;:()“”\"'").lower() for word in {word for block in blocks for word in block.text.split()}}
    halves = [_halves(block.text, at) for block, at in breaks]
    known = [_is_one_word(head, tail, words) for head, tail in halves]
    # Web browsers and most word processors break lines only at hyphens that are there anyway.
    hyphenates = known.count(True) > known.count(False)
    for (block, at), (_, tail), one_word in reversed(list(zip(breaks, halves, known, strict=True))):
        if block.text[at] == SOFT_HYPHEN or one_word or (one_word is None and hyphenates and tail.islower()):
            _remove(block, at)


def _breaks(block: Block) -> list[int]:
    text = block.text
    ends = (line.end - 1 for line in block.lines[:-1])
    return [at for at in ends if text[at] in "-\u00ad" and text[at + 1].isalpha() and text[at - 1].isalpha()]


def _halves(text: str, at: int) -> tuple[str, str]:
    head = _LETTERS.findall(text[max(0, at - _LONGEST_WORD) : at][::-1])[0][::-1]
    return head, _LETTERS.findall(text[at + 1 : at + _LONGEST_WORD])[0]


def _is_one_word(head: str, tail: str, words: set[str]) -> bool | None:
    if f"{head}{tail}".lower() in words:
        return True
    return False if head.lower() in words and tail.lower() in words else None


def _remove(block: Block, at: int) -> None:
    block.text = block.text[:at] + block.text[at + 1 :]
    block.lead -= block.lead > at
    for line in block.lines:
        line.start -= line.start > at
        line.end -= line.end > at
