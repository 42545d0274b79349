"""Writes the web app's sample document, an agreement between two companies that we made up."""

from pathlib import Path

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

SAMPLE = Path(__file__).parents[1] / "frontend/public/sample.pdf"
TITLE = "Master Services Agreement"
ARTICLES = {
    "Services": {
        "Scope": "The Supplier shall host and maintain the Customer's stock system, as each order describes.",
        "Availability": "The system shall be available for 99.9% of each month, planned maintenance aside.",
    },
    "Fees": {
        "Annual Fee": "The Customer shall pay a fee of $240,000 a year, invoiced quarterly in advance.",
        "Payment": "The Customer shall pay each invoice within 30 days of receiving it. Late sums bear interest.",
    },
    "Term and Termination": {
        "Term": "This Agreement lasts for three years, and then renews for one year at a time.",
        "Termination for Cause": "Either party may end it if the other leaves a breach uncured for 45 days.",
    },
}

if __name__ == "__main__":
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=15, spaceAfter=9)
    heading = ParagraphStyle("heading", body, fontName="Times-Bold", fontSize=13, spaceBefore=14)
    story: list[Flowable] = [Paragraph(TITLE, ParagraphStyle("title", heading, fontSize=20, spaceAfter=24))]
    for article, (title, clauses) in enumerate(ARTICLES.items(), 1):
        story.append(Paragraph(f"Article {article}. {title}", heading))
        for clause, (name, text) in enumerate(clauses.items(), 1):
            story.append(Paragraph(f"<b>{article}.{clause} {name}.</b> {text}", body))
    SimpleDocTemplate(str(SAMPLE), title=TITLE, invariant=True).build(story)
