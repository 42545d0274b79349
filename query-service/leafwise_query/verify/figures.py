"""Whether the figures of a claim are in what it cites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

# Tables print "1,577" under "in millions", and prose says "1.6 billion".
SCALES = [Decimal(1000) ** power for power in range(-4, 5)]

# Digits straight after a letter are part of a name ("Q4"), unless there are many ("FY2018").
_FIGURE = re.compile(
    r"(?P<currency>[$€£¥] ?)?(?<!\d)(?<!\d[.,])(?:(?<![A-Za-z])|(?=\d{3}))"
    r"(?P<digits>\d{1,30}(?:[.,]\d{1,30}){0,9})(?!\d)"
    r"(?:(?P<scale> ?(?:thousand|million|billion|trillion|mn|bn)s?\b)|(?P<letters>[A-Za-z]+))?",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\W*\d+[.)] ")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d+(?:\.\d+)?")
_SCALE_LETTERS = ("k", "m", "b")


@dataclass(frozen=True, slots=True)
class Figure:
    digits: str
    scaled: bool
    is_name: bool
    """Such as "3M" or "10K"."""

    @property
    def value(self) -> Decimal | None:
        """Read with a decimal point, or else with a decimal comma. A clause number such as 8.4.1 has neither."""
        readings = (self.digits, self.digits.translate({ord(","): ".", ord("."): ","}))
        return next((Decimal(text.replace(",", "")) for text in readings if _GROUPED.fullmatch(text)), None)


def unsupported_figures(claim: str, cited: str, context: str = "") -> list[str]:
    """Signs are ignored, since accounts print an outflow in brackets. The context's figures must match exactly."""
    printed = list(_figures(cited))
    exact = {figure.digits for figure in [*printed, *_figures(context)]}
    values = [value for figure in printed if (value := figure.value) is not None]
    return [
        figure.digits
        for figure in _figures(_LIST_NUMBER.sub("", claim))
        if not figure.is_name and figure.digits not in exact and not _rounds_from(figure, values)
    ]


def _figures(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text):
        letters = found["letters"] or ""
        suffixed = bool(found["currency"]) and letters.lower() in _SCALE_LETTERS
        yield Figure(found["digits"], bool(found["scale"]) or suffixed, letters.isupper() and not found["currency"])


def _rounds_from(figure: Figure, printed: list[Decimal]) -> bool:
    if (value := figure.value) is None:
        return False
    half_step = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    # With no word for its scale, a figure can only be the printed one, or that written out in full.
    scales = SCALES if figure.scaled else [scale for scale in SCALES if scale == 1 or 1 < scale < value]
    return any(abs(each * scale - value) <= half_step for each in printed for scale in scales)
