"""The answer so far. It is made from the events, so what was streamed and what is returned cannot differ."""

from dataclasses import dataclass, field

from leafwise_core.schemas.answers import Answer, ChosenNode, Citation, Mode
from leafwise_core.schemas.base import Problem
from leafwise_core.schemas.events import AnswerEvent, CitationEvent, NodesEvent, ResetEvent, TokenEvent
from leafwise_query.inquiry import Inquiry


@dataclass(slots=True)
class Draft:
    text: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    nodes: list[ChosenNode] = field(default_factory=list)

    @property
    def begun(self) -> bool:
        return bool(self.text or self.citations)

    def add(self, event: AnswerEvent) -> AnswerEvent:
        match event:
            case TokenEvent():
                self.text.append(event.text)
            case CitationEvent():
                self.citations.append(event.citation)
            case NodesEvent():
                self.nodes = event.nodes
            case ResetEvent():
                self.text, self.citations = [], []
        return event

    def finish(self, inquiry: Inquiry, mode: Mode, seconds: float) -> Answer:
        return Answer(
            answer="".join(self.text),
            mode=mode,
            citations=self.citations,
            relevant_nodes=self.nodes,
            trace=inquiry.trace,
            usage=inquiry.usage,
            warnings=inquiry.all_warnings(),
            model_error=Problem.of(inquiry.model_error) if inquiry.model_error else None,
            seconds=round(seconds, 3),
        )
