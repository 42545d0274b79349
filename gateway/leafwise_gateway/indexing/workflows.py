"""The durable workflows, and the DBOS job log that holds them. A process can have only one open.

Everything here blocks, and runs in threads. Given an event loop, DBOS would replace its default executor and
shut that down on exit, under the other services' feet. So the workflows are plain functions that hand each
step to the server's loop.
"""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, SetEnqueueOptions
from dbos import error as dbos_error

from leafwise_core.config import Config
from leafwise_core.database import database_url
from leafwise_gateway.indexing.job import AnyJob, Job, JobKind, ReviewJob
from leafwise_gateway.indexing.presence import Presence
from leafwise_gateway.indexing.steps import Steps

APPLICATION = "leafwise"
# DBOS resumes only the jobs of its own version. Change this when a workflow's steps change, and only then:
# the sweep starts afresh what the old version left unfinished.
WORKFLOWS_VERSION = "2"
# A queue for each kind, so that a slow model holds up no upload. Four lets small files pass a huge one.
JOBS_AT_ONCE: dict[JobKind, int] = {"index": 4, "summarise": 4, "review": 4}
# A finished job is kept only for whoever looks into a failure.
KEEP_FINISHED = timedelta(days=7)
PRUNE_AT_ONCE = 500

RunStep = Callable[[Callable[[Any], Awaitable[bool]], AnyJob], bool]
Fields = dict[str, Any]


class Workflows:
    def __init__(self, steps: Steps, run: RunStep, on_settled: Callable[[int], None]) -> None:
        def step(work: Callable[[Any], Awaitable[bool]], job: AnyJob) -> bool:
            return DBOS.run_step({"name": work.__name__}, run, work, job)

        @DBOS.workflow(name="index")
        def index(fields: Fields) -> None:
            job = Job(**fields)
            if step(steps.read, job) and step(steps.build, job):
                self.enqueue("summarise", job)
            on_settled(job.doc_id)
            DBOS.wake_queue("index")

        @DBOS.workflow(name="summarise")
        def summarise(fields: Fields) -> None:
            step(steps.summarise, Job(**fields))
            DBOS.wake_queue("summarise")

        @DBOS.workflow(name="review")
        def review(fields: Fields) -> None:
            step(steps.review, ReviewJob(**fields))
            DBOS.wake_queue("review")

        self._workflows = {"index": index, "summarise": summarise, "review": review}
        self._presence: Presence | None = None

    def launch(self, config: Config) -> None:
        """Open the job log, and resume what was under way."""
        url = _job_log_url(config)
        # SQLite serves one gateway, which finds its own jobs again under DBOS's default name.
        if not url.startswith("sqlite"):
            self._presence = Presence(database_url(config), _busy_gateways, _take_over)
            self._presence.arrive()
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": WORKFLOWS_VERSION,
                "executor_id": self._presence.name if self._presence else None,
                "system_database_url": url,
                "sys_db_pool_size": 8,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                # Shutting down waits for one turn of this loop, which has nothing to do here.
                "notification_listener_polling_interval_sec": 0.1,
            }
        )
        DBOS.migrate(url)
        _register_queues(url)
        DBOS.launch()
        if self._presence:
            self._presence.watch()

    def enqueue(self, kind: JobKind, job: AnyJob) -> None:
        """Unless the same work is already waiting or running."""
        with suppress(dbos_error.DBOSQueueDeduplicatedError), SetEnqueueOptions(deduplication_id=_identity(job)):
            DBOS.enqueue_workflow(kind, self._workflows[kind], asdict(job))
        DBOS.wake_queue(kind)

    def prune(self) -> None:
        before = (datetime.now(UTC) - KEEP_FINISHED).isoformat()
        old = DBOS.list_workflows(completed_before=before, limit=PRUNE_AT_ONCE, load_input=False, load_output=False)
        if old:
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def close(self) -> None:
        if self._presence:
            self._presence.leave()
        DBOS.destroy(destroy_registry=True)


def _busy_gateways() -> set[str]:
    running = DBOS.list_workflows(status="PENDING", app_version=WORKFLOWS_VERSION, load_input=False, load_output=False)
    return {workflow.executor_id for workflow in running if workflow.executor_id}


def _take_over(gateways: list[str]) -> None:
    """Their jobs go back in the queue. Of several gateways that do this at once, only one moves each job."""
    DBOS.recover_workflows(gateways)
    for kind in JOBS_AT_ONCE:
        DBOS.wake_queue(kind)


def _identity(job: AnyJob) -> str:
    """With the workflows' version, so that a job stranded by an upgrade does not stand in its successor's way."""
    return f"{WORKFLOWS_VERSION}:{job.subject}"


def _register_queues(url: str) -> None:
    """Before the launch: DBOS takes a second to notice a queue that is registered after."""
    client = DBOSClient(system_database_url=url, application_name=APPLICATION)
    try:
        for kind, at_once in JOBS_AT_ONCE.items():
            client.register_queue(kind, worker_concurrency=at_once, on_conflict="always_update")
    finally:
        client.destroy()


def _job_log_url(config: Config) -> str:
    url = database_url(config)
    if url.get_backend_name() != "sqlite":
        return url.render_as_string(hide_password=False)
    # SQLite has one writer at a time, so the jobs have a file of their own.
    path = Path(str(url.database)).with_suffix(".jobs.db")
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    return url.set(database=str(path)).render_as_string()
