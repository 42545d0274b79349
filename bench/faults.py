"""Kills every process in turn under a stream of uploads and questions, and counts what was lost.

    PYTHONPATH=tests python bench/faults.py [DOCUMENTS]

Two replicas of each service run on real Postgres, Redis and SeaweedFS (`make seaweedfs`), with a scripted model.
"""

import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leafwise_core.config import PORTS
from support.api import Api, ok
from support.faults import FaultRun, jobs_by_gateway, occupy_both_gateways, replicated, stray_blobs
from support.model_server import ScriptedModel
from support.servers import running_s3

# A blob's hold, the next round of tidying, and some to spare.
PATIENCE_SECONDS = 240


def seconds_until(is_so: Callable[[], object]) -> float:
    started = time.monotonic()
    while not is_so():
        if time.monotonic() - started > PATIENCE_SECONDS:
            return float("inf")
        time.sleep(0.25)
    return time.monotonic() - started


def takeover_seconds(deployment: Any, model: Any, how: signal.Signals) -> float:
    """From the signal until no job is left in that gateway's name."""
    with Api(deployment.url) as api:
        doc_ids, go_on = occupy_both_gateways(api, deployment, model)
        deployment.processes["gateway"].send(how)
        seconds = seconds_until(lambda: len(jobs_by_gateway(deployment)) < 2)
        with deployment.without("gateway"):
            go_on()
        for doc_id in doc_ids:
            api.document_when(doc_id, lambda document: document["summaries"] == "done")
            ok(api.delete(f"/api/documents/{doc_id}"))
    return seconds


def main(documents: int) -> bool:
    with (
        tempfile.TemporaryDirectory() as name,
        ScriptedModel() as model,
        running_s3(folder := Path(name)) as s3,
        replicated(folder, model, s3, list(PORTS)) as deployment,
    ):
        for how in (signal.SIGKILL, signal.SIGSTOP):
            print(f"jobs taken over after {how.name}: {takeover_seconds(deployment, model, how):.1f} s", flush=True)

        run, started = FaultRun(deployment, model), time.monotonic()
        run.run(documents, [*PORTS, "postgres", *(f"{service}-2" for service in PORTS), "redis", "frontend"])
        seconds_until(lambda: not run.unfinished())
        print(f"{documents} uploads in {time.monotonic() - started:.0f} s; unfinished: {len(run.unfinished())}")
        print(
            "documents:", dict(Counter(f"{each['status']}, summaries {each['summaries']}" for each in run.documents()))
        )
        print("questions:", dict(run.answers))
        print("sent again after:", dict(run.refusals))
        print("wrong:", wrongs := run.wrongs(), flush=True)

        print("stray blobs at the end:", len(stray_blobs(deployment, s3)), flush=True)
        swept = seconds_until(lambda: not stray_blobs(deployment, s3))
        print(f"none after {swept:.0f} s; spool folders left:", spooled := len(list(folder.rglob("*.leafwise-spool"))))
        return not (wrongs or spooled or run.unfinished() or stray_blobs(deployment, s3))


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 200))
