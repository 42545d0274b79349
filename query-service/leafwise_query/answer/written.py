"""The second model call: from evidence to a written answer."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from dataclasses import replace

from leafwise_core.errors import ModelError
from leafwise_core.model import Message, Model
from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.assemble.packing import Budget
from leafwise_query.assemble.pieces import Piece, with_keys
from leafwise_query.inquiry import Inquiry
from leafwise_query.prompts import MAY_ASK, MORE, SEEN_PART, answer_messages
from leafwise_query.verify.citations import Citer
from leafwise_query.verify.markers import MarkerReader
from leafwise_query.window import recent_turns, reply_tokens, room_beside

MAX_MISSING_CHARACTERS = 300


class MoreWanted(Exception):
    """The model asked for other evidence, and wrote no answer."""

    def __init__(self, missing: str) -> None:
        self.missing = missing


def evidence_budget(inquiry: Inquiry, share: float) -> Budget:
    """What was asked for, as far as the model's context allows."""
    budget = Budget.of(inquiry.request)
    room = room_beside(_messages(inquiry, "", SEEN_PART + MAY_ASK), inquiry.settings)
    return replace(budget, tokens=int(share * min(budget.tokens, room)))


async def written_answer(
    inquiry: Inquiry, model: Model, pieces: Sequence[Piece], note: str, may_ask: bool
) -> AsyncGenerator[CitationEvent | TokenEvent, None]:
    evidence = await asyncio.to_thread(with_keys, pieces)
    reader, citer = MarkerReader(), Citer(evidence.quotes)
    messages = _messages(inquiry, evidence.text, note)
    async with aclosing(model.stream(messages, purpose="answer", max_tokens=reply_tokens(inquiry.settings))) as chunks:
        async for chunk in _unless_asking(chunks) if may_ask else chunks:
            for event in citer.events(reader.feed(chunk)):
                yield event
    for event in citer.events(reader.finish()):
        yield event
    if not citer.has_text:
        raise ModelError("empty_reply", "It wrote no answer.")
    inquiry.warnings += citer.warnings()


async def _unless_asking(chunks: AsyncIterator[str]) -> AsyncIterator[str]:
    """Holds the reply back for as long as it could be a request for more."""
    held = ""
    async for chunk in chunks:
        held += chunk
        if not MORE.startswith(held.lstrip(' \n*"')[: len(MORE)]):
            break
    else:
        if MORE in held:
            raise MoreWanted(held.partition(MORE)[2].strip(' \n*"')[:MAX_MISSING_CHARACTERS])
    yield held
    async for chunk in chunks:
        yield chunk


def _messages(inquiry: Inquiry, evidence: str, note: str) -> list[Message]:
    history = recent_turns(inquiry.history, inquiry.settings)
    return answer_messages(evidence, note, history, inquiry.request.question, inquiry.restated)
