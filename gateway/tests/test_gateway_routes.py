import re
from pathlib import Path

from leafwise_core.errors import UnavailableError
from leafwise_gateway.routes import status
from support.gateway import running_gateway, until

DOWN = UnavailableError("service_unavailable", "It is not answering.")


async def test_health_names_each_service_and_needs_all_but_the_cache(api, script, monkeypatch):
    healthy = (await api.get("/health")).json()
    assert healthy["status"] == "ok"
    assert set(healthy["services"]) == {"gateway", "document", "tree", "query", "chat", "storage", "cache", "settings"}

    script.faults["cache.check"] = [DOWN]
    reply = await api.get("/health")
    assert (reply.status_code, reply.json()["status"]) == (200, "degraded")
    assert reply.json()["services"]["cache"]["detail"] == "It is not answering."

    monkeypatch.setattr(status, "CHECK_SECONDS", 0.1)
    script.hold("tree.check")
    reply = await api.get("/health")
    assert (reply.status_code, reply.json()["services"]["tree"]["status"]) == (503, "down")


async def test_a_job_log_that_cannot_open_shows_in_health_and_loses_no_upload(config, script):
    obstacle = config.data_dir / "leafwise.jobs.db"
    obstacle.mkdir()
    async with running_gateway(config, script) as api:

        async def gateway_is_down():
            return (await api.get("/health")).json()["services"]["gateway"]["status"] == "down"

        await until(gateway_is_down)
        assert (await api.upload(wait=False)).json()["status"] == "queued"
        obstacle.rmdir()
        await api.reaches(1, status="indexed")
        assert not await gateway_is_down()


async def test_a_document_can_be_read_in_every_way(api):
    await api.upload()
    tree = (await api.get("/api/documents/1/tree?text=true")).json()
    pages = (await api.get("/api/documents/1/pages?offset=1")).json()

    assert tree["tree"][0]["text"] == "First page.\n\nSecond page."
    assert (await api.get("/api/documents/1/nodes/1")).json()["title"] == "Everything"
    assert (await api.get("/api/documents/1/pages/2")).json()["text"] == "Second page."
    assert (pages["total"], [page["page"] for page in pages["items"]]) == (2, [2])
    assert (await api.patch("/api/documents/1", json={"name": "Q1"})).json()["name"] == "Q1"
    assert (await api.get("/api/documents?search=Q1&limit=1")).json()["total"] == 1
    for path, code in [("2", 404), ("1/pages/3", 404), ("1/nodes/9", 404), ("one", 422), ("9" * 30, 404)]:
        reply = await api.get(f"/api/documents/{path}")
        assert (reply.status_code, reply.headers["content-type"]) == (code, "application/problem+json")


async def test_a_body_that_is_not_labelled_json_is_told_so(api):
    for headers in ({}, {"content-type": "application/x-www-form-urlencoded"}):
        reply = await api.post("/api/query", content='{"question": "How much?"}', headers=headers)
        assert (reply.status_code, reply.json()["code"]) == (415, "not_json")


async def test_deleting_works_while_the_query_service_is_down(api, script):
    await api.upload()
    script.faults["query.forget"] = [DOWN]

    assert (await api.delete("/api/documents/1")).status_code == 204
    assert (await api.get("/api/documents/1")).status_code == 404
    assert script.calls["query.forget"] == script.calls["cache.forget"] == [(1,)]
    assert await until(lambda: script.calls["document_deleted"]) == [(1,)]


async def test_collections_and_conversations_are_made_renamed_listed_and_deleted(api):
    for area, field, key in [("collections", "name", "collection_id"), ("conversations", "title", "conversation_id")]:
        made = await api.post(f"/api/{area}", json={field: "Draft"})
        path = f"/api/{area}/{made.json()[key]}"
        await api.patch(path, json={field: "Final"})

        assert made.status_code == 201
        assert "Final" in [item[field] for item in (await api.get(f"/api/{area}")).json()["items"]]
        assert [(await api.delete(path)).status_code for _ in range(2)] == [204, 404]
    assert (await api.post("/api/conversations")).status_code == 201


async def test_only_listed_origins_reach_the_api_and_the_socket(api):
    assert (await api.get("/socket.io/?EIO=4")).text == "socket at /socket.io/"
    assert (await api.get("/socket.io/health")).status_code == 404
    for path in ("/api/documents", "/socket.io/"):
        assert (await api.get(path, headers={"origin": "http://localhost:4000"})).status_code == 403
        listed = await api.get(path, headers={"origin": "http://localhost:3000"})
        assert (listed.status_code, listed.headers["access-control-allow-origin"]) == (200, "http://localhost:3000")


async def test_the_docs_page_loads_only_from_this_host(api):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', (await api.get("/docs")).text)
    assert len(addresses) == 3
    for address in addresses:
        assert address.startswith(str(api.base_url))
        assert (await api.get(address)).status_code == 200


async def test_the_description_is_whole_and_the_manual_names_every_route(api):
    reply = await api.get("/openapi.json")
    schemas, paths = reply.json()["components"]["schemas"], reply.json()["paths"]
    names = [operation["operationId"] for methods in paths.values() for operation in methods.values()]
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text()

    assert len(names) == len(set(names))
    assert {"upload_document", "get_tree", "query"} <= set(names)
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', reply.text)) <= set(schemas)
    assert {"token", "citation", "done", "error"} <= set(schemas["AnswerEvent"]["discriminator"]["mapping"])
    assert "HTTPValidationError" not in schemas
    assert [path for path in paths if f"{path}`" not in manual] == []
