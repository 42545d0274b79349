"""Hand-built content: lines of text laid down the pages, as a reader would yield them."""

from dataclasses import dataclass

from leafwise_core.content import Block, Content, Line, Page, Style

PROSE = "The parties met in the spring, and over the following months they agreed on what each of them would do. " * 3


@dataclass
class Text:
    text: str = PROSE
    size: float = 10
    bold: bool = False
    kind: str = "paragraph"
    bold_lead: int = 0


def bold(text, size=10):
    return Text(text, size, bold=True)


def content_of(*pages, **fields):
    """Each page is a list of `Text` or plain strings."""
    blocks = [
        _block(Text(text) if isinstance(text, str) else text, number, 60 + 40 * place)
        for number, page in enumerate(pages, 1)
        for place, text in enumerate(page)
    ]
    return Content([Page(number, 612, 792) for number in range(1, len(pages) + 1)], blocks, **fields)


def _block(text, page, top):
    line = Line(0, len(text.text), page, 72, top, min(72 + 5 * len(text.text), 540), top + text.size)
    lead_style = Style(text.size, bold=True) if text.bold_lead else None
    return Block(text.text, [line], text.kind, Style(text.size, text.bold), text.bold_lead, lead_style)
