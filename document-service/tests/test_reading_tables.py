from leafwise_document.reading import read
from support.pdfs import Pdf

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
