"""From open documents to evidence: the steps that searching and answering share."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace

from leafwise_core.errors import ModelError
from leafwise_core.schemas.answers import ChosenNode
from leafwise_query.assemble.candidates import Candidate, from_choices
from leafwise_query.assemble.packing import Budget, pack
from leafwise_query.assemble.pieces import Piece
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.navigate.choosing import Choice, choose_sections
from leafwise_query.rank.scoring import Scorer
from leafwise_query.rank.sections import Hit, explain, rank_excerpts

# Beyond these, a match by words is noise, however much budget is left.
MAX_HITS = 200
# A warning names this many of the sections that were cut short.
NAMED_IN_WARNING = 3


@dataclass(frozen=True, slots=True)
class Findings:
    scorer: Scorer
    hits: list[Hit]
    choices: list[Choice]
    """The model's. Where there are none, the hits stand in."""
    model_failed: bool = False


async def find(inquiry: Inquiry, sources: list[Source]) -> Findings:
    findings = await asyncio.to_thread(_by_words, inquiry, sources)
    if not inquiry.model or not sources:
        return findings
    try:
        choices = await choose_sections(inquiry, inquiry.model, sources, findings.hits)
    except ModelError as error:
        inquiry.fall_back("navigate", error)
        return replace(findings, model_failed=True)
    if inquiry.restated:
        findings = await asyncio.to_thread(_by_words, inquiry, sources)
    if not choices:
        inquiry.fell_back = True
        inquiry.warnings.append("The model chose no section, so sections were found by their words instead.")
    return replace(findings, choices=choices)


def assemble(inquiry: Inquiry, findings: Findings, budget: Budget) -> list[Piece]:
    """Best first. It counts tokens, so call it off the event loop."""
    if findings.choices:
        candidates = from_choices(findings.choices, findings.hits)
        pieces = pack(candidates, budget, findings.scorer)
        _report_left_out(inquiry, candidates, pieces)
    else:
        hits = findings.hits[: max(MAX_HITS, budget.pages or 0)]
        pieces = pack((Candidate(hit.source, hit.excerpt, "") for hit in hits), budget, findings.scorer)
        pieces = [replace(piece, reason=explain(piece.passages, findings.scorer)) for piece in pieces]
    return pieces


def report_sections(inquiry: Inquiry, findings: Findings, pieces: list[Piece]) -> list[ChosenNode]:
    """The sections that gave evidence. The trace is told why each was chosen, and how much they gave."""
    chosen: dict[tuple[int, str], ChosenNode] = {}
    for choice in _fruitful(findings.choices, pieces):
        doc_id, node = choice.source.entry.doc_id, choice.nodes[0]
        if (doc_id, node.id) not in chosen:
            inquiry.note("navigate" if findings.choices else "rank", f"{node.title}: {choice.reason}", doc_id, node.id)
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


def _by_words(inquiry: Inquiry, sources: list[Source]) -> Findings:
    scorer = Scorer(inquiry.keywords, sources)
    own = inquiry.keywords.own
    # Earlier turns may sharpen a question, but must not answer one that the documents know nothing of.
    known = not own or any(source.volume.words.holders(term) for source in sources for term in own)
    return Findings(scorer, rank_excerpts(sources, scorer) if known else [], [])


def _fruitful(choices: list[Choice], pieces: list[Piece]) -> Iterator[Choice]:
    """A choice of one node for each that gave evidence."""
    if not choices:
        yield from (Choice(piece.source, [piece.excerpt.node], piece.reason) for piece in pieces)
    read = {(piece.source, node.id) for piece in pieces for node in piece.source.volume.lineage(piece.excerpt.node)}
    for choice in choices:
        yield from (replace(choice, nodes=[node]) for node in choice.nodes if (choice.source, node.id) in read)


def _report_left_out(inquiry: Inquiry, candidates: list[Candidate], pieces: list[Piece]) -> None:
    whole = {(piece.source, piece.excerpt.place) for piece in pieces if piece.whole}
    left_out = [each for each in candidates if (each.source, each.excerpt.place) not in whole]
    if titles := list(dict.fromkeys(f'"{each.excerpt.node.title}"' for each in left_out)):
        more = f" and {len(titles) - NAMED_IN_WARNING} more" if len(titles) > NAMED_IN_WARNING else ""
        inquiry.warnings.append(
            "The chosen sections exceed the budget, so the parts that match best were kept. "
            f"Text was left out of {', '.join(titles[:NAMED_IN_WARNING])}{more}."
        )
