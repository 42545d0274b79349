"""Which documents a question is about, by the word index and by their names and cards."""

from leafwise_core.errors import ConflictError, NotFoundError
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Entry, Source
from leafwise_query.rank.documents import MIN_WEIGHT, document_fits

# Enough to compare a few, while each still gets a useful share of the outline and the evidence.
MAX_SOURCES = 4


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
    fit = await document_fits(inquiry)
    # Of a few documents none is dropped if the user named them, or if a model can judge them by their outlines.
    if len(doc_ids) <= MAX_SOURCES and (inquiry.request.doc_ids or inquiry.model or not fit):
        return {doc_id: max(fit.get(doc_id, 0), MIN_WEIGHT) for doc_id in doc_ids}
    best = sorted(fit, key=lambda doc_id: -fit[doc_id])[:MAX_SOURCES]
    return {doc_id: fit[doc_id] for doc_id in best if fit[doc_id] >= MIN_WEIGHT}
