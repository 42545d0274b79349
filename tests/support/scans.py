"""Pictures of pages, as a scanner makes them."""

import io
import shutil
from contextlib import closing

import pypdfium2
from reportlab.lib.utils import ImageReader

from support.pdfs import HEIGHT, WIDTH
from support.processes import missing

DPI = 200


def need_tesseract():
    if not shutil.which("tesseract"):
        missing("Tesseract is not installed")


def picture_of(pdf):
    """Of its first page."""
    with closing(pypdfium2.PdfDocument(pdf.to_bytes())) as document:
        return document[0].render(DPI / 72, grayscale=True).to_pil().copy()


def with_scan(pdf, picture):
    """The picture fills the page that is being written."""
    pdf.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
    return pdf


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
