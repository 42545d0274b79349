"""Telling the user what was read, why, and what was left out."""

from collections.abc import Iterator, Sequence

from leafwise_core.schemas.answers import ChosenNode
from leafwise_query.assemble.candidates import Candidate
from leafwise_query.assemble.pieces import Piece
from leafwise_query.inquiry import Inquiry
from leafwise_query.navigate.choosing import Choice

# A warning names this many of the sections that were cut short.
NAMED_IN_WARNING = 3


def report_sections(inquiry: Inquiry, choices: Sequence[Choice], pieces: Sequence[Piece]) -> list[ChosenNode]:
    """The sections that gave evidence. The trace is told why each was chosen, and how much they gave."""
    chosen: dict[tuple[int, str], ChosenNode] = {}
    for stage, choice in _fruitful(choices, pieces):
        doc_id, node = choice.source.entry.doc_id, choice.nodes[0]
        if (doc_id, node.id) not in chosen:
            inquiry.note(stage, f"{node.title}: {choice.reason}", doc_id, node.id)
            chosen[doc_id, node.id] = ChosenNode(
                doc_id=doc_id,
                node=node.id,
                title=node.title,
                start_index=node.first_page,
                end_index=node.last_page,
                reason=choice.reason,
            )
    pages = {(piece.source, piece.excerpt.page) for piece in pieces}
    inquiry.note("assemble", f"Passages: {sum(len(piece.passages) for piece in pieces)}. Pages: {len(pages)}.")
    return list(chosen.values())


def report_left_out(inquiry: Inquiry, candidates: Sequence[Candidate], pieces: Sequence[Piece]) -> None:
    whole = {(piece.source, piece.excerpt.place) for piece in pieces if piece.whole}
    left_out = [each for each in candidates if (each.source, each.excerpt.place) not in whole]
    if titles := list(dict.fromkeys(f'"{each.excerpt.node.title}"' for each in left_out)):
        more = f" and {len(titles) - NAMED_IN_WARNING} more" if len(titles) > NAMED_IN_WARNING else ""
        inquiry.warnings.append(
            "The chosen sections exceed the budget, so the parts that match best were kept. "
            f"Text was left out of {', '.join(titles[:NAMED_IN_WARNING])}{more}."
        )


def _fruitful(choices: Sequence[Choice], pieces: Sequence[Piece]) -> Iterator[tuple[str, Choice]]:
    """A choice of one node for each that gave evidence: the model's, and then those that code added."""
    lineages = [
        {(piece.source, node.id) for node in piece.source.volume.lineage(piece.excerpt.node)} for piece in pieces
    ]
    read = set().union(*lineages)
    named = {(choice.source, node.id) for choice in choices for node in choice.nodes}
    for choice in choices:
        for node in choice.nodes:
            if (choice.source, node.id) in read:
                yield "navigate", Choice(choice.source, [node], choice.reason)
    for piece, lineage in zip(pieces, lineages, strict=True):
        if named.isdisjoint(lineage):
            yield "rank", Choice(piece.source, [piece.excerpt.node], piece.reason)
