"""The period that a document reports on, or else the date that it bears."""

import re
from collections import Counter
from collections.abc import Sequence

from leafwise_core.content import Block

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?:19|20)\d\d"
_DATE = rf"(?:{_MONTH} ?\d\d?(?:st|nd|rd|th)? ?,? ?{_YEAR}|\d\d?(?:st|nd|rd|th)? (?:day of )?{_MONTH},? {_YEAR})"
_ORDINAL = "(?:first|second|third|fourth)"

# In order of how much they tell. Each is looked for on the first page before any is on the next.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b((?:fiscal |financial |quarterly )?(?:year|period|quarter) ended:? {_DATE})",
        rf"\b((?:{_ORDINAL}[ -]quarter|Q[1-4])(?: and full[ -]year)?(?: of)?(?: fiscal)?(?: year)? (?:FY ?)?{_YEAR})",
        rf"\b(?:dated|effective|as of|date of \w+|entered into)\b[^.]{{0,60}}?\b({_DATE})",
        rf"\b({_DATE}|{_MONTH},? {_YEAR}|{_YEAR}-\d\d-\d\d|{_YEAR}年 ?\d\d?月)",
    )
]
_BARE_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
LEAD_CHARACTERS = 1500
"""A date that dates the document comes this early. Later ones are only mentioned in it."""


def period_of(opening: Sequence[Block]) -> str:
    text = " ".join(word for block in opening for word in block.text.split())
    for stretch in (text[:LEAD_CHARACTERS], text):
        for pattern in _PATTERNS:
            if found := pattern.search(stretch):
                return found[1]
    return next((year for year, _ in Counter(_BARE_YEAR.findall(text)).most_common(1)), "")
