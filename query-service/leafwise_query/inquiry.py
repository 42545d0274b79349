"""One question on its way through the pipeline: what was asked, and what the steps have to report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leafwise_core.errors import ModelError
from leafwise_core.model import Model
from leafwise_core.schemas.answers import Exchange, SearchRequest, TraceStep
from leafwise_core.schemas.settings import Settings
from leafwise_core.schemas.usage import QuestionUsage
from leafwise_query.library.protocol import Entry, Library
from leafwise_query.rank.keywords import Keywords, keywords_of

MAX_MODEL_WORDS = 12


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
    sought: list[str] = field(default_factory=list)
    """Phrases to look for in every document, if the question is which of them mention something."""
    fell_back: bool = False
    overlap_tokens: int = 0
    model_error: ModelError | None = None
    trace: list[TraceStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.keywords = keywords_of(self.request.question, [turn.question for turn in self.history])

    @property
    def usage(self) -> QuestionUsage:
        return self.model.usage_with_savings(self.overlap_tokens) if self.model else QuestionUsage()

    @property
    def went_wrong(self) -> bool:
        """The model failed, or its reply may be incomplete. Asking again may do better."""
        return self.fell_back or bool(self.model and self.model.warnings)

    def all_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.warnings, *(self.model.warnings if self.model else ())]))

    def note(self, stage: str, detail: str, doc_id: int | None = None, node: str | None = None) -> None:
        self.trace.append(TraceStep(stage=stage, detail=detail, doc_id=doc_id, node=node))

    def restate(self, question: str) -> None:
        """Takes a model's rewording of a follow-up. A first question needs none."""
        if self.history and not self.restated and question.strip():
            self.restated = question.strip()
            self.keywords = keywords_of(self.restated)
            self.note("navigate", f"Understood as: {self.restated}")

    def look_for(self, words: Sequence[str]) -> None:
        """Adds the words that a model expects the document to use."""
        if listed := ", ".join(words[:MAX_MODEL_WORDS]):
            self.keywords = keywords_of(f"{self.restated or self.request.question}\n{listed}")
            self.note("navigate", f"Looked for: {listed}")

    def fall_back(self, stage: str, error: ModelError) -> str:
        """Record that the model failed, and give the warning."""
        cause = "The model was not asked" if error.code == "spending_limit" else "The model failed"
        warning = f"{cause}, so passages were found by their words instead. {error.detail}"
        self.fell_back, self.model_error = True, error
        self.warnings.append(warning)
        self.note(stage, f"{cause} ({error.code}).")
        return warning
