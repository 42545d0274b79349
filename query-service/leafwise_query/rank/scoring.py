"""How well one title, sentence or row matches the question."""

from collections.abc import Sequence
from itertools import pairwise

from leafwise_query.library.protocol import Source
from leafwise_query.rank.bm25 import rarity, saturation
from leafwise_query.rank.keywords import Keywords, content_terms

# In content terms. A longer passage matches more by chance, so it must match more to score the same.
TYPICAL_PASSAGE = 20
# Two words found side by side are worth this much more than the same words apart.
PHRASE_BONUS = 0.5
# Text that matches only earlier turns answers those, not this question.
EARLIER_ONLY_WEIGHT = 0.15


class Scorer:
    """Rarity is measured over all the sources together, so that scores compare between documents."""

    def __init__(self, keywords: Keywords, sources: Sequence[Source]) -> None:
        self.keywords = keywords
        total = sum(len(source.volume.excerpts) for source in sources)
        self.values = {
            term: weight * rarity(sum(source.volume.words.holders(term) for source in sources), total)
            for term, weight in keywords.weights.items()
        }

    def matches(self, text: str) -> set[str]:
        return self.values.keys() & content_terms(text)

    def value(self, terms: set[str]) -> float:
        # Sorted, since the order of a set would change the last digits of the sum, and so break ties, by chance.
        return sum(self.values[term] for term in sorted(terms))

    def topicality(self, has_own_term: bool) -> float:
        return 1.0 if has_own_term or not self.keywords.has_earlier_subject else EARLIER_ONLY_WEIGHT

    def score(self, text: str) -> float:
        found = content_terms(text)
        if not (matched := self.values.keys() & found):
            return 0.0
        in_phrases = {term for phrase in self.keywords.phrases.intersection(pairwise(found)) for term in phrase}
        value = self.value(matched) + PHRASE_BONUS * self.value(in_phrases)
        return value * saturation(1, max(len(found) / TYPICAL_PASSAGE, 1))
