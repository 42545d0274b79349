import pytest

from leafwise_document.reading import read
from support.pdfs import BOLD, Pdf

HEADER = ["(Millions)", "2018", "2017"]


def test_a_table_keeps_its_rows_and_header_and_leaves_its_title_out(tmp_path):
    rows = [HEADER, ["Investing"], ["Purchases of plant", "(1,577)", "(1,373)"], ["Other", "", "9"]]
    pdf = Pdf().heading("Cash Flows", level=4).table(rows).paragraph("See the notes.")
    title, table, after = read(pdf.save(tmp_path / "file.pdf")).blocks
    assert (title.text, after.text) == ("Cash Flows", "See the notes.")
    assert (table.kind, table.header_rows) == ("table", 1)
    assert [table.text[line.start : line.end].split("\t") for line in table.lines] == rows


def test_signs_and_brackets_set_apart_join_their_figure(tmp_path):
    pdf = Pdf()
    for top, label in [(100, "Sales"), (114, "Costs")]:
        for left, text in [(72, label), (300, "$"), (340, "(120"), (368, ")"), (400, "$"), (440, "100")]:
            pdf.text(text, left, top)
    [table] = read(pdf.save(tmp_path / "file.pdf")).blocks
    assert table.text == "Sales\t$(120)\t$100\nCosts\t$(120)\t$100"


def test_a_wrapped_label_stays_with_its_figures(tmp_path):
    rows = [HEADER, ["Sales", "5", "4"], ["Proceeds from the sale of"], ["businesses", "846", "1,065"]]
    [table] = read(Pdf().table(rows).save(tmp_path / "file.pdf")).blocks
    assert table.text.split("\n")[-1] == "Proceeds from the sale of businesses\t846\t1,065"


def test_a_table_that_goes_on_overleaf_keeps_its_header(tmp_path):
    rows = [HEADER] + [[f"Branch {number}", "120", "100"] for number in range(60)]
    [table] = read(Pdf().table(rows).save(tmp_path / "file.pdf")).blocks
    assert (table.page, table.last_page, table.header_rows, len(table.lines)) == (1, 2, 1, 61)


@pytest.mark.parametrize("caption", ["Years ended December 31", "$ in millions", "(In thousands, except per share)"])
def test_the_line_that_names_period_or_unit_is_part_of_the_header(tmp_path, caption):
    pdf = Pdf().heading("Income", level=4).paragraph(caption, font=BOLD).table([HEADER, ["Sales", "5", "4"]])
    title, table = read(pdf.save(tmp_path / "file.pdf")).blocks
    assert (title.text, table.text.split("\n")[0], table.header_rows) == ("Income", caption, 2)


def test_a_label_that_ends_in_a_short_noun_keeps_its_own_row(tmp_path):
    rows = [HEADER, ["Cash", "5", "4"], ["Plant - at cost"], ["Land", "8", "9"]]
    [table] = read(Pdf().table(rows).save(tmp_path / "file.pdf")).blocks
    assert [row.split("\t") for row in table.text.split("\n")] == rows


def test_figures_that_go_on_after_a_gap_stay_under_their_header(tmp_path):
    pdf = Pdf().table([HEADER, ["Sales", "5", "4"]]).table([]).table([])
    [table] = read(pdf.table([["Per share", "2", "1"]], header_rows=0).save(tmp_path / "file.pdf")).blocks
    assert table.text.endswith("Sales\t5\t4\nPer share\t2\t1")


def test_an_indented_heading_between_two_tables_is_in_neither(tmp_path):
    pdf = Pdf().text("6.3 Annotations", 150, 132, size=14, font=BOLD)
    for top in (100, 114, 160, 174):
        pdf.text("Tag", 72, top).text("Meaning", 300, top)
    assert [block.kind for block in read(pdf.save(tmp_path / "file.pdf")).blocks] == ["table", "paragraph", "table"]


def test_a_heading_stays_apart_from_a_box_beside_it(tmp_path):
    pdf = Pdf().text("6.1 Title Page", 72, 98, size=14).text("Allowed value", 400, 100)
    pdf.text("Shown as", 72, 118).text("A name", 400, 118)
    assert read(pdf.save(tmp_path / "file.pdf")).blocks[0].text == "6.1 Title Page"
