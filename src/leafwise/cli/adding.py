"""`leafwise add`."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import httpx
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

from leafwise.cli.gateway import gateway
from leafwise.cli.terminal import complain, harmless, show, show_json
from leafwise_core.errors import InvalidError, LeafwiseError, NotFoundError
from leafwise_core.schemas.base import Problem
from leafwise_core.schemas.documents import Document

SUFFIXES = {".pdf", ".docx", ".md", ".markdown", ".html", ".htm", ".xhtml", ".txt"}
SUFFIXES |= {".png", ".jpg", ".jpeg", ".tif", ".tiff"}
"""What is taken from a folder. A file that is named outright is judged by its content."""
FILES_AT_ONCE = 4
POLL_SECONDS = 0.2

Origin = Path | str
"""A file, or a site's address."""
Outcome = Document | Problem


def add(args: Namespace) -> int:
    files: list[Origin] = [file for name in args.paths for file in ([name] if "://" in name else _files_at(Path(name)))]
    outcomes = dict(zip(files, asyncio.run(_add_all(files, args)), strict=True))
    for file, outcome in outcomes.items():
        _tell(file, outcome, quietly=args.json)
    if args.json:
        show_json(json.dumps([_as_json(file, outcome) for file, outcome in outcomes.items()], indent=2))
    return int(any(isinstance(outcome, Problem) or outcome.status == "failed" for outcome in outcomes.values()))


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise NotFoundError("file_not_found", f"There is no file or folder at {path}.")
    elif found := sorted(file for file in path.rglob("*") if _is_document(file, path)):
        yield from found
    else:
        raise InvalidError("empty_folder", f"{path} holds no file that Leafwise reads ({', '.join(sorted(SUFFIXES))}).")


def _is_document(file: Path, folder: Path) -> bool:
    """Not a hidden file, nor the one that Word keeps beside a document while it is open."""
    hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    return file.suffix.lower() in SUFFIXES and not hidden and file.is_file()


async def _add_all(files: list[Origin], args: Namespace) -> list[Outcome]:
    fields = {name: value for name in ("collection", "collection_id", "password") if (value := getattr(args, name))}
    slots = asyncio.Semaphore(FILES_AT_ONCE)

    async def add_one(file: Origin) -> Outcome:
        async with slots:
            bar = bars.add_task(harmless(file.name if isinstance(file, Path) else file), stage="uploading")
            try:
                sent = _upload(client, file, fields) if isinstance(file, Path) else _add_site(client, file, args)
                return await _follow(client, await sent, bars, bar)
            except LeafwiseError as error:
                return Problem.of(error)
            finally:
                bars.remove_task(bar)
                bars.advance(overall)

    async with gateway(args.url) as client:
        with _bars() as bars:
            overall = bars.add_task("All files", total=len(files), stage="", visible=len(files) > 1)
            return await asyncio.gather(*map(add_one, files))


def _bars() -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    stage = TextColumn("{task.fields[stage]}")
    return Progress(*columns, stage, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


async def _upload(client: httpx.AsyncClient, file: Path, fields: dict[str, str]) -> Document:
    name = file.name.encode(errors="replace").decode()
    try:
        with file.open("rb") as body:
            reply = await client.post("/api/documents", data=fields, files={"file": (name, body)})
    except OSError as error:
        raise InvalidError("unreadable_file", f"{error.strerror}.") from error
    return Document.model_validate_json(reply.content)


async def _add_site(client: httpx.AsyncClient, url: str, args: Namespace) -> Document:
    options = {
        name: value
        for name in ("collection", "collection_id", "max_pages", "include", "exclude")
        if (value := getattr(args, name))
    }
    return Document.model_validate_json((await client.post("/api/sites", json={"url": url, **options})).content)


async def _follow(client: httpx.AsyncClient, document: Document, bars: Progress, bar: TaskID) -> Document:
    while document.status not in ("indexed", "failed"):
        bars.update(bar, completed=document.progress, stage=document.status)
        await asyncio.sleep(POLL_SECONDS)
        document = Document.model_validate_json((await client.get(f"/api/documents/{document.doc_id}")).content)
    return document


def _tell(file: Origin, outcome: Outcome, quietly: bool) -> None:
    if isinstance(outcome, Problem):
        complain(f"{file}: {outcome.detail}")
        return
    if outcome.error:
        complain(f"{file}: {outcome.error.detail}")
        return
    for warning in outcome.warnings:
        complain(f"{file}: {warning}")
    if not quietly:
        about = "" if outcome.media_type.startswith(("application/pdf", "image/")) else "about "
        pages = f"{about}{outcome.num_pages} page{'' if outcome.num_pages == 1 else 's'}"
        show(f"{file}: document {outcome.doc_id}, {pages}")


def _as_json(file: Origin, outcome: Outcome) -> dict[str, object]:
    """A document, or for a file that was refused, the same `status` and `error` that a failed one has."""
    dumped = outcome.model_dump(mode="json")
    return {"path": str(file)} | (dumped if isinstance(outcome, Document) else {"status": "failed", "error": dumped})
