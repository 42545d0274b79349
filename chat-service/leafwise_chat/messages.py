"""What crosses the socket. `docs/socket.md` says when each is sent."""

from datetime import datetime
from typing import ClassVar, Literal

from leafwise_core.schemas.base import Input, Problem, Schema
from leafwise_core.schemas.conversations import Transcript
from leafwise_core.schemas.documents import Document
from leafwise_core.schemas.events import AnswerEvent

ClientEvent = Literal["ask", "cancel", "watch", "unwatch"]


class Notice(Schema):
    """What the server sends unasked, as the Socket.IO event `event_name`."""

    event_name: ClassVar[str]


class DocumentsInProgress(Notice):
    event_name = "documents_in_progress"

    documents: list[Document]


class DocumentChanged(Notice):
    event_name = "document_changed"

    document: Document


class DocumentDeleted(Notice):
    event_name = "document_deleted"

    doc_id: int


class CollectionsChanged(Notice):
    """Which collections the user belongs to, or as what, or what they are called."""

    event_name = "collections_changed"


class QuestionStarted(Notice):
    event_name = "question_started"

    conversation_id: int
    question_id: str
    request_id: str
    """Finds the question in every service's log."""
    question: str
    doc_ids: list[int] | None
    created_at: datetime


class QuestionEvent(Notice):
    event_name = "question_event"

    conversation_id: int
    question_id: str
    seq: int
    """The event's place among its question's, from 0."""
    event: AnswerEvent
    turn_id: int | None = None
    """On `done` and `error`, the turn that the question became. Null if it could not be saved."""


class QuestionRef(Input):
    question_id: str


class ConversationRef(Input):
    conversation_id: int


class RunningQuestion(QuestionStarted):
    events: list[AnswerEvent]
    """All so far. Each one's index is its `seq`."""


class ConversationState(Schema):
    """Each of the conversation's questions is either a turn or running, never both."""

    conversation: Transcript
    running: list[RunningQuestion]


class Acknowledgement(Schema):
    """The reply to every client event. With no problem, the event took effect."""

    result: QuestionStarted | ConversationState | None = None
    problem: Problem | None = None
