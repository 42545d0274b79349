"""A damaged PDF or image is read, or refused with a reason."""

import random

import pytest

from leafwise_core.errors import LeafwiseError
from leafwise_document.ocr import tesseract
from leafwise_document.reading import read
from support.pdfs import Pdf
from support.scans import encoded, picture_of, with_scan

ROUNDS = 120
PICTURE = picture_of(Pdf().heading("Lease").paragraph("The rent is due. " * 40)).reduce(10)


def pdf_with_everything():
    pdf = Pdf(footer="{page}")
    pdf.canvas.setPageCompression(0)
    pdf.heading("Terms", bookmark=True).paragraph("Sales rose.").table([["", "2018"], ["Sales", "120"]])
    pdf.canvas.acroForm.textfield(name="name", value="Okafor", x=200, y=600)
    pdf.canvas.acroForm.radio(name="plan", value="full", selected=True, x=200, y=500)
    pdf.canvas.acroForm.radio(name="plan", value="basic", x=300, y=500)
    return with_scan(pdf.page(), PICTURE).to_bytes()


FILES = {
    "pdf": pdf_with_everything(),
    "png": encoded(PICTURE, "PNG", dpi=(150, 150)),
    "jpeg": encoded(PICTURE, "JPEG", dpi=(150, 150)),
    "tiff": encoded(PICTURE, "TIFF", save_all=True, append_images=[PICTURE], compression="tiff_lzw", dpi=(150, 150)),
}


def damaged(data, chance):
    """Mostly in place, and digit for digit, so that the file still opens and the damage is met further in."""
    data = bytearray(data)
    for _ in range(chance.choice([1, 4, 30])):
        at = chance.choice([chance.randrange(len(data)), chance.randrange(-200, 200)])
        data[at] = chance.choice(b"0123456789-") if data[at : at + 1].isdigit() else chance.randrange(256)
    return data[: chance.randrange(len(data))] if chance.random() < 0.1 else data


@pytest.mark.parametrize("kind", FILES)
def test_damage_gives_only_clear_errors(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "PROGRAM", "absent-program")
    chance, path, statuses = random.Random(kind), tmp_path / "file", set()
    for _ in range(ROUNDS):
        path.write_bytes(damaged(FILES[kind], chance))
        try:
            read(path).encode()
        except LeafwiseError as error:
            statuses.add(error.status)
    assert 422 in statuses <= {413, 415, 422}
