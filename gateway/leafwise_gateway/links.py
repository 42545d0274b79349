from urllib.parse import urlencode

from leafwise_core.schemas.answers import Citation


def passage_url(site: str, citation: Citation) -> str:
    """The reading view, with the cited passage highlighted."""
    span = citation.span
    at = f"{citation.version}.{span.block}.{span.start}.{span.end}"
    return f"{site}/doc/?{urlencode({'id': citation.doc_id, 'page': span.page, 'at': at})}"
