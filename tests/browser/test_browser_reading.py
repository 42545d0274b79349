import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from support.annual_report import PAGE, QUESTION, SECTION, annual_report, long_manual
from support.browser import NARROW, ask, assert_accessible, chip

QUOTE = "We spent $1,577 thousand on new kilns in 2018."
# How much ink lies under the highlight, and how far the highlight and the quote's selectable text overlap.
COVERAGE = """(sheet) => {
    const canvas = sheet.querySelector("canvas"), whole = canvas.getBoundingClientRect();
    const text = [...sheet.querySelectorAll("span")].find((each) => each.textContent.includes("kilns"));
    const [mark, quote] = [sheet.querySelector("[data-mark=quote]"), text].map((each) => each.getBoundingClientRect());
    const k = canvas.width / whole.width;
    const area = [mark.left - whole.left, mark.top - whole.top, mark.width, mark.height].map((each) => each * k);
    const ink = canvas.getContext("2d").getImageData(...area).data.filter((level) => level < 100).length;
    const across = (from, to) => Math.min(mark[to], quote[to]) - Math.max(mark[from], quote[from]);
    const shared = Math.max(across("left", "right"), 0) * Math.max(across("top", "bottom"), 0);
    return { ink, ofQuote: shared / (quote.width * quote.height), ofMark: shared / (mark.width * mark.height) };
}"""


def assert_quote_is_highlighted(page):
    """pdf.js's own idea of where the words are, and its ink, are the check on the server's boxes."""
    sheet = page.locator(f"[data-page='{PAGE}']")
    expect(sheet.locator("[data-mark=quote]")).to_be_in_viewport()
    page.wait_for_function(
        "(sheet) => Math.abs(sheet.querySelector('canvas')?.width - sheet.clientWidth) < 2", arg=sheet.element_handle()
    )
    coverage = sheet.evaluate(COVERAGE)
    assert coverage["ink"] > 50
    assert coverage["ofQuote"] > 0.85
    assert coverage["ofMark"] > 0.5


def turned(degrees):
    writer = PdfWriter(clone_from=io.BytesIO(annual_report()))
    writer.pages[PAGE - 1].rotate(degrees).cropbox = RectangleObject((40, 20, 500, 760))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def test_a_citation_opens_its_page_and_survives_zoom_reload_and_back(page, doc_id, model):
    page.goto(f"/doc/?id={doc_id}")
    ask(page, QUESTION)
    expect(page.get_by_role("treeitem", name=SECTION)).to_contain_text("Kilns are capital.")
    chip(page).hover()
    expect(page.get_by_role("tooltip")).to_contain_text(f"{SECTION}, p. {PAGE}{QUOTE}")
    chip(page).click()
    assert_quote_is_highlighted(page)
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text(SECTION)
    assert_accessible(page)
    page.get_by_role("button", name="Zoom in").click()
    assert_quote_is_highlighted(page)
    page.reload()
    expect(page.get_by_role("log")).to_contain_text("New kilns cost $1,577 thousand")
    assert_quote_is_highlighted(page)
    page.go_back()
    expect(page.get_by_role("textbox", name="Page")).to_have_value("1")
    expect(page.locator("[data-mark]")).to_have_count(0)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_the_highlight_covers_the_quote_on_a_turned_and_cropped_page(page, api, model, degrees):
    page.goto(f"/doc/?id={api.add(turned(degrees))['doc_id']}")
    ask(page, QUESTION)
    chip(page).click()
    assert_quote_is_highlighted(page)


def test_on_a_phone_a_citation_from_the_library_brings_its_document_to_the_front(page, doc_id):
    page.set_viewport_size(NARROW)
    page.emulate_media(color_scheme="dark")
    page.goto("/doc/?docs=all")
    ask(page, QUESTION)
    expect(page.get_by_text("Extractive")).to_be_visible()
    assert_accessible(page)
    chip(page).click()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Document")
    assert_quote_is_highlighted(page)
    assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]


def test_a_long_document_holds_few_pages_and_rows_and_is_searched_whole(page, api):
    page.goto(f"/doc/?id={api.add(long_manual())['doc_id']}&page=300")
    expect(page.locator("[data-page='300']")).to_contain_text("Procedure 300")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Procedure 300")
    assert page.locator("[data-page]").count() < 6
    assert page.get_by_role("treeitem").count() < 60
    page.get_by_role("button", name="Find").click()
    page.keyboard.type("VALVE 17-2")
    expect(page.get_by_role("search")).to_contain_text("1 of 2")
    expect(page.locator("[data-page='17'] [data-mark=current]")).to_be_in_viewport()
    expect(page).to_have_url(re.compile("page=17"))


def test_the_tree_is_filtered_and_opened_by_keyboard(page, doc_id):
    page.goto(f"/doc/?id={doc_id}")
    page.get_by_role("tree").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Page")).to_have_value("2")
    page.get_by_label("Filter the sections").fill("laws")
    expect(page.get_by_role("treeitem")).to_have_count(1)
    expect(page.get_by_role("treeitem")).to_contain_text(["Lawsuits4"])


def test_an_unknown_document_says_so(page):
    page.goto("/doc/?id=987654")
    expect(page.get_by_text("This document cannot be opened")).to_be_visible()


def test_a_format_without_pages_is_shown_as_text_with_the_cited_sentence_marked(page, api):
    filler = "".join(f"## Topic {n}\n\n{'Nothing of note was said. ' * 40}\n\n" for n in range(60))
    text = f"# Notes\n\n{filler}## Kilns 🔥\n\n🔥 This is no \\<b> tag. {QUOTE} That was all.\n\n{filler}"
    page.goto(f"/doc/?id={api.add(text.encode(), 'notes.md')['doc_id']}")
    ask(page, QUESTION)
    chip(page).click()
    for _ in range(2):
        expect(page.locator("mark")).to_have_text(QUOTE)
        expect(page.locator("mark")).to_be_in_viewport()
        page.reload()
    expect(page.get_by_role("heading", name="Kilns 🔥")).to_be_visible()
    expect(page.get_by_role("region", name="Text")).to_contain_text("no <b> tag.")
    assert_accessible(page)


def test_a_link_from_another_program_opens_the_passage(page, api, doc_id):
    reply = api.post(
        "/v1/chat/completions", json={"model": "leafwise", "messages": [{"role": "user", "content": QUESTION}]}
    )
    page.goto(re.search(r"\((http.*?)\)", reply.json()["choices"][0]["message"]["content"])[1])
    assert_quote_is_highlighted(page)
