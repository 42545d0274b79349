"""Which documents a question is about, by the word index and by their names and cards."""

import asyncio
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from leafwise_core.errors import ConflictError, NotFoundError
from leafwise_core.words import terms
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Entry, Source
from leafwise_query.rank.bm25 import rarity

# Enough to compare a few, while each still gets a useful share of the outline and the evidence.
MAX_SOURCES = 4
SHORTLIST = 50
# A question that names a document means that one, even if another uses its words more.
NAME_WEIGHT = 1.5
# A document that fits less than half as well as the best would only crowd it out.
MIN_WEIGHT = 0.5


async def route(inquiry: Inquiry) -> list[Source]:
    """Open the documents that are worth searching, in the catalogue's order."""
    entries = inquiry.entries
    weights = await _weights(inquiry) if len(entries) > 1 else {entry.doc_id: 1.0 for entry in entries}
    if not entries:
        inquiry.warnings.append("There is no indexed document to search. Upload one first.")
    elif inquiry.request.doc_ids and len(weights) < len(entries):
        inquiry.warnings.append(f"Of the {len(entries)} documents, the {len(weights)} that match best were searched.")
    opened = [await _open(inquiry, entry, weights[entry.doc_id]) for entry in entries if entry.doc_id in weights]
    return [source for source in opened if source]


async def _open(inquiry: Inquiry, entry: Entry, weight: float) -> Source | None:
    try:
        volume = await inquiry.library.open(entry)
    except (NotFoundError, ConflictError):
        if inquiry.request.doc_ids:
            raise
        inquiry.warnings.append("A document was deleted or replaced during the search, and was left out.")
        return None
    inquiry.note("route", f"Searching {entry.name}", entry.doc_id)
    return Source(entry, volume, weight)


async def _weights(inquiry: Inquiry) -> dict[int, float]:
    doc_ids = [entry.doc_id for entry in inquiry.entries]
    wanted = list(inquiry.keywords.weights)
    by_words = _relative(dict(await inquiry.library.shortlist(wanted, doc_ids, SHORTLIST)) if wanted else {})
    by_name = _relative(await asyncio.to_thread(_name_scores, inquiry))
    fit = _relative({doc_id: by_words.get(doc_id, 0) + NAME_WEIGHT * by_name.get(doc_id, 0) for doc_id in doc_ids})
    # Of a few documents none is dropped if the user named them, or if a model can judge them by their outlines.
    if len(doc_ids) <= MAX_SOURCES and (inquiry.request.doc_ids or inquiry.model or not fit):
        return {doc_id: max(fit.get(doc_id, 0), MIN_WEIGHT) for doc_id in doc_ids}
    best = sorted(fit, key=lambda doc_id: -fit[doc_id])[:MAX_SOURCES]
    return {doc_id: fit[doc_id] for doc_id in best if fit[doc_id] >= MIN_WEIGHT}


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
