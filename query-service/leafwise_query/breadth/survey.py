"""Which documents mention something: the word index is asked about all of them, and each that does gives a passage."""

from collections.abc import Iterator, Sequence

from leafwise_query.assemble.pieces import Piece
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.rank.keywords import content_terms

# Each must be opened to find its passage, and each passage is paid for.
MAX_DOCUMENTS = 50


async def holders(inquiry: Inquiry) -> list[int]:
    """The documents that hold all the words of any phrase that is sought."""
    doc_ids = [entry.doc_id for entry in inquiry.entries]
    scores: dict[int, float] = {}
    for phrase in inquiry.sought:
        left = dict.fromkeys(doc_ids, 0.0) if content_terms(phrase) else {}
        for term in content_terms(phrase):
            found = await inquiry.library.shortlist([term], list(left), len(left)) if left else []
            left = {doc_id: left[doc_id] + score for doc_id, score in found}
        scores |= left
    if len(scores) > MAX_DOCUMENTS:
        inquiry.warnings.append(
            f"{len(scores)} documents hold those words. The {MAX_DOCUMENTS} that use them most were read."
        )
    return sorted(scores, key=lambda doc_id: -scores[doc_id])[:MAX_DOCUMENTS]


def mentions(sources: Sequence[Source], phrases: Sequence[str]) -> list[Piece]:
    """For each document, its first passage that holds all the words of a phrase."""
    firsts = (next((piece for phrase in phrases for piece in _holding(source, phrase)), None) for source in sources)
    return [piece for piece in firsts if piece]


def _holding(source: Source, phrase: str) -> Iterator[Piece]:
    volume, wanted = source.volume, set(content_terms(phrase))
    places = [set(volume.words.counts(term)) for term in wanted]
    for place in sorted(set.intersection(*places) if places else ()):
        excerpt = volume.excerpts[place]
        for passage in volume.passages(excerpt):
            if wanted.issubset(content_terms(passage.text)):
                yield Piece(source, excerpt, f"Mentions {phrase}", (*volume.header(passage), passage), whole=False)
