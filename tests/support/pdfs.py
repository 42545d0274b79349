"""Small PDFs, written so that a test's reader sees what is on the page.

pdf = Pdf(footer="Page {page}")
pdf.heading("1 Results", bookmark=True).paragraph("Sales rose.")
pdf.page().table([["", "2018", "2017"], ["Sales", "120", "100"]])
path = pdf.save(tmp_path / "report.pdf")  # or pdf.to_bytes()
"""

import io

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT, MARGIN = 612, 792, 72
REGULAR, BOLD = "Helvetica", "Helvetica-Bold"
BODY_SIZE = 10
HEADING_SIZES = {1: 18, 2: 14, 3: 12}
LEADING = 1.25
FIGURE_COLUMN_WIDTH = 80


class Pdf:
    """Text flows down the page, and on to the next. `{page}` in a header or footer is the page's number."""

    def __init__(self, *, header="", footer="", title="", password=None, first_number=1):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(WIDTH, HEIGHT), encrypt=password, invariant=True)
        self.canvas.setTitle(title)
        self._header, self._footer, self._first_number = header, footer, first_number
        self._top = MARGIN
        self._bookmarks = 0
        self._data = None

    def heading(self, text, level=1, *, bookmark=False, size=None, font=BOLD):
        size = size or HEADING_SIZES.get(level, BODY_SIZE)
        self._top += size / 2
        self._make_room(size * 4)
        if bookmark:
            self.bookmark(text, level)
        return self.paragraph(text, size=size, font=font)

    def paragraph(self, text, *, lead="", size=BODY_SIZE, font=REGULAR, indent=0):
        """`lead` opens the paragraph in bold, as a run-in heading."""
        left = MARGIN + indent
        for line in simpleSplit(f"{lead} {text}".strip(), font, size, WIDTH - MARGIN - left):
            self._make_room(size)
            self.text(lead, left, self._top, size=size, font=BOLD)
            self.text(line[len(lead) :], left + stringWidth(lead, BOLD, size), self._top, size=size, font=font)
            self._top += size * LEADING
            lead = ""
        self._top += size * 0.8
        return self

    def table(self, rows, *, header_rows=1):
        """Each row is a label, then cells that are set flush right."""
        for place, (label, *cells) in enumerate(rows):
            self._make_room(BODY_SIZE)
            font = BOLD if place < header_rows else REGULAR
            self.text(label, MARGIN, self._top, font=font)
            for column, cell in enumerate(reversed(cells)):
                right = WIDTH - MARGIN - column * FIGURE_COLUMN_WIDTH
                self.text(cell, right - stringWidth(cell, font, BODY_SIZE), self._top, font=font)
            self._top += BODY_SIZE * 1.4
        self._top += BODY_SIZE
        return self

    def text(self, text, left, top, *, size=BODY_SIZE, font=REGULAR):
        """One line at a fixed place, in points from the top left, outside the flow."""
        if text:
            self.canvas.setFont(font, size)
            self.canvas.drawString(left, HEIGHT - top - size * 0.8, text)
        return self

    def bookmark(self, title, level=1):
        """Points at whatever comes next."""
        self._bookmarks += 1
        key = f"bookmark{self._bookmarks}"
        self.canvas.bookmarkHorizontalAbsolute(key, HEIGHT - self._top)
        self.canvas.addOutlineEntry(title, key, level - 1)
        return self

    def page(self):
        """End this page and start another."""
        number = self.canvas.getPageNumber() + self._first_number - 1
        self.text(self._header.format(page=number), MARGIN, 30, size=8)
        self.text(self._footer.format(page=number), WIDTH / 2, HEIGHT - 40, size=8)
        self.canvas.showPage()
        self._top = MARGIN
        return self

    def to_bytes(self):
        if self._data is None:
            self.page().canvas.save()
            self._data = self._file.getvalue()
        return self._data

    def save(self, path):
        path.write_bytes(self.to_bytes())
        return path

    def _make_room(self, height):
        if self._top + height > HEIGHT - MARGIN:
            self.page()
