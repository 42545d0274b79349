import subprocess
import sys

from leafwise_core.content import Bookmark
from leafwise_tree.building import build_tree
from leafwise_tree.card import card_of
from support.blocks import PROSE, Text, bold, content_of


def outline(content):
    return [f"{node.id} {node.title}" for node in build_tree(content).nodes]


def test_larger_type_stands_above_smaller():
    content = content_of([bold("Methods", 16), PROSE, bold("Sampling", 12), PROSE], [bold("Results", 16), PROSE])
    assert outline(content) == ["1 Methods", "1.1 Sampling", "2 Results"]
    assert [(node.first_page, node.last_page) for node in build_tree(content).nodes] == [(1, 1), (1, 1), (2, 2)]


def test_numbers_nest_headings_that_are_set_alike():
    titles = ["1 Scope", "1.1 Aims", "1.1.1 Safety", "1.2 Limits", "2 Terms"]
    content = content_of([text for title in titles for text in (bold(title), PROSE)])
    assert [node.id for node in build_tree(content).nodes] == ["1", "1.1", "1.1.1", "1.2", "2"]


def test_text_before_the_first_heading_is_a_preface():
    preface = build_tree(content_of([PROSE, bold("Scope", 14), PROSE])).nodes[0]
    assert (preface.id, preface.synthetic, preface.start, preface.end) == ("0", True, 0, 1)


def test_a_page_header_makes_no_preface_and_does_not_lengthen_a_section():
    header = Text("Annual report", kind="running")
    content = content_of([header, bold("Scope", 14), PROSE], [header, bold("Terms", 14), PROSE])
    assert [(node.title, node.last_page) for node in build_tree(content).nodes] == [("Scope", 1), ("Terms", 2)]


def test_a_document_without_headings_is_one_node_and_says_so():
    tree = build_tree(content_of([PROSE], [PROSE]))
    assert [(node.id, node.last_page) for node in tree.nodes] == [("0", 2)]
    assert "No headings" in tree.warnings[0]


def test_items_stand_under_parts_and_last_until_the_next_item():
    content = content_of(
        [bold("PART I"), bold("Item 1. Business"), PROSE, bold("Item 1A. Risk Factors"), PROSE],
        [bold("PART II"), bold("Item 8. Financial Statements"), PROSE, bold("Balance Sheet", 14), PROSE],
        [bold("Item 9. Other Matters"), PROSE],
    )
    assert outline(content) == [
        "1 PART I",
        "1.1 Item 1. Business",
        "1.2 Item 1A. Risk Factors",
        "2 PART II",
        "2.1 Item 8. Financial Statements",
        "2.1.1 Balance Sheet",
        "2.2 Item 9. Other Matters",
    ]


def test_clauses_whose_titles_run_into_their_text_are_nodes_with_labels():
    first = Text(f"Section 1.1 Fees. {PROSE}", bold_lead=17)
    content = content_of([bold("ARTICLE I"), bold("PAYMENT"), first, f"Section 1.2 Late Payment. {PROSE}"])
    assert [(node.id, node.label, node.title) for node in build_tree(content).nodes] == [
        ("1", "ARTICLE I", "ARTICLE I PAYMENT"),
        ("1.1", "Section 1.1", "Section 1.1 Fees"),
        ("1.2", "Section 1.2", "Section 1.2 Late Payment"),
    ]


def test_captions_list_items_and_bold_sentences_are_not_headings():
    others = [bold("Table 2: Costs"), "1. Open the lid", "2. Pour the water", bold("Never leave it running.")]
    assert outline(content_of([bold("Use", 14), PROSE, *others, PROSE])) == ["1 Use"]


def test_the_printed_contents_reveal_plain_headings_and_are_not_headings_themselves():
    titles = ["Origins", "Growth", "Decline", "Legacy"]
    listing = [bold(f"{title} ........ {page}") for page, title in enumerate(titles, 1)]
    tree = build_tree(content_of(listing, *([title, PROSE] for title in titles)))
    assert [(node.title, node.first_page) for node in tree.nodes[1:]] == list(zip(titles, [2, 3, 4, 5], strict=True))
    assert "contents" in tree.source


def test_bookmarks_start_at_their_heading_and_take_its_printed_number():
    marks = [Bookmark("Scope", 1, 1), Bookmark("Aims", 2, 1), Bookmark("Terms", 1, 2)]
    pages = ["1 Scope", f"Aims come next. {PROSE}", "1.1 Aims", PROSE], [PROSE, "2 Terms", PROSE]
    tree = build_tree(content_of(*pages, bookmarks=marks))
    assert tree.source == "bookmarks"
    assert [(node.id, node.label, node.start) for node in tree.nodes] == [
        ("1", "1", 0),
        ("1.1", "1.1", 2),
        ("2", "2", 5),
    ]


def test_bookmarks_that_the_pages_do_not_bear_out_are_ignored():
    marks = [Bookmark(f"_Anchor{number}", 1, 1) for number in range(5)]
    assert outline(content_of([bold("Scope", 14), PROSE], bookmarks=marks)) == ["1 Scope"]


def test_the_card_takes_the_metadata_title_only_if_it_is_printed():
    def title(metadata):
        content = content_of([bold("Harbour Works", 24), "A survey of the quays", PROSE], title=metadata)
        return card_of(content, build_tree(content))["title"]

    assert title("Microsoft Word - draft3.doc") == "Harbour Works"
    assert title("A Survey of the Quays") == "A Survey of the Quays"


def test_what_a_worker_imports_is_light():
    code = "import sys, leafwise_tree.jobs; print(*{'pydantic', 'fastapi', 'openai', 'tiktoken'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_long_bookmarked_section_gains_the_headings_printed_in_it():
    marks = [Bookmark("Scope", 1, 1), Bookmark("Works", 1, 2), Bookmark("Costs", 1, 7)]
    short = [bold("Scope", 16), PROSE, bold("Aims", 12), PROSE]
    long = [bold("Works", 16), PROSE], [PROSE], [bold("Dredging", 12), PROSE], [PROSE], [PROSE]
    content = content_of(short, *long, [bold("Costs", 16), PROSE], bookmarks=marks)
    assert outline(content) == ["1 Scope", "2 Works", "2.1 Dredging", "3 Costs"]


def test_flat_bookmarks_are_nested_as_the_pages_show():
    titles = ["PART I", "Item 1. Business", "Item 2. Properties"]
    page = [text for title in titles for text in (bold(title), PROSE)]
    content = content_of(page, bookmarks=[Bookmark(title, 1, 1) for title in titles])
    assert outline(content) == ["1 PART I", "1.1 Item 1. Business", "1.2 Item 2. Properties"]


def test_the_cover_is_preface_however_large_its_type():
    cover = [bold("Harbour Works", 28), bold("The Port Authority", 18), bold("Second edition", 14)]
    assert outline(content_of(cover, [bold("Scope", 14), PROSE])) == ["0 Preface", "1 Scope"]


def test_contents_without_page_numbers_are_not_headings():
    titles = ["1. Grant", "2. Fees", "3. Term", "4. Notices"]
    content = content_of([bold(title) for title in titles], *([bold(title), PROSE] for title in titles))
    assert [node.first_page for node in build_tree(content).nodes if not node.synthetic] == [2, 3, 4, 5]


def test_a_list_between_sections_and_numbers_of_another_count_are_not_headings():
    steps = [Text(f"{step}. Check The Seal. {PROSE}", bold_lead=18) for step in (1, 2)]
    listed = content_of([bold("4.1 Fitting"), *steps, bold("4.2 Testing"), PROSE])
    assert outline(listed) == ["1 4.1 Fitting", "2 4.2 Testing"]
    exhibits = content_of([bold("Item 14. Fees"), PROSE, bold("Item 15. Exhibits"), f"4.1 {PROSE}", f"4.2 {PROSE}"])
    assert outline(exhibits) == ["1 Item 14. Fees", "2 Item 15. Exhibits"]


def test_notes_stand_under_the_heading_that_introduces_them():
    content = content_of([bold("Notes"), bold("Note 1. Policies"), PROSE, bold("Note 2. Revenue"), PROSE])
    assert outline(content) == ["1 Notes", "1.1 Note 1. Policies", "1.2 Note 2. Revenue"]


def test_bookmarks_on_numbered_paragraphs_are_not_the_structure():
    paragraphs = [f"{number}. {PROSE}" for number in (1, 2, 3)]
    marks = [Bookmark(paragraph[:120], 1, 1) for paragraph in paragraphs]
    assert outline(content_of([bold("Scope", 14), *paragraphs], bookmarks=marks)) == ["1 Scope"]


def test_a_title_in_body_size_is_told_from_a_stamp_by_its_words():
    page = [bold("Exhibit 10.2"), bold("EXECUTION COPY"), bold("SUPPLY AGREEMENT"), f"This supply agreement. {PROSE}"]
    content = content_of(page)
    assert card_of(content, build_tree(content))["title"] == "SUPPLY AGREEMENT"
