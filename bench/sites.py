"""Crawls four of Debian's manuals from loopback, refreshes them, and asks the questions in site_questions.jsonl.

.venv/bin/python bench/sites.py ROOT   where python3.11-doc, postgresql-doc-15, sqlite3-doc and debian-reference-ja are
"""

import argparse
import json
import tempfile
import threading
import time
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx
from serve import serving

SITES = {
    "python": "usr/share/doc/python3.11/html/index.html",
    "postgresql": "usr/share/doc/postgresql-doc-15/html/index.html",
    "sqlite": "usr/share/doc/sqlite3/index.html",
    "debian": "usr/share/debian-reference/index.ja.html",
}
QUESTIONS = Path(__file__).with_name("site_questions.jsonl")
PAGES = 4

statuses: Counter[int] = Counter()


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, code: int | str = 0, size: int | str = 0) -> None:
        statuses[int(code)] += self.path.endswith(".html")

    def log_error(self, *_: Any, **__: Any) -> None:
        """A broken link is the site's business."""


def served(start: Path) -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(start.parent)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/{start.name}"


def timed(api: httpx.Client, path: str, body: dict[str, str] | None = None) -> tuple[dict[str, Any], float]:
    statuses.clear()
    began = time.perf_counter()
    document = api.post(path, json=body, params={"wait": True}, timeout=None).raise_for_status().json()
    if document["error"]:
        raise SystemExit(document["error"]["detail"])
    return document, time.perf_counter() - began


def score(api: httpx.Client, doc_ids: dict[str, int]) -> None:
    found = 0
    questions = [json.loads(line) for line in QUESTIONS.read_text().splitlines()]
    for each in questions:
        request = {"question": each["question"], "doc_ids": [doc_ids[each["site"]]], "max_pages": PAGES}
        evidence = api.post("/api/search", json=request).raise_for_status().json()["evidence"]
        pages = list(dict.fromkeys(httpx.URL(item["url"]).path[1:] for item in evidence))[:PAGES]
        if set(pages) & set(each["pages"]):
            found += 1
        else:
            print("missed:", each["question"], pages)
    print(f"the right page is among the first {PAGES} for {found} of {len(questions)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="/, if the packages are installed")
    parser.add_argument("--data", help="keep the library in this folder")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(args.data or folder, LEAFWISE_CRAWL_ALLOW_HOSTS="127.0.0.1") as (server, _),
    ):
        doc_ids = {}
        for name, start in SITES.items():
            document, seconds = timed(server.http, "/api/sites", {"url": served(args.root / start), "name": name})
            doc_ids[name], pages = document["doc_id"], document["num_pages"]
            _, again = timed(server.http, f"/api/sites/{document['doc_id']}/refresh")
            print(f"{name}: {pages} pages in {seconds:.0f} s; refresh {again:.0f} s, {statuses[200]} bodies")
        score(server.http, doc_ids)


if __name__ == "__main__":
    main()
