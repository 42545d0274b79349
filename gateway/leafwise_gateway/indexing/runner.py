"""The event loop's side of the job log: it opens the log, adds jobs, and runs their steps."""

import asyncio
import concurrent.futures
import contextvars
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from leafwise_core.config import Config
from leafwise_core.context import within
from leafwise_core.errors import UnavailableError
from leafwise_gateway.indexing.job import AnyJob, JobKind
from leafwise_gateway.indexing.steps import Steps

if TYPE_CHECKING:
    from leafwise_gateway.indexing.workflows import Workflows

log = logging.getLogger("leafwise.gateway")

# The database may start after the gateway.
REOPEN_SECONDS = 2.0


class JobRunner:
    def __init__(self, config: Config, steps: Steps, on_settled: Callable[[int], None]) -> None:
        self._config = config
        self._steps = steps
        self._on_settled = on_settled
        self._loop = asyncio.get_running_loop()
        # One thread, so that jobs join their queue in order, and closing waits for opening.
        self._thread = concurrent.futures.ThreadPoolExecutor(1, "job-log")
        self._workflows: Workflows | None = None
        self._failed_to_open = False
        self._closing = False
        self._running: set[asyncio.Task[object]] = set()

    async def open(self) -> None:
        """Returns once the job log is open, however many tries that takes."""
        while True:
            try:
                await self._in_thread(self._launch)
                self._failed_to_open = False
                return
            except Exception as error:
                log.warning("Could not open the job log: %s", error)
                self._failed_to_open = True
                await asyncio.sleep(REOPEN_SECONDS)

    def check(self) -> None:
        if self._failed_to_open:
            raise UnavailableError("job_log_unavailable", "The job log cannot be opened. Check the database.")

    async def enqueue(self, kind: JobKind, job: AnyJob) -> None:
        self.check()
        # Shielded: on a slow start the job keeps its place behind the opening, though the request stops waiting.
        await asyncio.shield(self._in_thread(self._enqueue, kind, job))

    async def prune(self) -> None:
        if self._workflows is not None:
            await self._in_thread(self._workflows.prune)

    async def close(self) -> None:
        """Steps under way are broken off, and the next start repeats them."""
        self._closing = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        await self._in_thread(self._destroy)
        self._thread.shutdown()

    async def _in_thread(self, function: Callable[..., None], *arguments: object) -> None:
        await self._loop.run_in_executor(self._thread, function, *arguments)

    def _launch(self) -> None:
        # Importing DBOS is slow, and the server need not wait for it.
        from leafwise_gateway.indexing.workflows import Workflows

        self._destroy()
        self._workflows = Workflows(self._steps, self._run_from_thread, self._settled_from_thread)
        self._workflows.launch(self._config)

    def _enqueue(self, kind: JobKind, job: AnyJob) -> None:
        if self._workflows is not None:
            self._workflows.enqueue(kind, job)

    def _destroy(self) -> None:
        if self._workflows is not None:
            self._workflows.close()
            self._workflows = None

    def _settled_from_thread(self, doc_id: int) -> None:
        self._loop.call_soon_threadsafe(self._on_settled, doc_id)

    def _run_from_thread(self, step: Callable[[Any], Awaitable[bool]], job: AnyJob) -> bool:
        if self._closing:
            raise asyncio.CancelledError
        # In an empty context, so that DBOS's record of the running workflow stays in its own thread.
        future = contextvars.Context().run(asyncio.run_coroutine_threadsafe, self._run(step, job), self._loop)
        try:
            return future.result()
        except concurrent.futures.CancelledError:
            # DBOS would record an `Exception` as the step's outcome. This leaves the job to be resumed.
            raise asyncio.CancelledError from None

    async def _run(self, step: Callable[[Any], Awaitable[bool]], job: AnyJob) -> bool:
        task = asyncio.current_task()
        if self._closing or task is None:
            raise asyncio.CancelledError
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        with within(job.context):
            return await step(job)
