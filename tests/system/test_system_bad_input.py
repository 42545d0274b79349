import pytest

from support.annual_report import PAGE, QUESTION, annual_report
from support.api import ok, refusal
from support.pdfs import Pdf

LOCKED = annual_report(password="open sesame")
UNREADABLE = {
    "empty": (b"", {}, (422, "empty_file")),
    "not a PDF": (bytes(range(256)), {}, (415, "unsupported_format")),
    "truncated": (annual_report()[:900], {}, (422, "truncated_file")),
    "locked": (LOCKED, {}, (422, "password_required")),
    "wrong password": (LOCKED, {"password": "guess"}, (422, "wrong_password")),
    "over the limit": (annual_report() + bytes(3_000_000), {}, (413, "file_too_large")),
}


@pytest.mark.parametrize(("content", "fields", "expected"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_cannot_be_read_is_refused_at_once(api, content, fields, expected):
    assert refusal(api.upload(content, **fields)) == expected
    assert api.documents() == []


def test_a_password_opens_a_locked_file_once(api):
    doc_id = api.add(LOCKED, password="open sesame")["doc_id"]
    assert ok(api.post(f"/api/documents/{doc_id}/reindex", params={"wait": True}))["version"] == 2
    assert api.ask(QUESTION)["citations"][0]["page"] == PAGE


def test_a_document_that_fails_says_why_and_can_be_retried(api):
    failed = ok(api.upload(Pdf().to_bytes(), wait=True))
    assert (failed["status"], failed["error"]["code"]) == ("failed", "no_text")
    path = f"/api/documents/{failed['doc_id']}"
    assert refusal(api.get(f"{path}/tree")) == (409, "document_failed")

    assert ok(api.post(f"{path}/reindex"))["status"] == "queued"
    assert api.settled(failed["doc_id"])["error"]["code"] == "no_text"
    mended = ok(api.put(f"{path}/file", files={"file": ("report.pdf", annual_report())}, params={"wait": True}))
    assert (mended["status"], mended["error"]) == ("indexed", None)


def test_a_replacement_that_fails_leaves_the_old_version_answering(api, doc_id):
    files = {"file": ("blank.pdf", Pdf().to_bytes())}
    replaced = ok(api.put(f"/api/documents/{doc_id}/file", files=files, params={"wait": True}))
    assert replaced["error"]["code"] == "no_text"
    assert api.ask(QUESTION, doc_ids=[doc_id])["citations"][0]["page"] == PAGE
    assert api.get(f"/api/documents/{doc_id}/file").content == annual_report()


@pytest.mark.parametrize("stream", [False, True])
def test_a_question_that_cannot_be_asked_names_its_fault(api, doc_id, stream):
    def asking(**fields):
        return refusal(api.post("/api/query", json={"question": QUESTION, "stream": stream, **fields}))

    assert asking(question="  ") == (422, "invalid_request")
    assert asking(doc_ids=[doc_id, 999_999]) == (404, "document_not_found")
    assert asking(doc_ids=[2**70])[0] in (404, 422)
    assert asking(conversation_id=999_999) == (404, "conversation_not_found")


def test_an_unknown_id_is_not_found(api, doc_id):
    assert refusal(api.get("/api/documents/999999")) == (404, "document_not_found")
    assert refusal(api.get(f"/api/documents/{doc_id}/nodes/9.9")) == (404, "node_not_found")
    assert refusal(api.get(f"/api/documents/{doc_id}/pages/5")) == (404, "page_not_found")


def test_search_syntax_and_control_characters_in_a_question_are_only_text(api, doc_id):
    conversation_id = ok(api.post("/api/conversations"))["conversation_id"]
    answer = api.ask("new kilns\x00 \"2018 AND (spent* | !) 100% it's", conversation_id=conversation_id)
    assert answer["citations"][0]["page"] == PAGE
    assert len(ok(api.get(f"/api/conversations/{conversation_id}"))["turns"]) == 1


def test_a_page_from_another_origin_is_refused(api):
    reply = api.get("/api/documents", headers={"Origin": "https://elsewhere.example"})
    assert refusal(reply) == (403, "origin_not_allowed")
