"""A conversation's earlier turns, as the model should see them."""

import re
from collections.abc import Sequence

from leafwise_core.schemas.answers import Answer, Exchange
from leafwise_core.schemas.conversations import Turn

WITHHELD = "(This answer is left out: a document that it cited has changed since.)"

# Escapes are matched too, and kept, so that `\[1\]` is never taken for a marker.
_ESCAPE_OR_MARKER = re.compile(r"(\\.)| ?\[\d+\]")


def history_of(turns: Sequence[Turn]) -> list[Exchange]:
    return [Exchange(question=turn.question, answer=_retold(turn.result)) for turn in turns if turn.result]


def _retold(result: Answer) -> str:
    """Old markers would be copied into the new answer, and a replaced or deleted file must not feed it."""
    if any(citation.outdated for citation in result.citations):
        return WITHHELD
    return _ESCAPE_OR_MARKER.sub(lambda match: match[1] or "", result.answer)
