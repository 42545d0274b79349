"""How well each document fits a question, by the word index and by its name and card."""

import asyncio
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from leafwise_core.words import terms
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Entry
from leafwise_query.rank.bm25 import rarity

SHORTLIST = 50
# A question that names a document means that one, even if another uses its words more.
NAME_WEIGHT = 1.5
# A document that fits less than half as well as the best would only crowd it out.
MIN_WEIGHT = 0.5


async def document_fits(inquiry: Inquiry) -> dict[int, float]:
    """By `doc_id`, best first, where the best has 1. Those that do not fit at all are left out."""
    doc_ids = [entry.doc_id for entry in inquiry.entries]
    wanted = list(inquiry.keywords.weights)
    by_words = _relative(dict(await inquiry.library.shortlist(wanted, doc_ids, SHORTLIST)) if wanted else {})
    by_name = _relative(await asyncio.to_thread(_name_scores, inquiry))
    fit = _relative({doc_id: by_words.get(doc_id, 0) + NAME_WEIGHT * by_name.get(doc_id, 0) for doc_id in doc_ids})
    return dict(sorted(fit.items(), key=lambda scored: -scored[1]))


def _name_scores(inquiry: Inquiry) -> dict[int, float]:
    # File names often run words together, as in "acmeholdings_2023.pdf".
    words = re.findall(r"[^\W_]+", inquiry.request.question)
    joined = [term for pair in pairwise(words) for term in terms("".join(pair))]
    wanted = dict.fromkeys(joined, 1.0) | inquiry.keywords.weights
    matches = {entry.doc_id: sorted(wanted.keys() & _name_terms(entry)) for entry in inquiry.entries}
    holders = Counter(term for matched in matches.values() for term in matched)
    return {
        doc_id: sum(wanted[term] * rarity(holders[term], len(matches)) for term in matched)
        for doc_id, matched in matches.items()
    }


def _name_terms(entry: Entry) -> frozenset[str]:
    card = entry.card
    return _term_set(" ".join([entry.name.rsplit(".", 1)[0], card.title, card.subject, card.period]))


@lru_cache(maxsize=1 << 12)
def _term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _relative(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0)
    return {doc_id: score / best for doc_id, score in scores.items() if score > 0}
