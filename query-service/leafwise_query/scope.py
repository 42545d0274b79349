"""The documents that a request allows."""

from leafwise_core.schemas.answers import Filters, SearchRequest
from leafwise_query.library.protocol import Entry, Library


async def entries_for(request: SearchRequest, library: Library) -> list[Entry]:
    return [entry for entry in await library.entries(request.doc_ids) if _passes(entry, request.filters)]


def _passes(entry: Entry, filters: Filters) -> bool:
    return (
        filters.collection in (None, entry.collection)
        and filters.collection_id in (None, entry.collection_id)
        and filters.kind in (None, entry.card.kind)
        and (filters.period or "").casefold() in entry.card.period.casefold()
        and all(name in entry.metadata and entry.metadata[name] == value for name, value in filters.metadata.items())
    )
