"""Text to terms. The word index and every search use this one function, so they always agree."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]+|\d+(?:[.,]\d+)+|[^\W_{_IDEOGRAPHS}]+")
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def terms(text: str) -> list[str]:
    """Stemmed words, numbers without their commas, and pairs of characters for scripts that have no spaces."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [term for word in words for term in _terms_of(word)]


@lru_cache(maxsize=1 << 16)
def _terms_of(word: str) -> tuple[str, ...]:
    if _IDEOGRAPH.match(word):
        return tuple(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    if word[0].isdigit():
        return (word.replace(",", ""),)
    with _stemming:
        return (_stemmer.stemWord(word),)
