"""A page's characters, divided into words."""

import re
from bisect import bisect
from dataclasses import dataclass
from typing import Any

from leafwise_document.pdf import calls
from leafwise_document.pdf.characters import is_garbage, mended, needs_mending
from leafwise_document.pdf.drawing import PageObjects

# PDFium puts one of these for a hyphen at a line's end, and leaves the line break out.
WORD = re.compile(r"[^\s\x00\x02\ufffe\u200b\ufeff]+[\x02\ufffe]?")
_RIGHT_TO_LEFT = r"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# PDFium leaves out the space where the direction of writing changes.
WORD_OF_ONE_DIRECTION = re.compile(
    rf"[^\s\x00A-Za-z]*[{_RIGHT_TO_LEFT}][^\s\x00A-Za-z]*|[^\s\x00\x02\ufffe{_RIGHT_TO_LEFT}]+[\x02\ufffe]?"
)
_GLUED_NUMBER = re.compile(
    r"\n(?:\d{1,2}\.(?=[“\"]?[A-Z])|\d{1,2}(?:\.\d{1,3})+\.?|\(\w{1,4}\))(?=[“\"]?[A-Za-z]{2})",
)
_LAST_F = re.compile(r"f(?=\s)")


@dataclass(slots=True)
class Words:
    """With the index of the first and of the last character of each."""

    texts: list[str]
    starts: list[int]
    ends: list[int]

    def split(self, index: int) -> None:
        at = bisect(self.starts, index - 1) - 1
        if at >= 0 and index <= self.ends[at]:
            text, length = self.texts[at], index - self.starts[at]
            self.texts[at : at + 1] = text[:length], text[length:]
            self.starts.insert(at + 1, index)
            self.ends.insert(at, index - 1)

    def join_next(self, at: int) -> None:
        self.texts[at : at + 2] = ["".join(self.texts[at : at + 2])]
        del self.starts[at + 1], self.ends[at]


def words_of(text: str, text_page: Any, objects: PageObjects, backwards: bool) -> Words:
    if is_garbage(text, text_page):
        return Words([], [], [])
    found = list((WORD_OF_ONE_DIRECTION if backwards else WORD).finditer(text))
    words = Words([word[0] for word in found], [word.start() for word in found], [word.end() - 1 for word in found])
    for index in _ends_of_glued_numbers(text, text_page):
        words.split(index)
    _restore_double_f(words, text, calls.address(text_page), objects)
    if needs_mending("".join(words.texts)):
        words.texts = [mended(word) for word in words.texts]
    return words


def _ends_of_glued_numbers(text: str, text_page: Any) -> list[int]:
    """A clause's number may touch its first word. Unlike "2.4GHz", the two are printed separately."""
    handle = calls.address(text_page)
    cuts = (match.end() - 1 for match in _GLUED_NUMBER.finditer(f"\n{text}"))
    return [cut for cut in cuts if calls.char_object(handle, cut - 1) != calls.char_object(handle, cut)]


def _restore_double_f(words: Words, text: str, handle: int, objects: PageObjects) -> None:
    """Printed letter by letter, two italic f's overlap so far that PDFium takes the second for a repeat."""
    for match in _LAST_F.finditer(text, 1):
        letter = calls.char_object(handle, match.start())
        if letter == calls.char_object(handle, match.start() - 1) or not (twin := objects.overlapping_twin(letter)):
            continue
        at = bisect(words.starts, match.start()) - 1
        following = calls.char_object(handle, words.starts[at + 1]) if at + 1 < len(words.starts) else None
        if twin != following:
            words.texts[at] += "f"
            if following and objects.after(twin) == following and objects.touch(twin, following):
                words.join_next(at)
