"""What a PDF declares besides its text: links, destinations and tags."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, BooleanObject, DictionaryObject, NameObject, NumberObject
from reportlab.pdfbase.pdfmetrics import stringWidth

from leafwise_document.reading import read
from support.pdfs import HEIGHT, REGULAR, WIDTH, Pdf


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def test_a_link_names_its_characters_and_where_it_leads(tmp_path):
    before = "Note 4 lists the leases, and so does "
    pdf = Pdf().text(f"{before}Note 4 of last year.", 72, 100)
    left = 72 + stringWidth(before, REGULAR, 10)
    pdf.canvas.linkAbsolute("", "note", (left, HEIGHT - 111, left + stringWidth("Note 4", REGULAR, 10), HEIGHT - 99))
    pdf.canvas.linkURL("https://example.com", (72, HEIGHT - 111, 100, HEIGHT - 99))
    pdf.page().text("Note 4. Leases", 72, 300).canvas.bookmarkHorizontalAbsolute("note", HEIGHT - 300)
    [jump] = read(pdf.save(tmp_path / "file.pdf")).jumps
    assert (jump.block, jump.start, jump.end, jump.page, jump.top) == (0, len(before), len(before) + 6, 2, 300)


@pytest.mark.parametrize(("rotation", "top"), [(0, HEIGHT - 500), (90, 200), (180, 500), (270, WIDTH - 200)])
def test_a_bookmark_has_its_height_on_a_rotated_page(tmp_path, rotation, top):
    pdf = Pdf().paragraph("Fees")
    pdf.canvas.bookmarkPage("fees", fit="XYZ", left=200, top=500)
    pdf.canvas.addOutlineEntry("Fees", "fees")
    writer = PdfWriter(clone_from=io.BytesIO(pdf.to_bytes()))
    writer.pages[0].rotate(rotation)
    writer.write(tmp_path / "file.pdf")
    assert read(tmp_path / "file.pdf").bookmarks[0].top == top


def test_tagged_headings_carry_their_level_through_the_role_map(tmp_path):
    roles = ["H1", "P", "Subhead"]
    pdf = Pdf()
    for place, role in enumerate(roles):
        pdf.canvas.addLiteral(f"/{role} <</MCID {place}>> BDC")
        pdf.paragraph(f"Tagged as {role}").canvas.addLiteral("EMC")
    writer = PdfWriter(clone_from=io.BytesIO(pdf.to_bytes()))
    page, root = writer.pages[0], dictionary(Type=NameObject("/StructTreeRoot"))
    parent = writer._add_object(root)
    elements = ArrayObject(
        writer._add_object(
            dictionary(S=NameObject(f"/{role}"), P=parent, Pg=page.indirect_reference, K=NumberObject(at))
        )
        for at, role in enumerate(roles)
    )
    parents = dictionary(Nums=ArrayObject([NumberObject(0), elements]))
    root.update(dictionary(K=elements, ParentTree=parents, RoleMap=dictionary(Subhead=NameObject("/H2"))))
    page.update(dictionary(StructParents=NumberObject(0)))
    writer.root_object.update(dictionary(StructTreeRoot=parent, MarkInfo=dictionary(Marked=BooleanObject(True))))
    writer.write(tmp_path / "file.pdf")
    blocks = read(tmp_path / "file.pdf").blocks
    assert [(block.kind, block.tagged_level) for block in blocks] == [("paragraph", level) for level in (1, 0, 2)]
