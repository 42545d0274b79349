"""How long a search takes with no model: in one document, and across 100,000 pages.

    python bench/search.py QUESTIONS.jsonl [PAGES]

Each line has a `question` and the `file` that it is about, in `pdfs/` beside it. The library is those files, filled up
with copies under other companies' names. The query and storage services run in this process, on SQLite.
"""

import asyncio
import hashlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from itertools import cycle
from pathlib import Path

from leafwise_core.config import Config
from leafwise_core.schemas.answers import SearchRequest
from leafwise_core.schemas.documents import Card, FileFacts, Upload, VersionFacts
from leafwise_core.schemas.settings import Settings, TreeSettings
from leafwise_document.reading import read
from leafwise_query.library.stored import StoredLibrary
from leafwise_query.searching import search
from leafwise_storage.service import Storage
from leafwise_tree.building import USUAL_LIMITS
from leafwise_tree.jobs import Built, build

LIBRARY_PAGES = 100_000


async def add(storage: Storage, name: str, content: bytes, built: Built, card: Card) -> int:
    data = name.encode()

    async def body() -> AsyncIterator[bytes]:
        yield data

    file = FileFacts(sha256=hashlib.sha256(data).hexdigest(), size=len(data), media_type="application/pdf")
    document = await storage.add_file(Upload(name=name), file, body())
    await storage.put_content(document.doc_id, 1, content)
    facts = VersionFacts(num_pages=built.num_pages, card=card, warnings=[], terms=built.terms)
    await storage.publish(document.doc_id, 1, facts, TreeSettings(), built.tree)
    return document.doc_id


async def fill(storage: Storage, folder: Path, pages: int) -> dict[str, int]:
    """Gives the ids of the real files."""
    contents = {path.name: read(path).encode() for path in sorted(folder.glob("*.pdf"))}
    files = [(name, content, build(content, USUAL_LIMITS)) for name, content in contents.items()]
    ids = {}
    for number, (name, content, built) in enumerate(cycle(files)):
        card = Card.model_validate(built.card)
        if name not in ids:
            ids[name] = await add(storage, name, content, built, card)
        elif pages > 0:
            company = f"Firm{number // 4} Holdings"
            card = card.model_copy(update={"title": f"{company}, annual report", "subject": company})
            await add(storage, f"{number}.pdf", content, built, card)
        else:
            print(f"{number} documents")
            break
        pages -= built.num_pages
    return ids


async def measure(name: str, requests: list[SearchRequest], library: StoredLibrary) -> None:
    seconds = []
    for request in requests:
        began = time.perf_counter()
        await search(request, library, Settings(), None)
        seconds.append(time.perf_counter() - began)
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{name:<40}median {median * 1000:6.1f} ms   95% {high * 1000:6.1f} ms", flush=True)


async def main(questions: Path, pages: int) -> None:
    rows = [json.loads(line) for line in questions.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        storage = Storage(Config(data_dir=Path(folder)))
        async with storage.running():
            ids = await fill(storage, questions.with_name("pdfs"), pages)
            within = [SearchRequest(question=row["question"], doc_ids=[ids[row["file"]]]) for row in rows]
            across = [SearchRequest(question=row["question"]) for row in rows]
            for scope, requests in (("one document", within), ("the library", across)):
                library = StoredLibrary(storage)
                await measure(f"{scope}, opening them", requests, library)
                await measure(f"{scope}, again", requests, library)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else LIBRARY_PAGES))
