"""The call that chooses documents from their cards."""

import asyncio

from pydantic import BaseModel

from leafwise_core.model import Message, Model
from leafwise_core.tokens import count_tokens
from leafwise_query.inquiry import Inquiry
from leafwise_query.library.protocol import Entry
from leafwise_query.prompts import as_data, routing_messages
from leafwise_query.window import recent_turns, reply_tokens, room_beside

SHORTLIST = 20
FIELD_CHARACTERS = 100


class Routing(BaseModel):
    question: str = ""
    documents: list[int]
    everywhere: list[str] = []


async def choose_documents(inquiry: Inquiry, model: Model, fits: dict[int, float], most: int) -> list[int]:
    """Their ids. A question that is put to every document sets `inquiry.sought` instead."""
    ranked = sorted(inquiry.entries, key=lambda entry: -fits.get(entry.doc_id, 0))[:SHORTLIST]
    listed, messages = await asyncio.to_thread(_prompt, inquiry, ranked, most)
    reply = await model.json(messages, Routing, purpose="route", max_tokens=reply_tokens(inquiry.settings))
    inquiry.restate(reply.question)
    inquiry.sought = [phrase for phrase in reply.everywhere if phrase.strip()]
    chosen = [listed[number - 1].doc_id for number in dict.fromkeys(reply.documents) if 1 <= number <= len(listed)]
    if not chosen and not inquiry.sought:
        inquiry.warnings.append("The model found no document that fits the question, so the nearest were searched.")
    return chosen[:most]


def _prompt(inquiry: Inquiry, ranked: list[Entry], most: int) -> tuple[list[Entry], list[Message]]:
    asked = (len(inquiry.entries), recent_turns(inquiry.history, inquiry.settings), inquiry.request.question, most)
    room = room_beside(routing_messages([], *asked), inquiry.settings)
    fitting = [entry for entry in ranked if (room := room - count_tokens(f"99 | {_card(entry)}\n")) > 0]
    listed = sorted(fitting, key=lambda entry: entry.doc_id)
    return listed, routing_messages([f"{number} | {_card(entry)}" for number, entry in enumerate(listed, 1)], *asked)


def _card(entry: Entry) -> str:
    card = entry.card
    subject = "" if card.subject in card.title else card.subject
    fields = (entry.name, card.title, subject, card.period, card.description)
    return " | ".join(as_data(field[:FIELD_CHARACTERS]) for field in fields if field)
