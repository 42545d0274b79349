from support.api import ok
from support.word import docx, paragraph

WORD = docx(paragraph("Warranty", style="Heading1"), paragraph("The kettle's warranty lasts 36 months."))


def test_a_replacement_is_read_in_its_own_format(api, doc_id):
    ok(api.put(f"/api/documents/{doc_id}/file", files={"file": ("new", WORD)}, params={"wait": True}))
    assert api.ask("How long is the kettle's warranty?")["citations"][0]["title"] == "Warranty"


def test_an_uploaded_page_is_never_served_for_a_browser_to_show(api):
    doc_id = api.add(b"<!doctype html><h1>Terms</h1><p>Pay in time.</p><script>alert(1)</script>", "a.pdf")["doc_id"]
    headers = api.get(f"/api/documents/{doc_id}/file").headers
    assert headers["content-disposition"].startswith("attachment")
    assert "sandbox" in headers["content-security-policy"]
