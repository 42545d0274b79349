"""Which documents hold which terms, and about how often.

A document's terms are grouped by frequency into bands, a row each, and the database's full-text index finds the
rows that hold a term. Ranking is BM25 over those rows. So SQLite and Postgres give the same scores, although
Postgres's own ranking knows nothing of a term's rarity, and no document is too large for a `tsvector`.
"""

import hashlib
import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, text

from leafwise_storage import access
from leafwise_storage.tables import documents, word_bands

# Two bands for each doubling put a frequency within a fifth of its true value, which BM25 hardly notices.
BANDS_PER_DOUBLING = 2
# Keeps a row far below Postgres's limit of 1 MB for a `tsvector`.
TERMS_PER_ROW = 4000
# BM25's usual values: how soon repeats stop counting, and how much a document's length is held against it.
K1, B = 1.2, 0.75

_PLAIN = re.compile(r"(?!0x)[a-z0-9]{1,32}")
_BANDS_WITH_TOKEN = {
    "sqlite": text(
        "SELECT document_id, frequency FROM word_search JOIN word_bands ON word_bands.id = word_search.rowid"
        " WHERE word_search MATCH :token"
    ),
    "postgresql": text(
        "SELECT document_id, frequency FROM word_bands"
        " WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(:token AS tsquery)"
    ),
}


class Band(NamedTuple):
    frequency: int
    terms: str


def bands_of(frequencies: Mapping[str, int]) -> list[Band]:
    tokens: dict[int, list[str]] = defaultdict(list)
    for term, frequency in frequencies.items():
        if frequency > 0:
            step = round(math.log2(frequency) * BANDS_PER_DOUBLING)
            tokens[round(2 ** (step / BANDS_PER_DOUBLING))].append(_token(term))
    return [
        Band(frequency, " ".join(band[at : at + TERMS_PER_ROW]))
        for frequency, band in tokens.items()
        for at in range(0, len(band), TERMS_PER_ROW)
    ]


def replace(db: Connection, doc_id: int, bands: list[Band]) -> None:
    db.execute(delete(word_bands).where(word_bands.c.document_id == doc_id))
    if bands:
        db.execute(insert(word_bands).values(document_id=doc_id), [band._asdict() for band in bands])


def compact(db: Connection) -> None:
    """SQLite's index only marks words as deleted. This drops them, at the cost of rewriting it."""
    if db.dialect.name == "sqlite":
        db.execute(text("INSERT INTO word_search (word_search) VALUES ('optimize')"))


def shortlist(db: Connection, terms: list[str], doc_ids: list[int], limit: int) -> list[tuple[int, float]]:
    """A term's rarity is judged among `doc_ids` alone, so no score tells of a document that the caller cannot see."""
    damping = _length_damping(db, set(doc_ids))
    if db.dialect.name == "postgresql":
        # The planner takes a table of few, wide rows for cheap to scan, and would parse every one for every term.
        db.execute(text("SET LOCAL enable_seqscan = off"))
    scores: dict[int, float] = defaultdict(float)
    for term in dict.fromkeys(terms):
        rows = db.execute(_BANDS_WITH_TOKEN[db.dialect.name], {"token": _token(term)}).all()
        found = {doc_id: frequency for doc_id, frequency in rows if doc_id in damping}
        rarity = math.log(1 + (len(damping) - len(found) + 0.5) / (len(found) + 0.5))
        for doc_id, frequency in found.items():
            scores[doc_id] += rarity * frequency * (K1 + 1) / (frequency + damping[doc_id])
    return heapq.nsmallest(limit, scores.items(), key=lambda scored: (-scored[1], scored[0]))


def _length_damping(db: Connection, doc_ids: set[int]) -> dict[int, float]:
    query = access.documents().with_only_columns(documents.c.id, documents.c.num_terms).where(documents.c.num_terms > 0)
    lengths = {doc_id: length for doc_id, length in db.execute(query).all() if doc_id in doc_ids}
    total = sum(lengths.values())
    return {doc_id: K1 * (1 - B + B * length * len(lengths) / total) for doc_id, length in lengths.items()}


def _token(term: str) -> str:
    """Lower-case letters and digits only: neither database splits such a token, or reads an operator in it."""
    if _PLAIN.fullmatch(term):
        return term
    return "0x" + hashlib.blake2b(term.encode(errors="surrogatepass"), digest_size=8).hexdigest()
