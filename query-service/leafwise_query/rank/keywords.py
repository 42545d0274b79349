"""A question to the terms and phrases that are worth looking for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from leafwise_core.words import terms

# How far back a run of follow-ups may reach for its subject.
EARLIER_TURNS = 3
# An earlier word never counts for as much as one of the question's own.
MAX_EARLIER_WEIGHT = 0.7

_FUNCTION_WORDS = """
    a about also am an and any are as at be been being but by can could did do does for from had has have he her here
    his how i if in into is it its me much many my of on or our please s shall she should so some such t tell than
    that the their them then there these they this those to was we were what when where whether which while who whom
    whose why will with would you your
"""
_FUNCTION_TERMS = frozenset(terms(_FUNCTION_WORDS))
_LETTERS_THEN_NUMBER = re.compile(r"(?<![^\W_])[^\W\d_]+(\d{2,})")

Phrase = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Keywords:
    weights: dict[str, float]
    phrases: frozenset[Phrase]
    """Terms that are neighbours once function words are gone."""
    own: frozenset[str]
    """The terms of the question itself, and not of earlier turns."""

    @property
    def has_earlier_subject(self) -> bool:
        """Whether terms of its own stand beside others from earlier turns."""
        return 0 < len(self.own) < len(self.weights)


def content_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _FUNCTION_TERMS]


def keywords_of(question: str, earlier: Sequence[str] = ()) -> Keywords:
    """The less a question says by itself, the more it leans on the one before."""
    weights: dict[str, float] = {}
    phrases: set[Phrase] = set()
    weight = 1.0
    for text in [question, *reversed(earlier[-EARLIER_TURNS:])]:
        found = _search_terms(text)
        weights |= {term: weight for term in found if term not in weights}
        phrases.update(pairwise(content_terms(text)))
        weight *= min(MAX_EARLIER_WEIGHT, 1 / max(len(found), 1))
    return Keywords(weights, frozenset(phrases), frozenset(_search_terms(question)))


def _search_terms(text: str) -> list[str]:
    # People run a prefix into a number ("FY2018", "ISO9001") that the document prints apart.
    return content_terms(text) + _LETTERS_THEN_NUMBER.findall(text)
