"""Running text, labels, bookmarks and boxes."""

import io

import pypdfium2
import pytest
from PIL import ImageOps
from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from leafwise_document.reading import read
from support.pdfs import BOLD, Pdf

TOPICS = ["Scope", "Fees", "Term", "Notices"]


def articles(**furniture):
    pdf = Pdf(**furniture)
    for number, topic in enumerate(TOPICS, 1):
        if number > 1:
            pdf.page()
        pdf.heading(f"Article {number}", size=10, bookmark=True).paragraph(f"{topic} are set out here.")
    return pdf


def rewritten(pdf, path, change):
    writer = PdfWriter(clone_from=io.BytesIO(pdf.to_bytes()))
    change(writer)
    writer.write(path)
    return path


def test_headers_and_footers_are_running_but_headings_that_open_pages_are_not(tmp_path):
    content = read(articles(header="Acme terms", footer="Page {page}", first_number=7).save(tmp_path / "file.pdf"))
    running = {block.text for block in content.blocks if block.kind == "running"}
    assert running == {"Acme terms", "Page 7", "Page 8", "Page 9", "Page 10"}
    assert [page.label for page in content.pages] == ["7", "8", "9", "10"]


def test_the_files_own_labels_come_first(tmp_path):
    path = rewritten(articles(footer="{page}"), tmp_path / "file.pdf", lambda pdf: pdf.set_page_label(0, 3, "/r"))
    assert [page.label for page in read(path).pages] == ["i", "ii", "iii", "iv"]


def test_a_watermark_stays_out_of_the_text(tmp_path):
    pdf = Pdf()
    for topic in TOPICS:
        pdf.paragraph(f"{topic} are set out here.").canvas.rotate(45)
        pdf.text("DRAFT", 500, 400, size=60).page()
    blocks = read(pdf.save(tmp_path / "file.pdf")).blocks
    assert [block.text for block in blocks if block.kind == "running"] == ["DRAFT"] * 4


def test_a_bookmark_points_at_its_heading_on_a_cropped_page(tmp_path):
    def crop(pdf):
        pdf.pages[1].cropbox = RectangleObject([20, 100, 600, 760])

    content = read(rewritten(articles(), tmp_path / "file.pdf", crop))
    bookmark, heading = content.bookmarks[1], content.blocks[2]
    assert (bookmark.title, bookmark.page) == (heading.text, 2)
    assert bookmark.top == pytest.approx(heading.lines[0].top, abs=3)


def test_blank_pages_need_no_warning(tmp_path):
    content = read(Pdf().paragraph("One.").page().page().page().paragraph("Four.").save(tmp_path / "file.pdf"))
    assert [page.has_text for page in content.pages] == [True, False, False, True]
    assert content.warnings == []


@pytest.mark.parametrize("text_angle", [0, 90, 180, 270])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_is_where_a_viewer_draws_the_ink(tmp_path, rotation, text_angle):
    def crop_and_rotate(pdf):
        pdf.pages[0].rotate(rotation).cropbox = RectangleObject([30, 50, 560, 700])

    pdf = Pdf()
    pdf.canvas.translate(250, 300)
    pdf.canvas.rotate(text_angle)
    pdf.canvas.drawString(0, 0, "Signed by the buyer")
    path = rewritten(pdf, tmp_path / "file.pdf", crop_and_rotate)
    with pypdfium2.PdfDocument(path) as viewer:
        picture = viewer[0].render().to_pil().convert("L")

    content = read(path)
    [block], [page] = content.blocks, content.pages
    [line] = block.lines
    assert block.text == "Signed by the buyer"
    assert (page.width, page.height) == picture.size
    assert (line.left, line.top, line.right, line.bottom) == pytest.approx(ImageOps.invert(picture).getbbox(), abs=4)


def test_a_header_that_names_the_section_is_running_even_where_a_heading_repeats_it(tmp_path):
    pdf = Pdf(header="Annual report")
    for page, item in enumerate(["Item 8"] * 4 + ["Item 9, 9A"] + ["Item 15"] * 3):
        pdf.text(item, 290, 48, size=7).paragraph("Item 15" if page == 5 else "", font=BOLD)
        pdf.paragraph(f"{'More ' * page} text, which differs from page to page.").page()
    blocks = read(pdf.save(tmp_path / "file.pdf")).blocks
    assert [block.text for block in blocks if block.kind != "running" and "Item" in block.text] == ["Item 15"]


def test_footnotes_that_differ_only_in_their_numbers_are_not_running(tmp_path):
    pdf = Pdf()
    for note in range(1, 5):
        pdf.text(f"{note} See the notice of 202{note}-0{note}-1{note}.", 72, 740, size=8).page()
    assert {block.kind for block in read(pdf.save(tmp_path / "file.pdf")).blocks} == {"paragraph"}
