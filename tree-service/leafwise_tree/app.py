"""The tree service: a version's stored content to its tree, and then to its summaries."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from leafwise_core.config import Config
from leafwise_core.model import Model
from leafwise_core.rpc import ServiceApp
from leafwise_core.schemas.documents import Card, Document, VersionFacts
from leafwise_core.schemas.settings import Settings, TreeSettings
from leafwise_core.schemas.usage import SummaryEstimate
from leafwise_core.services.settings import SettingsService
from leafwise_core.services.storage import StorageService
from leafwise_core.services.tree import TreeService
from leafwise_core.workers import WorkerPool
from leafwise_tree import jobs
from leafwise_tree.excerpts import Excerpt
from leafwise_tree.summaries import Summariser, batch_tokens, estimate, excerpt_tokens

JOB_SECONDS = 300.0
"""Thousands of pages take seconds, so a job that takes this long is hung."""


def create_app(config: Config, *, storage: StorageService, settings: SettingsService) -> ServiceApp[TreeService]:
    pool = WorkerPool(preload=(jobs.__name__,))

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        async with aclosing(pool):
            yield

    return ServiceApp("tree", TreeService, Trees(storage, settings, pool), config, lifespan)


@dataclass(frozen=True)
class Trees:
    storage: StorageService
    settings: SettingsService
    pool: WorkerPool

    async def check(self) -> None:
        """It keeps nothing, so it is well whenever it answers."""

    async def build(self, doc_id: int, version: int) -> Document:
        settings = await self.settings.current()
        content = await self.storage.get_content(doc_id, version)
        built = await self.pool.run(jobs.build, content, timeout=JOB_SECONDS)
        facts = VersionFacts(
            num_pages=built.num_pages, card=Card(title=built.title), warnings=built.warnings, terms=built.terms
        )
        # Copied, not passed as a subclass: the whole settings hold the key.
        config = TreeSettings(**settings.model_dump(include=set(TreeSettings.model_fields)))
        return await self.storage.publish(doc_id, version, facts, config, built.tree)

    async def summarise(self, doc_id: int, version: int) -> AsyncIterator[float]:
        settings = await self.settings.current()
        if not _summaries_are_on(settings):
            return
        wanted, missing = await self._excerpts(doc_id, version, settings)
        if not missing:
            yield 1.0
            return
        store = partial(self.storage.put_summaries, doc_id, settings.navigation_model)
        summariser = Summariser(Model(settings, self.storage.record_call), doc_id, store)
        async with aclosing(summariser.write(missing, batch_tokens(settings.context_tokens))) as progress:
            async for written in progress:
                yield (len(wanted) - len(missing) + written) / len(wanted)

    async def estimate_summaries(self, doc_id: int, version: int) -> SummaryEstimate:
        settings = await self.settings.current()
        _, missing = await self._excerpts(doc_id, version, settings) if _summaries_are_on(settings) else ([], [])
        return await asyncio.to_thread(estimate, missing, settings)

    async def _excerpts(self, doc_id: int, version: int, settings: Settings) -> tuple[list[Excerpt], list[Excerpt]]:
        """Those that deserve a summary, and those of them that this model has not summarised."""
        content = await self.storage.get_content(doc_id, version)
        tree = await self.storage.get_tree(doc_id, version)
        limit = excerpt_tokens(settings.context_tokens)
        wanted = await self.pool.run(jobs.excerpts, content, tree, limit, timeout=JOB_SECONDS)
        stored = await self.storage.get_summaries(doc_id, settings.navigation_model)
        return wanted, [excerpt for excerpt in wanted if excerpt.key not in stored]


def _summaries_are_on(settings: Settings) -> bool:
    return settings.has_model and settings.if_add_node_summary
