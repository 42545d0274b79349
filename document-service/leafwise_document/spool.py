"""Files on their way through the service. They rest on disk, never in memory."""

import asyncio
import hashlib
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from leafwise_core.errors import UnavailableError

CHUNK_BYTES = 1 << 20


@asynccontextmanager
async def scratch_folder() -> AsyncIterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="leafwise-"))
    try:
        yield folder
    finally:
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def spool(chunks: AsyncIterator[bytes], path: Path) -> str:
    """Write the file, and give its SHA-256."""
    digest = hashlib.sha256()
    with path.open("wb") as file:

        def write(chunk: bytes) -> None:
            digest.update(chunk)
            try:
                file.write(chunk)
                file.flush()
            except OSError as error:
                detail = f"The file could not be written to the server's temporary folder: {error.strerror}."
                raise UnavailableError("spool_failed", detail) from error

        async for chunk in chunks:
            await asyncio.to_thread(write, chunk)
    return digest.hexdigest()


async def chunks_of(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
            yield chunk
