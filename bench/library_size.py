"""How storage copes with a large library, and with a long document.

    python bench/library_size.py [EMPTY_POSTGRES_URL]

The documents are generated: word frequencies follow Zipf's law, with about the vocabulary of a 100-page report.
"""

import asyncio
import hashlib
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from pathlib import Path

from leafwise_core.config import Config
from leafwise_core.content import Block, Content, Line, Page
from leafwise_core.schemas.documents import Card, DocumentListing, FileFacts, Upload, VersionFacts
from leafwise_core.schemas.settings import TreeSettings
from leafwise_core.tree import Node, Tree
from leafwise_storage.service import Storage

DOCUMENTS = 1000
LONG_PAGES = 2415
BLOCKS_PER_PAGE = 10
COMMON_TERMS, RARE_TERMS, VOCABULARY = 1500, 2500, 200_000
QUESTION = [f"w{rank}" for rank in (1, 5, 30, 200, 900, 1400, 5000, 70_000)]


@cache
def version_of(num_pages: int) -> tuple[bytes, bytes]:
    pages = range(1, num_pages + 1)
    blocks = [
        Block("word " * 64, [Line(at, at + 80, page, 72.5, 72.5, 540.5, 84.5) for at in range(0, 320, 80)])
        for page in pages
        for _ in range(BLOCKS_PER_PAGE)
    ]
    nodes = [
        Node(str(n), f"Part {n}", (n - 1) * BLOCKS_PER_PAGE, n * BLOCKS_PER_PAGE, n * BLOCKS_PER_PAGE, n, n)
        for n in pages
    ]
    return Content([Page(page, 612, 792) for page in pages], blocks).encode(), Tree(nodes).encode()


async def add(storage: Storage, number: int, num_pages: int) -> float:
    """Gives the seconds that storage took."""
    data = str(number).encode()
    content, tree = version_of(num_pages)
    ranks = [*range(1, COMMON_TERMS), *random.Random(number).sample(range(COMMON_TERMS, VOCABULARY), RARE_TERMS)]
    terms = {f"w{rank}": 1 + (3000 + number) // rank for rank in ranks}
    facts = VersionFacts(num_pages=num_pages, card=Card(title=f"Report {number}"), warnings=[], terms=terms)
    file = FileFacts(sha256=hashlib.sha256(data).hexdigest(), size=len(data), media_type="application/pdf")

    async def body() -> AsyncIterator[bytes]:
        yield data

    began = time.perf_counter()
    document = await storage.add_file(Upload(name=f"{number}.pdf"), file, body())
    await storage.put_content(document.doc_id, 1, content)
    await storage.publish(document.doc_id, 1, facts, TreeSettings(), tree)
    return time.perf_counter() - began


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:<44}{statistics.median(seconds) * 1000:7.1f} ms", flush=True)


async def measure(name: str, call: Callable[[], Awaitable[object]], repeats: int = 9) -> None:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        await call()
        seconds.append(time.perf_counter() - began)
    report(name, seconds)


async def run(storage: Storage) -> None:
    seconds = [await add(storage, number, num_pages=1) for number in range(DOCUMENTS)]
    report("store one of the first 100 documents", seconds[:100])
    report("store one of the last 100 documents", seconds[-100:])
    doc_ids = list(range(1, DOCUMENTS + 1))
    await measure("list 100", lambda: storage.list_documents(DocumentListing()))
    await measure(f"list {DOCUMENTS}", lambda: storage.list_documents(DocumentListing(limit=DOCUMENTS)))
    await measure("searchable", lambda: storage.searchable(None))
    await measure(f"shortlist for {len(QUESTION)} terms", lambda: storage.shortlist(QUESTION, doc_ids, 20))

    await add(storage, DOCUMENTS, LONG_PAGES)
    long = DOCUMENTS + 1
    await measure(f"first read of a page among {LONG_PAGES}", lambda: storage.get_page(long, 1), repeats=1)
    await measure("another page", lambda: storage.get_page(long, 2000))
    await measure("a section", lambda: storage.get_node(long, "2000"))
    await measure("the tree", lambda: storage.tree_json(long, False))


async def main(database_url: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        storage = Storage(Config(data_dir=Path(folder), database_url=database_url))
        async with storage.running():
            await run(storage)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
