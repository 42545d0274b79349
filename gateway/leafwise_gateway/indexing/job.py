from dataclasses import dataclass
from typing import Literal, Self

from leafwise_core.context import Caller, RequestContext, current_request

JobKind = Literal["index", "summarise", "review"]


@dataclass(frozen=True, slots=True)
class Job:
    """All that the job log holds of a piece of work: ids. It is stored, so a new field needs a default."""

    doc_id: int
    version: int
    request_id: str
    user_id: int

    @classmethod
    def for_request(cls, doc_id: int, version: int) -> Self:
        context = current_request()
        return cls(doc_id, version, context.request_id, context.caller.user_id)

    @property
    def context(self) -> RequestContext:
        """Work that was accepted is finished, even if whoever asked for it has since lost access."""
        return RequestContext(self.request_id, Caller(self.user_id, is_system=True))

    @property
    def subject(self) -> str:
        return f"{self.doc_id}:{self.version}"


@dataclass(frozen=True, slots=True)
class ReviewJob:
    review_id: int
    run: int
    request_id: str
    user_id: int

    @property
    def context(self) -> RequestContext:
        """As its owner, who reaches only what they may read, and pays."""
        return RequestContext(self.request_id, Caller(self.user_id, is_admin=False))

    @property
    def subject(self) -> str:
        return f"{self.review_id}:{self.run}"


AnyJob = Job | ReviewJob
