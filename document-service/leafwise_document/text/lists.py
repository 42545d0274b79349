"""The numbers and bullets that Markdown and HTML leave for the viewer to print."""

from dataclasses import dataclass

from leafwise_document.text.prose import BULLET

_NUMERALS = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_MAX_SPELT = 399


@dataclass(slots=True)
class OpenList:
    next: int | None
    """None for bullets."""
    style: str = "1"
    """As HTML names them: 1, a, A, i or I."""
    path: str = ""
    """The number of the current item, if it is in digits."""


def next_marker(lists: list[OpenList]) -> str:
    """Digits within digits read 1.1, 1.2, which is how such clauses are cited."""
    if not lists or (number := lists[-1].next) is None:
        return BULLET
    current = lists[-1]
    current.next = number + 1
    if current.style != "1" and 0 < number <= _MAX_SPELT:
        name = _roman(number) if current.style in "iI" else chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
        return f"({name.upper() if current.style.isupper() else name})"
    above = lists[-2].path if len(lists) > 1 else ""
    current.path = f"{above}.{number}" if above else str(number)
    return current.path if above else f"{number}."


def _roman(number: int) -> str:
    name = ""
    for value, numeral in _NUMERALS:
        count, number = divmod(number, value)
        name += numeral * count
    return name
