"""Paragraphs, headings, styles and reading order."""

import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth

from leafwise_document.reading import read
from support.pdfs import BOLD, HEIGHT, REGULAR, Pdf

PROSE = "The supplier delivers the goods to the buyer at the place and on the day that the order names. " * 3


@pytest.fixture
def blocks_of(tmp_path):
    return lambda pdf: read(pdf.save(tmp_path / "file.pdf")).blocks


def texts(blocks):
    return [block.text for block in blocks if block.kind != "running"]


def lines_at(lines, pdf=None, font=REGULAR, top=100):
    pdf = pdf or Pdf()
    for place, line in enumerate(lines):
        pdf.text(line, 72, top + 12 * place, font=font)
    return pdf


def test_a_wrapped_heading_and_a_paragraph_are_one_block_each(blocks_of):
    title = "Market for the Common Equity, Related Stockholder Matters and Purchases of Securities"
    heading, paragraph = blocks_of(Pdf().heading(title).paragraph(PROSE))
    assert (heading.text, heading.style.size, heading.style.bold, len(heading.lines)) == (title, 18, True, 2)
    assert (paragraph.text, paragraph.style.size, paragraph.style.bold) == (PROSE.strip(), 10, False)
    assert " ".join(paragraph.text[line.start : line.end] for line in paragraph.lines) == paragraph.text


def test_headings_with_no_space_around_them_stay_apart(blocks_of):
    pdf = lines_at([PROSE[:94]], lines_at(["PART I", "Item 1. Business"], font=BOLD), top=124)
    assert texts(blocks_of(pdf)) == ["PART I", "Item 1. Business", PROSE[:94]]


def test_a_run_in_heading_is_the_lead(blocks_of):
    [block] = blocks_of(Pdf().paragraph(PROSE, lead="8.4 Delivery."))
    assert block.text[: block.lead] == "8.4 Delivery."
    assert block.lead_style.bold
    assert not block.style.bold


def test_each_clause_starts_a_block_but_a_wrapped_reference_does_not(blocks_of):
    lines = [
        "(a) the buyer pays for the goods within thirty days of the day on which they are delivered; and",
        "(b) the supplier mends, at its own cost, any of the goods that fall short of the terms in Section",
        "4.2 of this agreement.",
    ]
    assert texts(blocks_of(lines_at(lines))) == [lines[0], f"{lines[1]} {lines[2]}"]


def test_each_contents_entry_is_a_block(blocks_of):
    entries = [f"{title} {'.' * 90} {page}" for title, page in [("Scope", 1), ("Terms", 4), ("Fees", 9)]]
    assert texts(blocks_of(lines_at(entries))) == entries


def test_size_follows_the_text_matrix_and_outlined_text_is_bold(blocks_of):
    pdf = Pdf()
    text = pdf.canvas.beginText()
    text.setFont(REGULAR, 1)
    text.setTextTransform(16, 0, 0, 16, 72, 700)
    text.setTextRenderMode(2)
    text.textOut("Scope")
    pdf.canvas.drawText(text)
    [block] = blocks_of(pdf)
    assert (block.style.size, block.style.bold) == (16, True)


def test_only_hyphens_that_break_a_word_are_dropped(blocks_of):
    lines = [
        "The agreement binds each party and any third one, and so the whole of this agree-",
        "ment holds for as long as the goods are in use by the buyer or by any other third-",
        "party user.",
    ]
    [block] = blocks_of(lines_at(lines))
    assert "this agreement holds" in block.text
    assert block.text[block.lines[2].start :] == "party user."
    assert block.text.endswith("third-party user.")


@pytest.mark.parametrize("line_by_line", [False, True])
@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_one_after_the_other(blocks_of, count, line_by_line):
    width, prose = 480 / count, (PROSE * 3).strip()
    lines = simpleSplit(prose, REGULAR, 10, width - 20)
    depth = -(-len(lines) // count)
    pdf = Pdf().text("A title that is long enough to cross all of the columns below it", 72, 60, size=16)
    for place in sorted(range(len(lines)), key=lambda place: place % depth if line_by_line else place):
        pdf.text(lines[place], 72 + width * (place // depth), 100 + 12 * (place % depth))
    assert " ".join(texts(blocks_of(pdf))[1:]) == prose


def test_a_paragraph_runs_over_pages_and_their_furniture(blocks_of):
    prose = "the goods and the services that the order names, " * 280 + "and no more."
    blocks = blocks_of(Pdf(header="Supply terms", footer="{page}").paragraph(prose))
    [paragraph] = [block for block in blocks if block.kind != "running"]
    assert (paragraph.text, paragraph.page, paragraph.last_page) == (prose, 1, 3)


def test_typewritten_prose_padded_with_spaces_is_not_a_table(blocks_of):
    lines = ["1.4  The  supplier  delivers  the  goods  to the  buyer  at the", "place that is named in Schedule 1."]
    assert texts(blocks_of(lines_at(lines, font="Courier"))) == [" ".join(" ".join(lines).split())]


def test_a_page_number_right_under_the_text_stays_out_of_it(blocks_of):
    above, below = "The supplier delivers the goods to the buyer at the place and on the day that the", "order names."
    pdf = lines_at([above]).text("1", 300, 112).page()
    pdf = lines_at([below], pdf).text("2", 300, 112)
    assert texts(blocks_of(pdf)) == [f"{above} {below}"]


def test_a_stray_space_in_a_title_is_closed_but_two_words_stay_two(blocks_of):
    pdf = Pdf().heading("Selected Dat a").heading("Web site").paragraph("The data is on a website, and not on site.")
    assert texts(blocks_of(pdf))[:2] == ["Selected Data", "Web site"]


def test_a_number_printed_against_its_title_is_a_word_of_its_own(blocks_of):
    pdf = Pdf().text("1.2", 72, 100).text("Fees", 72 + stringWidth("1.2", REGULAR, 10), 100, font=BOLD)
    assert texts(blocks_of(pdf.text("2.4GHz radios", 72, 140))) == ["1.2 Fees", "2.4GHz radios"]


def test_a_double_f_printed_letter_by_letter_keeps_both(blocks_of):
    pdf, words, font = Pdf(), "an effect of staff costs", "Times-Italic"
    for place, letter in enumerate(words):
        pdf.text(
            letter.strip(), 72 + stringWidth(words[:place], font, 10) - 0.3 * words[:place].count("f"), 100, font=font
        )
    assert texts(blocks_of(pdf)) == [words]


def test_an_underlined_opening_is_a_lead_but_a_border_underlines_nothing(blocks_of):
    pdf = Pdf().text("Delivery. The supplier delivers the goods.", 72, 100).text("Total", 72, 200)
    pdf.canvas.line(72, HEIGHT - 109, 72 + stringWidth("Delivery.", REGULAR, 10), HEIGHT - 109)
    pdf.canvas.line(72, HEIGHT - 209, 500, HEIGHT - 209)
    clause, total = blocks_of(pdf)
    assert (clause.text[: clause.lead], clause.lead_style.underlined) == ("Delivery.", True)
    assert not clause.style.underlined
    assert not total.style.underlined


def test_text_struck_twice_is_bold_and_read_once(blocks_of):
    heading, body = blocks_of(Pdf().text("Scope", 72, 100).text("Scope", 72.3, 100).text("All the goods", 72, 130))
    assert (heading.text, heading.style.bold, body.style.bold) == ("Scope", True, False)
