import pytest

from leafwise_document.reading import read
from support.pdfs import HEIGHT, Pdf


def at(left, top):
    return {"x": left, "y": HEIGHT - top - 12}


def texts(pdf, tmp_path):
    return [block.text for block in read(pdf.save(tmp_path / "form.pdf")).blocks]


def test_a_value_takes_the_label_before_it_or_above_it_or_else_the_authors(tmp_path):
    pdf = Pdf().text("Surname:", 72, 100).text("Town ........", 300, 100).text("Employer", 72, 150)
    field = pdf.canvas.acroForm.textfield
    field(name="f1", value="Okafor", **at(130, 99), height=12, width=100)
    field(name="f2", value="Leeds", **at(360, 99), height=12, width=100)
    field(name="f3", value="Acme Ltd", **at(72, 163), height=12)
    field(name="f4", value="41,000", tooltip="Yearly pay", **at(72, 300), height=12)
    field(name="tax_code", value="1257L", **at(72, 400), height=12)
    field(name="pin", value="9921", fieldFlags="password", **at(72, 500), height=12)
    filled = [text for text in texts(pdf, tmp_path) if not text.startswith("Surname: Town")]
    assert filled == ["Surname: Okafor", "Town: Leeds", "Employer: Acme Ltd", "Yearly pay: 41,000", "tax code: 1257L"]


def test_boxes_and_choices_read_as_they_show(tmp_path):
    pdf = Pdf().text("Smoker", 90, 100).text("Driver", 90, 140).text("Country", 72, 260)
    pdf.text("Plan", 72, 200).text("Basic", 140, 200).text("Full", 240, 200)
    form = pdf.canvas.acroForm
    form.checkbox(name="c1", checked=False, **at(72, 99), size=12)
    form.checkbox(name="c2", checked=True, **at(72, 139), size=12)
    form.radio(name="r", value="0", selected=False, **at(122, 199), size=12)
    form.radio(name="r", value="1", selected=True, **at(222, 199), size=12)
    form.choice(name="l", value="NO", options=[("Sweden", "SE"), ("Norway", "NO")], **at(130, 259), height=12)
    assert {"Smoker: not checked", "Driver: checked", "Plan: Full", "Country: Norway"} <= set(texts(pdf, tmp_path))


def test_a_values_box_is_its_field(tmp_path):
    pdf = Pdf().text("Surname", 72, 100)
    pdf.canvas.acroForm.textfield(name="f1", value="Okafor", **at(130, 99), height=12, width=100)
    [line] = read(pdf.save(tmp_path / "form.pdf")).blocks[0].lines
    assert [line.left, line.top, line.right, line.bottom] == pytest.approx([130, 99, 230, 111])


def test_an_empty_form_gains_no_text(tmp_path):
    pdf = Pdf().text("Smoker", 90, 100)
    pdf.canvas.acroForm.checkbox(name="c1", **at(72, 99), size=12)
    assert texts(pdf, tmp_path) == ["Smoker"]
