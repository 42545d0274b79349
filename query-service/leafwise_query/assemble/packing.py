"""Fill the budget with whole excerpts, and the last of it with whole passages."""

from collections.abc import Iterable
from dataclasses import dataclass

from leafwise_core.errors import LeafwiseError
from leafwise_core.schemas.answers import SearchRequest
from leafwise_core.tokens import count_tokens
from leafwise_query.assemble.candidates import Candidate
from leafwise_query.assemble.pieces import Piece, section_tag
from leafwise_query.assemble.sheets import Sheet, sheet_of
from leafwise_query.library.passages import Passage
from leafwise_query.rank.scoring import Scorer

# With an outline of 6,000, a shortlist of documents, instructions and replies, a question stays under 15,000.
DEFAULT_TOKENS = 6000
# A dense page of tables. A request for some number of pages gets the tokens to hold them.
TOKENS_A_PAGE = 2500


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
    """In the candidates' order. A chosen document's share is held for it until it has had a turn."""
    candidates = list(candidates)
    waiting = {candidate.source for candidate in candidates if candidate.times_chosen}
    share = budget.tokens // max(len(waiting), 1)
    load = _Load(budget, scorer)
    for candidate in candidates:
        waiting.discard(candidate.source)
        held = share * len(waiting)
        if not load.add(candidate, held) and load.pieces and not held:
            break
    return load.pieces


class _Load:
    """What has been let in so far. Tokens are counted as the model will be sent them."""

    def __init__(self, budget: Budget, scorer: Scorer) -> None:
        self.pieces: list[Piece] = []
        self._room = budget.tokens
        self._max_pages = budget.pages
        self._scorer = scorer
        self._pages: set[tuple[int, int]] = set()
        self._sections: set[tuple[int, str]] = set()
        self._excerpts: set[tuple[int, int, int]] = set()
        self._texts: dict[tuple[int, int], dict[tuple[int, int], str]] = {}
        """By document and version, then by block and offset."""

    def add(self, candidate: Candidate, held: int) -> bool:
        """False if the tokens ran out."""
        source, excerpt, entry = candidate.source, candidate.excerpt, candidate.source.entry
        page, section = (entry.doc_id, excerpt.page), (entry.doc_id, excerpt.node.id)
        if page not in self._pages and len(self._pages) == self._max_pages:
            return True
        sheet = sheet_of(source.volume, excerpt)
        sent = self._texts.setdefault((entry.doc_id, entry.version), {})
        costs = _costs(sheet, sent, entry.name)
        if (entry.doc_id, entry.version, excerpt.place) in self._excerpts:
            return True
        overhead = 0 if section in self._sections else count_tokens(section_tag(source, excerpt.node, "") + "\n")
        kept = self._fitting(sheet, costs, self._room - held - overhead)
        whole = len(kept) == len(costs)
        if kept:
            saved = max(candidate.times_chosen - 1, 0) * sum(sheet.tokens[each] for each in kept)
            self.pieces.append(Piece(source, excerpt, candidate.reason, tuple(sorted(kept)), whole, saved))
            self._room -= overhead + sum(costs[each] for each in kept)
            self._pages.add(page)
            self._sections.add(section)
            self._excerpts.add((entry.doc_id, entry.version, excerpt.place))
            sent.update({(each.block, each.start): each.text for each in kept})
        return whole

    def _fitting(self, sheet: Sheet, costs: dict[Passage, int], room: int) -> set[Passage]:
        """All the passages, or else the best that fit. A row never comes without what it needs."""
        if sum(costs.values()) <= room:
            return set(costs)
        kept: set[Passage] = set()
        for passage in sorted(sheet.needs, key=lambda passage: -self._scorer.score(passage.text)):
            needed = {passage, *sheet.needs[passage]} - kept
            if (cost := sum(costs[each] for each in needed)) <= room:
                kept |= needed
                room -= cost
        return kept


def _costs(sheet: Sheet, sent: dict[tuple[int, int], str], name: str) -> dict[Passage, int]:
    """A passage that is already on its way, as a table's header may be, costs nothing more."""
    costs = dict(sheet.tokens)
    for passage in sheet.tokens:
        if (text := sent.get((passage.block, passage.start))) is None:
            continue
        if text != passage.text:
            detail = f"One version of {name} gave two texts for one place on page {passage.page}. Reindex it."
            raise LeafwiseError("conflicting_evidence", detail)
        costs[passage] = 0
    return costs
