"""A built file, read and compressed once for each time that it changes."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from leafwise.frontend.policy import security_headers

# Not from `mimetypes`, which asks the machine: with the wrong type, a browser refuses a module.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}
_ALREADY_COMPRESSED = frozenset({".png", ".woff2"})
# Next names each file in this folder for its content.
_NEVER_CHANGING = "_next/static/"


@dataclass(frozen=True, slots=True)
class Asset:
    content: bytes
    compressed: bytes | None
    media_type: str
    headers: dict[str, str]


def find_asset(folder: Path, name: str) -> Asset | None:
    """`name` may come from a request. A folder's name stands for its index.html."""
    try:
        file = (folder / name).resolve()
        if file.is_dir():
            file /= "index.html"
        if not file.is_relative_to(folder):
            return None
        status = file.stat()
        return _read(file, name.startswith(_NEVER_CHANGING), (status.st_mtime_ns, status.st_size))
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=256)
def _read(file: Path, never_changes: bool, _edition: tuple[int, int]) -> Asset:
    content = file.read_bytes()
    headers = security_headers(content if file.suffix == ".html" else b"") | {
        "cache-control": "public, max-age=31536000, immutable" if never_changes else "no-cache",
        "etag": f'W/"{hashlib.sha256(content).hexdigest()[:32]}"',
        "vary": "Accept-Encoding",
    }
    compressed = None if file.suffix in _ALREADY_COMPRESSED else gzip.compress(content, compresslevel=6)
    return Asset(content, compressed, MEDIA_TYPES.get(file.suffix, "application/octet-stream"), headers)
