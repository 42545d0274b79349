"""The second model call: from evidence to a written answer."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from leafwise_core.errors import ModelError
from leafwise_core.model import Message, Model
from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.assemble.packing import Budget
from leafwise_query.assemble.pieces import Piece, with_keys
from leafwise_query.inquiry import Inquiry
from leafwise_query.prompts import answer_messages
from leafwise_query.verify.citations import Citer
from leafwise_query.verify.markers import MarkerReader
from leafwise_query.window import recent_turns, reply_tokens, room_beside


def evidence_budget(inquiry: Inquiry, share: float) -> Budget:
    """What was asked for, as far as the model's context allows."""
    budget = Budget.of(inquiry.request)
    room = room_beside(_messages(inquiry, ""), inquiry.settings)
    return replace(budget, tokens=int(share * min(budget.tokens, room)))


async def written_answer(
    inquiry: Inquiry, model: Model, pieces: Sequence[Piece]
) -> AsyncGenerator[CitationEvent | TokenEvent, None]:
    evidence = await asyncio.to_thread(with_keys, pieces)
    reader, citer = MarkerReader(), Citer(evidence.quotes)
    messages = _messages(inquiry, evidence.text)
    async with aclosing(model.stream(messages, purpose="answer", max_tokens=reply_tokens(inquiry.settings))) as chunks:
        async for chunk in chunks:
            for event in citer.events(reader.feed(chunk)):
                yield event
    for event in citer.events(reader.finish()):
        yield event
    if not citer.has_text:
        raise ModelError("empty_reply", "It wrote no answer.")
    inquiry.warnings += citer.warnings()


def _messages(inquiry: Inquiry, evidence: str) -> list[Message]:
    history = recent_turns(inquiry.history, inquiry.settings)
    return answer_messages(evidence, history, inquiry.request.question, inquiry.restated)
