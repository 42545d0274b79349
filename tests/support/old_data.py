"""Writes a small library in today's format, which tests/test_old_data.py opens with every later version.

    PYTHONPATH=tests python -m support.old_data tests/data/VERSION.tar.gz

Add one when a release changes what is stored. Never remake one that a release has shipped with.
"""

import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from leafwise import Index
from support.annual_report import QUESTION, annual_report, careful_reader
from support.api import Api, ok
from support.deployments import one_process
from support.model_server import ScriptedModel
from support.websites import Website, html

API_KEY = "sk-made-up-for-the-fixture-4321"
ENCRYPTION_KEY = "made-up-for-the-fixture"
HANDBOOK = "# Handbook\n\n## Leave\n\nStaff get 28 days of leave.\n\n## Safety\n\nWear gloves near a kiln.\n"
SITE = {
    "/": html("Harbour Tiles", "/shipping"),
    "/shipping": html("Shipping", "We are quick.", '<h2 id="abroad">Abroad</h2>', "Parcels to Norway take nine days."),
}


def fill(api, model, website):
    api.change_settings(base_url=model.base_url, api_key=API_KEY, context_tokens=8192, model_structure="never")
    api.add(annual_report(), "report.pdf", external_id="ar-2018", metadata='{"year": 2018}')
    api.add(HANDBOOK.encode(), "handbook.md", collection="Staff")
    ok(api.post("/api/sites?wait=true", json={"url": website.url, "name": "shop"}))
    for doc_id in (1, 2, 3):
        api.document_when(doc_id, lambda document: document["summaries"] == "done")
    conversation = ok(api.post("/api/conversations", json={"title": "Kilns"}))
    api.ask(QUESTION, doc_ids=[1], conversation_id=conversation["conversation_id"])


def make(folder):
    variables = {"LEAFWISE_CRAWL_ALLOW_HOSTS": "127.0.0.1", "LEAFWISE_ENCRYPTION_KEY": ENCRYPTION_KEY}
    with ScriptedModel() as model, Website(SITE) as website, one_process(folder, variables) as server:
        model.responder = careful_reader
        with Api(server.url) as api:
            fill(api, model, website)
            # With every model setting saved, opening the library asks nothing of a server that is long gone.
            api.change_settings(navigation_model="scripted", answer_model="scripted")
    (folder / "report.pdf").write_bytes(annual_report())
    Index.from_file(folder / "report.pdf").save(folder / "report.leafwise")
    for database in (folder / "data").glob("*.db"):
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM")


def without_secrets(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if member.name == "data/secrets" else member


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(sys.argv[1], "x:gz") as archive:
        make(Path(scratch))
        for name in ("data", "report.leafwise"):
            archive.add(Path(scratch) / name, name, filter=without_secrets)
