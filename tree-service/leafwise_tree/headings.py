"""A heading: where a section starts, what it is called and how deep it stands."""

import re
import unicodedata

import msgspec

_NOT_LETTERS = re.compile(r"[\W_]+")


class Heading(msgspec.Struct, frozen=True, gc=False):
    block: int
    title: str
    level: int
    """Only the order matters: a heading stands under the nearest earlier one of a lower level."""


class Outline(msgspec.Struct, frozen=True):
    """Headings in reading order, each on a block of its own, and the evidence that gave them."""

    headings: list[Heading]
    source: str
    confidence: float


def letters(text: str) -> str:
    """What two printings of one title share, whatever their case, spacing and punctuation."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


def one_line(text: str) -> str:
    return " ".join(text.split())
