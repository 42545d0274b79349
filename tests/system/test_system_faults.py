"""Replicas on Postgres, Redis and S3. `bench/faults.py` is the long form."""

import pytest

from leafwise_core.config import PORTS
from support.api import Api, connected, ok
from support.faults import FaultRun, occupy_both_gateways, replicated, rows, stray_blobs
from support.model_server import ScriptedModel
from support.processes import eventually


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, model, s3_server):
    with replicated(tmp_path_factory.mktemp("replicas"), model, s3_server, ["gateway", "chat"]) as deployment:
        yield deployment


@pytest.fixture
def api(deployment):
    with Api(deployment.url) as api:
        yield api
        for document in api.documents():
            ok(api.delete(f"/api/documents/{document['doc_id']}"))


async def test_a_long_polling_client_needs_no_sticky_sessions(api):
    async with connected(str(api.base_url), "polling") as socket:
        for _ in range(4):
            await socket.send("unwatch", conversation_id=1)


def test_a_dead_gateways_jobs_are_finished_by_the_other(api, deployment, model):
    doc_ids, go_on = occupy_both_gateways(api, deployment, model)

    with deployment.without("gateway"):
        go_on()
        for doc_id in doc_ids:
            assert api.document_when(doc_id, lambda each: each["summaries"] != "running")["summaries"] == "done"


def test_nothing_is_lost_while_every_service_and_store_is_killed_in_turn(api, deployment, model, s3_server):
    run = FaultRun(deployment, model)
    run.run(documents=20, victims=["postgres", "redis", *PORTS])
    eventually(lambda: not run.unfinished(), "every document to be finished")

    assert run.wrongs() == []
    assert run.answers["model"]
    # As if two minutes had passed. Deleting a document sets off a sweep.
    rows(deployment, "UPDATE loose_blobs SET held_until = NULL")
    ok(api.delete(f"/api/documents/{min(run.expected)}"))
    assert stray_blobs(deployment, s3_server) == set()
