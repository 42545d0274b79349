"""Which documents a question is about: code makes a shortlist, and the model, if there is one, chooses from it."""

from leafwise_core.content import name_pages
from leafwise_core.errors import ConflictError, ModelError, NotFoundError
from leafwise_core.schemas.answers import Filters
from leafwise_query.breadth.intent import sought_everywhere
from leafwise_query.breadth.survey import holders
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Entry, Source
from leafwise_query.navigate.documents import choose_documents
from leafwise_query.rank.documents import MIN_WEIGHT, document_fits

# Enough to compare a few, while each still gets a useful share of the outline and the evidence.
MAX_SOURCES = 4


async def route(inquiry: Inquiry) -> list[Source]:
    """Open the documents that are worth searching, in the catalogue's order."""
    entries = inquiry.entries
    weights = await _weights(inquiry) if len(entries) > 1 else {entry.doc_id: 1.0 for entry in entries}
    weights |= {entry.doc_id: weights[entry.amends] for entry in entries if entry.amends and entry.amends in weights}
    if not entries and inquiry.request.filters != Filters():
        inquiry.warnings.append("No document passes the filters.")
    elif not entries:
        inquiry.warnings.append("There is no indexed document to search. Upload one first.")
    elif inquiry.request.doc_ids and len(weights) < len(entries) and not inquiry.sought:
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
    if unread := [page.number for page in volume.content.pages if page.unread]:
        inquiry.warnings.append(f"{entry.name} was searched only in part: {name_pages(unread)} could not be read.")
    inquiry.note("route", f"Searching {entry.name}", entry.doc_id)
    return Source(entry, volume, weight)


async def _weights(inquiry: Inquiry) -> dict[int, float]:
    fits = await document_fits(inquiry)
    few = len(inquiry.entries) <= MAX_SOURCES
    chosen: list[int] = []
    if inquiry.model and not few:
        try:
            chosen = await choose_documents(inquiry, inquiry.model, fits, MAX_SOURCES)
        except ModelError as error:
            inquiry.fall_back("route", error)
    if not inquiry.model:
        inquiry.sought = sought_everywhere(inquiry.request.question)
    if inquiry.sought:
        return dict.fromkeys(await holders(inquiry), 1.0)
    if chosen:
        return dict.fromkeys(chosen, 1.0)
    # Of a few documents none is dropped if the user named them, or if a model can judge them by their outlines.
    if few and (inquiry.request.doc_ids or inquiry.model or not fits):
        return {entry.doc_id: max(fits.get(entry.doc_id, 0), MIN_WEIGHT) for entry in inquiry.entries}
    return {doc_id: fit for doc_id, fit in list(fits.items())[:MAX_SOURCES] if fit >= MIN_WEIGHT}
