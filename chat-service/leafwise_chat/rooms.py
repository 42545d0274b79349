"""Who hears what. Every notice goes to a room, so access is a matter of who is let into which."""

from typing import Protocol

from leafwise_chat.messages import Notice


class Announce(Protocol):
    async def __call__(self, notice: Notice, room: str) -> None: ...


def user_room(user_id: int) -> str:
    """All of a user's sockets."""
    return f"user:{user_id}"


def conversation_room(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"
