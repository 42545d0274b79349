"""Fonts that say little or nothing true about themselves."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from leafwise_document.reading import read
from support.pdfs import Pdf

PROSE = "The supplier delivers the goods to the buyer on the day that the order names."


def read_with_fonts_changed(pdf, path, change):
    writer = PdfWriter(clone_from=io.BytesIO(pdf.to_bytes()))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        change(font.get_object())
    writer.write(path)
    return read(path)


def test_a_nameless_font_with_absurd_stems_is_as_bold_as_its_program_says(tmp_path):
    def disguise(font):
        if "/FontDescriptor" in font:
            font[NameObject("/BaseFont")] = NameObject("/F1")
            font["/FontDescriptor"].update({NameObject("/StemV"): NumberObject(1000)})
            font["/FontDescriptor"].update({NameObject("/Flags"): NumberObject(4)})

    for name in ("Vera", "VeraBd"):
        registerFont(TTFont(name, f"{name}.ttf"))
    pdf = Pdf().paragraph("Delivery", font="VeraBd").paragraph(PROSE, font="Vera")
    blocks = read_with_fonts_changed(pdf, tmp_path / "file.pdf", disguise).blocks
    assert [block.style.bold for block in blocks] == [True, False]


@pytest.mark.parametrize(("shift", "has_text"), [(0, True), (3, False)])
def test_a_font_with_no_map_to_unicode_is_text_only_if_its_codes_read_as_words(tmp_path, shift, has_text):
    def unmap(font):
        if font["/BaseFont"] == "/Courier":
            names = ArrayObject([NumberObject(33), *(NameObject(f"/g{code}") for code in range(33, 127))])
            font[NameObject("/Encoding")] = DictionaryObject({NameObject("/Differences"): names})

    codes = "".join(chr(ord(letter) + shift) for letter in PROSE)
    pdf = Pdf().text(codes, 72, 100, font="Courier").page().paragraph(PROSE)
    assert read_with_fonts_changed(pdf, tmp_path / "file.pdf", unmap).pages[0].has_text == has_text
