"""An excerpt made ready to send: split, framed and counted once, and kept for as long as its volume is."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from leafwise_core.content import CELL_BREAK
from leafwise_core.tokens import count_tokens
from leafwise_query.assemble.tables import frame_of
from leafwise_query.library.passages import Passage
from leafwise_query.library.volume import Excerpt, Volume
from leafwise_query.prompts import as_data

# Stands in for a key while passages are costed; no real key takes more tokens.
LONGEST_KEY = "s99999"


@dataclass(frozen=True, slots=True)
class Sheet:
    needs: dict[Passage, list[Passage]]
    """The excerpt's own passages, each with those that must travel with it."""
    tokens: dict[Passage, int]
    """Of all of those, as the model is sent them."""


_sheets: WeakKeyDictionary[Volume, dict[int, Sheet]] = WeakKeyDictionary()


def sheet_of(volume: Volume, excerpt: Excerpt) -> Sheet:
    sheets = _sheets.setdefault(volume, {})
    if excerpt.place not in sheets:
        sheets[excerpt.place] = _prepared(volume, excerpt)
    return sheets[excerpt.place]


def keyed_line(key: str, passage: Passage) -> str:
    return f"[{key}] {as_data(passage.text.replace(CELL_BREAK, ' | ') if passage.is_row else passage.text)}"


def _prepared(volume: Volume, excerpt: Excerpt) -> Sheet:
    passages = volume.passages(excerpt)
    tables = {passage.block for passage in passages if passage.is_row}
    frames = {place: frame_of(volume.content.blocks, excerpt.node, place) for place in tables}
    needs = {passage: frames[passage.block].around(passage) if passage.is_row else [] for passage in passages}
    everything = set(passages).union(*needs.values())
    return Sheet(needs, {passage: count_tokens(keyed_line(LONGEST_KEY, passage) + "\n") for passage in everything})
