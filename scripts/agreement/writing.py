"""Numbers the clauses, and sets them as a PDF."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from scripts.agreement.clauses import ARTICLES, DEFINITIONS, REWORDED, TRAPS
from scripts.agreement.padding import operating_articles

Article = tuple[str, list[tuple[str, str, str, list[str]]]]

TITLE = "Master Services Agreement"
OPENING = (
    "This Master Services Agreement (the “Agreement”) is entered into on 2 March 2026 between Larkspur Logistics Ltd "
    "(the “Customer”) and Quillon Systems Ltd (the “Supplier”). Both companies are made up. They agree as follows."
)
FIXED_PAGES = 4
PAGES_AN_ARTICLE = 3.2
# The operating articles go here, so that each trap's clauses are far apart.
SPLIT_AT = 6

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=15, spaceAfter=8)
ITEM = ParagraphStyle("item", BODY, leftIndent=28)
HEADING = ParagraphStyle("heading", BODY, fontName="Times-Bold", fontSize=13, spaceBefore=14, keepWithNext=True)
COVER = ParagraphStyle("cover", HEADING, fontSize=22, leading=28, spaceAfter=20)


def write_agreement(out: Path, pages: int, *, reworded: bool = False) -> list[dict[str, Any]]:
    """Gives the questions, which it also writes beside the PDF."""
    padding = islice(operating_articles(), max(round((pages - FIXED_PAGES) / PAGES_AN_ARTICLE), 0))
    articles = _filled([*ARTICLES[:SPLIT_AT], *padding, *ARTICLES[SPLIT_AT:]], REWORDED if reworded else {})
    document = SimpleDocTemplate(str(out), title=TITLE, invariant=True)
    document.build(list(_story(articles)), onFirstPage=_footer, onLaterPages=_footer)
    texts = DEFINITIONS | {name: text for _, clauses in articles for name, _, text, _ in clauses}
    questions = [
        {"question": question, "evidence": [" ".join(texts[name].split()[-8:]) for name in needed], "expect": expected}
        for question, needed, expected in TRAPS
    ]
    out.with_name(f"{out.stem}-questions.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in questions))
    return questions


def _filled(articles: list[Article], rewordings: dict[str, str]) -> list[Article]:
    numbers = {
        clause[0]: f"{article}.{place}"
        for article, (_, clauses) in enumerate(articles, 1)
        for place, clause in enumerate(clauses, 1)
    }
    return [
        (
            title,
            [
                (
                    name,
                    caption,
                    rewordings.get(name, text).format_map(numbers),
                    [item.format_map(numbers) for item in items],
                )
                for name, caption, text, items in clauses
            ],
        )
        for title, clauses in articles
    ]


def _story(articles: list[Article]) -> Iterator[Flowable]:
    yield Paragraph(TITLE, COVER)
    yield Paragraph(OPENING, BODY)
    for article, (title, clauses) in enumerate(articles, 1):
        yield Paragraph(f"Article {article}. {title}", HEADING)
        for place, (name, caption, text, items) in enumerate(clauses, 1):
            yield Paragraph(f"<b>Section {article}.{place} {caption}.</b> {escape(text)}", BODY)
            for letter, item in zip("abcdefgh", items, strict=False):
                yield Paragraph(f"({letter}) {escape(item)}", ITEM)
            if name == "definitions":
                yield from (Paragraph(f"“{term}” means {meaning}.", ITEM) for term, meaning in DEFINITIONS.items())
    yield PageBreak()
    yield Paragraph("Schedule 1. Charges", HEADING)
    rows = [["Item", "2026", "2027"], ["Platform, a year", "$240,000", "$252,000"], ["Engineer, a day", "$900", "$945"]]
    yield Table(
        rows,
        colWidths=[220, 90, 90],
        style=[("FONT", (0, 0), (-1, 0), "Times-Bold"), ("FONT", (0, 1), (-1, -1), "Times-Roman")],
    )


def _footer(canvas: Any, document: SimpleDocTemplate) -> None:
    canvas.setFont("Times-Roman", 9)
    canvas.drawCentredString(document.pagesize[0] / 2, 40, str(canvas.getPageNumber()))
