"""From a question's answer to a cell's."""

import re

import pyromark

from leafwise_core.schemas.answers import Answer
from leafwise_core.schemas.reviews import ShortAnswer

_MARKER = re.compile(r"(?<!\\)(?:\\\\)*\[(\d+)\]")


def shortened(answer: Answer) -> ShortAnswer:
    """A model is told to be brief. Of quoted passages, only the best is kept."""
    markdown, citations = answer.answer.strip(), answer.citations
    if answer.mode == "extractive" and (first := _MARKER.search(markdown)):
        markdown = markdown[: first.end()] + markdown[first.end() :].partition("\n\n")[0]
        citations = citations[: max(map(int, _MARKER.findall(markdown)))]
    return ShortAnswer(
        markdown=markdown, text=plain_text(markdown), mode=answer.mode, citations=citations, warnings=answer.warnings
    )


def plain_text(markdown: str) -> str:
    parts = []
    for event in pyromark.events(markdown, options=pyromark.Options.ENABLE_TABLES):
        match event:
            case {"Text": str(text)} | {"Code": str(text)} | {"Html": str(text)} | {"InlineHtml": str(text)}:
                parts.append(text)
            case {"Start": "Item"}:
                parts.append("\n• ")
            case {"End": "TableCell"}:
                parts.append(" | ")
            case {"End": "Paragraph" | "Item" | "TableHead" | "TableRow" | {"Heading": _}} | "SoftBreak" | "HardBreak":
                parts.append("\n")
    return "\n".join(filter(None, (line.strip(" |") for line in "".join(parts).split("\n"))))
