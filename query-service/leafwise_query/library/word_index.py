"""Which of a list of texts hold a term, and how often."""

from array import array
from collections import Counter
from collections.abc import Iterable

from leafwise_core.words import terms


class WordIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self.lengths: list[int] = []
        # Places and counts alternate in one array, which is a tenth the size of a list of pairs.
        self._postings: dict[str, array[int]] = {}
        for place, text in enumerate(texts):
            counts = Counter(terms(text))
            self.lengths.append(counts.total())
            for term, count in counts.items():
                if (postings := self._postings.get(term)) is None:
                    postings = self._postings[term] = array("I")
                postings.extend((place, count))

    def counts(self, term: str) -> Iterable[tuple[int, int]]:
        """Each text that holds the term, by its place, with the count."""
        postings = self._postings.get(term, ())
        return zip(postings[::2], postings[1::2], strict=True)

    def holders(self, term: str) -> int:
        return len(self._postings.get(term, ())) // 2
