from typing import Annotated

from fastapi import APIRouter, Body

from leafwise_core.schemas.base import Input, Paged
from leafwise_core.schemas.conversations import Conversation, Transcript
from leafwise_core.schemas.documents import Name
from leafwise_gateway.dependencies import Id, Limit, Offset, Services
from leafwise_gateway.openapi import problems

router = APIRouter(prefix="/api/conversations", tags=["conversations"])

EXAMPLE = {"title": "Capital spending"}


class NewConversation(Input):
    title: Name | None = None
    """Without one, its first question becomes its title."""


class ConversationTitle(Input):
    title: Name


@router.get("")
async def list_conversations(services: Services, limit: Limit = 100, offset: Offset = 0) -> Paged[Conversation]:
    return await services.storage.list_conversations(limit, offset)


@router.post("", status_code=201)
async def create_conversation(
    services: Services, body: Annotated[NewConversation | None, Body(examples=[EXAMPLE])] = None
) -> Conversation:
    """Send its `conversation_id` with a question, and follow-ups are understood from the earlier turns."""
    return await services.storage.create_conversation(body.title if body and body.title else "")


@router.get("/{conversation_id}", responses=problems(404))
async def get_conversation(services: Services, conversation_id: Id) -> Transcript:
    return await services.storage.get_conversation(conversation_id)


@router.patch("/{conversation_id}", responses=problems(404))
async def rename_conversation(
    services: Services, conversation_id: Id, body: Annotated[ConversationTitle, Body(examples=[EXAMPLE])]
) -> Conversation:
    return await services.storage.rename_conversation(conversation_id, body.title)


@router.delete("/{conversation_id}", status_code=204, responses=problems(404))
async def delete_conversation(services: Services, conversation_id: Id) -> None:
    await services.storage.delete_conversation(conversation_id)
