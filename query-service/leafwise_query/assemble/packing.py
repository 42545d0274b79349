"""Fill the budget with whole excerpts, and the last of it with whole passages."""

from collections.abc import Iterable
from dataclasses import dataclass

from leafwise_core.schemas.answers import SearchRequest
from leafwise_core.tokens import count_tokens
from leafwise_query.assemble.candidates import Candidate
from leafwise_query.assemble.pieces import Piece, keyed_line, section_tag
from leafwise_query.library.passages import Passage
from leafwise_query.library.protocol import Source
from leafwise_query.rank.scoring import Scorer

# About ten ordinary pages.
DEFAULT_TOKENS = 8000
# A dense page of tables. A request for some number of pages gets the tokens to hold them.
TOKENS_A_PAGE = 2500
# Stands in for a key while passages are costed; no real key takes more tokens.
LONGEST_KEY = "s99999"


@dataclass(frozen=True, slots=True)
class Budget:
    tokens: int
    pages: int | None = None

    @classmethod
    def of(cls, request: SearchRequest) -> "Budget":
        return cls(
            request.max_tokens or max(DEFAULT_TOKENS, TOKENS_A_PAGE * (request.max_pages or 0)), request.max_pages
        )


def pack(candidates: Iterable[Candidate], budget: Budget, scorer: Scorer) -> list[Piece]:
    """In the candidates' order. Tokens are counted as the model will be sent them."""
    pieces: list[Piece] = []
    pages: set[tuple[Source, int]] = set()
    room = budget.tokens
    for candidate in candidates:
        page = (candidate.source, candidate.excerpt.page)
        if page not in pages and len(pages) == budget.pages:
            continue
        passages = candidate.source.volume.passages(candidate.excerpt)
        kept, cost = _fitting(candidate, passages, room, scorer)
        whole = kept.issuperset(passages)
        if kept:
            pieces.append(Piece(candidate.source, candidate.excerpt, candidate.reason, tuple(sorted(kept)), whole))
            pages.add(page)
            room -= cost
        if pieces and not whole:
            break
    return pieces


def _fitting(candidate: Candidate, passages: list[Passage], room: int, scorer: Scorer) -> tuple[set[Passage], int]:
    """All the passages, or else the best that fit, with their cost. A row never comes without its header."""
    volume = candidate.source.volume
    overhead = count_tokens(section_tag(candidate.source, candidate.excerpt.node, "") + "\n")
    # Only the first passage can continue a table whose header is on an earlier page.
    costs = {
        passage: count_tokens(keyed_line(LONGEST_KEY, passage) + "\n")
        for passage in [*volume.header(passages[0]), *passages]
    }
    if (cost := overhead + sum(costs.values())) <= room:
        return set(costs), cost
    kept: set[Passage] = set()
    spent = overhead
    for passage in sorted(passages, key=lambda passage: -scorer.score(passage.text)):
        needed = {passage, *volume.header(passage)} - kept
        if spent + (cost := sum(costs[each] for each in needed)) <= room:
            kept |= needed
            spent += cost
    return kept, spent
