"""The card as a model fills it in."""

from leafwise_core.model import Model
from leafwise_core.schemas.documents import Card
from leafwise_tree.excerpts import Excerpt
from leafwise_tree.headings import one_line
from leafwise_tree.prompts import DocumentCard, card_request

REPLY_TOKENS = 300
MAX_FIELD_CHARACTERS = 400


async def described(opening: Excerpt, model: Model, doc_id: int) -> Card:
    reply = await model.json(
        card_request(opening), DocumentCard, purpose="summarise", max_tokens=REPLY_TOKENS, doc_id=doc_id
    )
    fields = {name: one_line(text)[:MAX_FIELD_CHARACTERS] for name, text in reply}
    return Card.model_validate({name: text for name, text in fields.items() if text})
