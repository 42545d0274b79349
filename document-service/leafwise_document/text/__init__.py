"""The formats that are text: Markdown, HTML and plain text."""

import re
from pathlib import PurePath

from leafwise_core.content import Block, Content
from leafwise_document.flow import flowed
from leafwise_document.text.encoding import decode, opening

MARKDOWN, HTML, PLAIN = "text/markdown", "text/html", "text/plain"

_SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".txt", ".text", ".rst"), PLAIN),
}
_PAGE = re.compile(r"\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_END_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|body|title|section|article|pre)>|<(?:p|br)>", re.I)
_HASHED = re.compile(r"^#{1,6} +\S.*\n(?!# )", re.M)
_MARKUP = re.compile(r"^```|^\|? ?:?-{3,}:? ?\||\]\([^\s()]+\)|(?<![\w*])\*\*\w[^*\n]*\*\*|\A---\n\w+:", re.M)


def media_type_of(data: bytes, name: str) -> str | None:
    """Decided by the content; the name only settles what that leaves open. None if the bytes are not text."""
    text = opening(data)
    if text is None:
        return None
    hint = _SUFFIXES.get(PurePath(name).suffix.lower())
    if _PAGE.match(text):
        return HTML
    headings = len(_HASHED.findall(text))
    signs = headings + len(_MARKUP.findall(text))
    tags = len(_END_TAG.findall(text))
    if hint == HTML and tags:
        return HTML
    if text.lstrip().startswith("<") and tags > signs and not (hint == MARKDOWN and signs):
        return HTML
    if hint == MARKDOWN:
        return MARKDOWN
    # A long plain text holds the odd "#" or "**" by chance.
    needed = 1 if text.startswith("# ") and headings else 2 + text.count("\n") // 100
    return MARKDOWN if signs >= needed else PLAIN


def read(data: bytes, media_type: str) -> Content:
    text, warnings = decode(data)
    return flowed((Block(" ".join(part.split()), []) for part in text.split("\n\n")), warnings=warnings)
