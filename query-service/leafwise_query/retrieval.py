"""From open documents to evidence: the steps that searching and answering share."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.tree import Node
from leafwise_query.assemble.candidates import Candidate, from_choices
from leafwise_query.assemble.packing import Budget, pack
from leafwise_query.assemble.pieces import Piece
from leafwise_query.breadth.intent import asks_for_overview
from leafwise_query.breadth.overview import overview
from leafwise_query.breadth.survey import mentions
from leafwise_query.follow.following import with_linked
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Source
from leafwise_query.library.web import page_at
from leafwise_query.navigate.choosing import Choice, choose_sections
from leafwise_query.navigate.outline import line_of
from leafwise_query.navigate.showing import View
from leafwise_query.prompts import open_page
from leafwise_query.rank.scoring import Scorer
from leafwise_query.rank.sections import Hit, explain, rank_excerpts
from leafwise_query.reporting import report_left_out

# Beyond these, a match by words is noise, however much budget is left.
MAX_HITS = 200
# Titles hide things, so this many of the best matches join the model's sections, after each of those has had two turns.
ADDED_HITS = 3
TURNS_BEFORE_HITS = 2
# What those and the rest of a long section are worth: less than a clause that a chosen one cites.
ADDED_WORTH = 0.6

Extent = Literal["sections", "whole", "overview", "survey"]


@dataclass(frozen=True, slots=True)
class Findings:
    sources: list[Source]
    scorer: Scorer
    hits: list[Hit]
    choices: list[Choice] = field(default_factory=list)
    """The model's. Where there are none, the hits stand in."""
    extent: Extent = "sections"


async def find(inquiry: Inquiry, sources: list[Source]) -> Findings:
    if inquiry.sought:
        return Findings(sources, Scorer(inquiry.keywords, sources), [], extent="survey")
    findings = await asyncio.to_thread(by_words, inquiry, sources)
    if inquiry.model and sources and not inquiry.model_error:
        try:
            return await navigated(inquiry, inquiry.model, findings)
        except ModelError as error:
            inquiry.fall_back("navigate", error)
    if sources and asks_for_overview(inquiry.request.question):
        return replace(findings, extent="overview", choices=_open_page(inquiry, sources))
    return findings


async def navigated(inquiry: Inquiry, model: Model, findings: Findings, note: str = "") -> Findings:
    """What the model chooses now comes before what it chose earlier."""
    sources = findings.sources
    summaries = {source: await inquiry.library.summaries(source.entry) for source in sources}
    if here := _open_page(inquiry, sources):
        note += open_page(sources.index(here[0].source) + 1, line_of(here[0].nodes[0]))
    top_sections: dict[Source, Sequence[Node]] = {source: source.volume.children[None] for source in sources}
    view = View(top_sections, summaries, findings.scorer, findings.hits, note)
    chosen = await choose_sections(inquiry, model, view)
    inquiry.look_for(chosen.words)
    is_about_open_page = chosen.this_page and here
    if not (chosen.choices or chosen.overview or is_about_open_page or findings.choices):
        inquiry.fell_back = True
        inquiry.warnings.append("The model chose no section, so sections were found by their words instead.")
    if is_about_open_page:
        return replace(findings, extent="overview", choices=here)
    unchanged = inquiry.keywords is findings.scorer.keywords
    again = findings if unchanged else await asyncio.to_thread(by_words, inquiry, sources)
    return replace(
        again,
        choices=[] if chosen.overview else chosen.choices + findings.choices,
        extent="overview" if chosen.overview else "sections",
    )


def by_words(inquiry: Inquiry, sources: list[Source]) -> Findings:
    scorer = Scorer(inquiry.keywords, sources, inquiry.library.glossaries())
    return Findings(sources, scorer, rank_excerpts(sources, scorer))


def assemble(inquiry: Inquiry, findings: Findings, budget: Budget) -> list[Piece]:
    """Best first. It counts tokens, so call it off the event loop."""
    if findings.extent == "survey":
        return mentions(findings.sources, inquiry.sought)
    if findings.extent == "overview":
        return overview(findings.sources, budget, findings.choices)
    chosen = from_choices(findings.choices, findings.hits)
    candidates, worths = _ranked(chosen, findings, budget)
    pieces = pack(with_linked(candidates, worths, findings.sources), budget, findings.scorer)
    report_left_out(inquiry, chosen, pieces)
    inquiry.overlap_tokens = sum(piece.overlap_tokens for piece in pieces)
    return [
        piece if piece.reason else replace(piece, reason=explain(piece.passages, findings.scorer)) for piece in pieces
    ]


def _open_page(inquiry: Inquiry, sources: list[Source]) -> list[Choice]:
    url = inquiry.request.current_url
    pages = (Choice(source, page_at(source.volume, url), "The page that is open") for source in sources if url)
    return [page for page in pages if page.nodes][:1]


def _ranked(chosen: Sequence[Candidate], findings: Findings, budget: Budget) -> tuple[list[Candidate], list[float]]:
    """The candidates, and what each is worth. A request for some number of pages gets that many, if so many match."""
    found = findings.hits[: max(MAX_HITS, budget.pages or 0)]
    hits = [Candidate(hit.source, hit.excerpt, "") for hit in found]
    if not chosen:
        shares_of_best = (hit.score / (found[0].score or 1) for hit in found)
        return hits, list(accumulate(shares_of_best, min))
    taken = {(each.source, each.excerpt.place) for each in chosen}

    def not_chosen(some: list[Candidate]) -> list[Candidate]:
        return [each for each in some if (each.source, each.excerpt.place) not in taken]

    turns = TURNS_BEFORE_HITS * len(findings.choices)
    first = chosen[:turns]
    added = [*not_chosen(hits[:ADDED_HITS]), *chosen[turns:]]
    filling = not_chosen(hits[ADDED_HITS:]) if budget.pages else []
    return [*first, *added, *filling], [1.0] * len(first) + [ADDED_WORTH] * len(added) + [0.0] * len(filling)
