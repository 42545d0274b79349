"""Questions put to files that are read on the spot. Nothing is stored, and the model comes from the environment."""

from collections.abc import AsyncIterator
from pathlib import Path

from leafwise.cli.files import index_file
from leafwise_core.model import Model
from leafwise_core.schemas.answers import QueryRequest, SearchRequest, SearchResult
from leafwise_core.schemas.documents import Card
from leafwise_core.schemas.events import AnswerEvent
from leafwise_core.schemas.usage import ModelCall
from leafwise_query.answering import answer
from leafwise_query.memory import MemoryLibrary
from leafwise_query.searching import search
from leafwise_settings.environment import settings_from_environment
from leafwise_tree.card import card_of


class Files:
    def __init__(self, paths: list[Path], password: str | None) -> None:
        self._settings = settings_from_environment()
        self._model = Model(self._settings, _keep_no_record) if self._settings.has_model else None
        self._library = MemoryLibrary()
        for path in paths:
            content, tree = index_file(path, password, self._settings)
            card = Card.model_validate(card_of(content, tree))
            self._library.add(path.name.encode(errors="replace").decode(), content, tree, card)

    async def search(self, request: SearchRequest) -> SearchResult:
        return await search(request, self._library, self._settings, self._model)

    def answer(self, request: QueryRequest) -> AsyncIterator[AnswerEvent]:
        return answer(request, self._library, self._settings, self._model)


async def _keep_no_record(_: ModelCall) -> None:
    """There is no usage table here. The answer still reports its own usage."""
