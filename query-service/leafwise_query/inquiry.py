"""One question on its way through the pipeline: what was asked, and what the steps have to report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.schemas.answers import Exchange, SearchRequest, TraceStep
from leafwise_core.schemas.settings import Settings
from leafwise_core.schemas.usage import Usage
from leafwise_query.library.protocol import Entry, Library
from leafwise_query.rank.keywords import Keywords, keywords_of


@dataclass(slots=True)
class Inquiry:
    request: SearchRequest
    library: Library
    entries: list[Entry]
    """The documents in scope, at the versions that they had when the question was asked."""
    settings: Settings
    model: Model | None
    history: Sequence[Exchange] = ()

    keywords: Keywords = field(init=False)
    restated: str | None = None
    """A follow-up as the model put it, to stand alone."""
    fell_back: bool = False
    trace: list[TraceStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.keywords = keywords_of(self.request.question, [turn.question for turn in self.history])

    @property
    def usage(self) -> Usage:
        return self.model.usage if self.model else Usage()

    @property
    def went_wrong(self) -> bool:
        """The model failed, or its reply may be incomplete. Asking again may do better."""
        return self.fell_back or bool(self.model and self.model.warnings)

    def all_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.warnings, *(self.model.warnings if self.model else ())]))

    def note(self, stage: str, detail: str, doc_id: int | None = None, node: str | None = None) -> None:
        self.trace.append(TraceStep(stage=stage, detail=detail, doc_id=doc_id, node=node))

    def restate(self, question: str) -> None:
        self.restated = question
        self.keywords = keywords_of(question)
        self.note("navigate", f"Understood as: {question}")

    def fall_back(self, stage: str, error: ModelError) -> str:
        """Record that the model failed, and give the warning."""
        warning = f"The model failed, so passages were found by their words instead. {error.detail}"
        self.fell_back = True
        self.warnings.append(warning)
        self.note(stage, f"The model failed ({error.code}).")
        return warning
