"""When two addresses on a site are one page."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

_INDEX = re.compile(r"(?<=/)(?:index|default)\.(?:x?html?|php|aspx?)$", re.I)


@lru_cache(maxsize=1 << 15)
def key_of(url: str) -> str:
    """What all the spellings of one page share: a path with no `index.html` or slash at its end, and a sorted query."""
    parts = urlsplit(url)
    path = posixpath.normpath("/" + _INDEX.sub("", unquote(parts.path)).lstrip("/")).rstrip("/")
    query = urlencode(sorted(parse_qsl(parts.query, keep_blank_values=True)))
    return quote(path) + (f"?{query}" if query else "")
