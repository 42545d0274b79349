"""The organisations that a document's first pages name."""

import re
from collections.abc import Sequence
from math import log1p

from leafwise_core.content import Block
from leafwise_tree.headings import letters, one_line

_LEGAL_FORMS = (
    r"Inc|Incorporated|Corp|Corporation|Company|Co|L\.?L\.?C|Ltd|Limited|L\.?L?\.?P|plc|GmbH|AG|S\.A|N\.V|N\.A|B\.V"
)
_NAME_WORD = r"(?:\d*[A-Z][\w.'’&-]*|&),? "
_ENDING = rf"(?=[A-Z]|plc)(?i:(?:{_LEGAL_FORMS})(?:\.?,? (?:{_LEGAL_FORMS}))*\b(?!-| (?:by|to|in|into)\b(?! and)))"
_PARTNERS = r"[A-Z][a-z]+ & [A-Z][a-z]+\b"
_NAME = re.compile(rf"(?<![\w-])(?:((?:{_NAME_WORD}){{1,5}}?){_ENDING}|({_PARTNERS}))")
_LEAD_IN = re.compile(r"^(?:(?:the|this|by|and|between|among|of|for|each|any|our|an?|if|&) )+", re.IGNORECASE)
# A name on a line of its own is a cover's or a letterhead's, and one in a sentence may be anybody's.
OWN_LINE = 4.0


def organisations_in(opening: Sequence[Block], text: str) -> list[str]:
    """The likeliest subject first: one that stands out, comes early, and is named again and again."""
    lowered = text.casefold()
    scored: dict[str, tuple[float, str]] = {}
    for place, block in enumerate(opening):
        line = one_line(block.text)
        for found in _NAME.finditer(line):
            name, stem = _LEAD_IN.sub("", found[0]), _LEAD_IN.sub("", found[1] or found[2]).strip(" ,")
            if len(letters(stem)) > 1:
                alone = len(found[0]) > len(line) / 2
                score = log1p(lowered.count(stem.casefold())) + OWN_LINE * alone - log1p(place)
                scored[letters(stem)] = max(scored.get(letters(stem), (score, name)), (score, name))
    return [name for _, name in sorted(scored.values(), reverse=True)]
