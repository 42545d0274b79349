"""Footnotes and endnotes, numbered in the order in which the text refers to them."""

from collections import Counter
from xml.etree.ElementTree import Element

from leafwise_document.word.numerals import numeral

_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    def __init__(self, *parts: Element) -> None:
        self._notes = {(note.tag, note.get("id")): note for part in parts for note in part if note.tag in _FORMS}
        self._counts: Counter[str] = Counter()

    def take(self, reference: Element) -> tuple[str, Element] | None:
        """The mark and the note, once only. None for anything but a reference to a note."""
        kind = reference.tag.removesuffix("Reference")
        note = self._notes.pop((kind, reference.get("id")), None)
        if note is None:
            return None
        if reference.get("customMarkFollows") in ("1", "true", "on"):
            return "", note
        self._counts[kind] += 1
        return f"[{numeral(self._counts[kind], _FORMS[kind])}]", note
