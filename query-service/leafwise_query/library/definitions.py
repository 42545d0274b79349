"""What a document says its own words mean."""

import re
from collections.abc import Iterator

from leafwise_core.content import Content

_ABBREVIATION = re.compile(r"""\((?:the |an? )?["“]?([A-Z][A-Za-z&]{0,6}[A-Z])s?["”]?\)""")
_DEFINES = "shall mean|means|refers to|is defined as|has the meaning"
_DEFINED = re.compile(rf"""(?:^[\d. ]*|["“])([^"“”\n]{{2,60}}?)["”]?\s(?:{_DEFINES})""", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+")
# No name that an abbreviation stands for is longer.
MAX_NAME_CHARACTERS = 100
# Words as short as "of" and "for" may go without a letter.
MAX_SKIPPED_LETTERS = 3


def abbreviations(content: Content) -> Iterator[tuple[str, str]]:
    """From "earnings per share (EPS)": the short form and the long one."""
    for block in content.blocks:
        for found in _ABBREVIATION.finditer(block.text):
            before = block.text[max(found.start() - MAX_NAME_CHARACTERS, 0) : found.start()]
            if name := _spelled_out(found[1], before):
                yield found[1], name


def defined_terms(text: str) -> list[str]:
    return _DEFINED.findall(text)


def _spelled_out(abbreviation: str, before: str) -> str | None:
    initials = [letter.lower() for letter in abbreviation if letter.isupper()]
    for word in reversed(list(_WORD.finditer(before))):
        if word[0][0].lower() == initials[-1]:
            initials.pop()
            if not initials:
                return before[word.start() :].strip()
        elif len(word[0]) > MAX_SKIPPED_LETTERS:
            break
    return None
