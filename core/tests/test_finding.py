from reportlab.pdfbase.pdfmetrics import stringWidth

from leafwise_core.content import Block, Content, Line, Page
from leafwise_core.finding import MAX_MATCHES, find_text

SENTENCE = "The Customer’s fee (net) is due within thirty days of the Effective Date."


def one_line(text):
    line = Line(0, len(text), 1, 100, 50, 100 + stringWidth(text, "Times-Roman", 10), 60)
    return Content([Page(1, 1000, 1000)], [Block(text, [line])])


def test_case_spacing_and_quotation_marks_do_not_matter_and_nothing_is_a_pattern():
    [match] = find_text(one_line(SENTENCE), "customer's  FEE (net").items
    assert SENTENCE[match.span.start : match.span.end] == "Customer’s fee (net"
    assert find_text(one_line(SENTENCE), "f.e").items == []


def test_a_box_covers_its_words_and_little_more():
    [box] = find_text(one_line(SENTENCE), "thirty days").items[0].boxes
    left = 100 + stringWidth(SENTENCE.partition("thirty")[0], "Times-Roman", 10)
    right = left + stringWidth("thirty days", "Times-Roman", 10)
    assert left - 12 < box.left * 1000 <= left
    assert right <= box.right * 1000 < right + 12


def test_too_many_matches_are_cut_off_openly():
    matches = find_text(one_line("a " * (MAX_MATCHES + 1)), "a")
    assert (len(matches.items), matches.more) == (MAX_MATCHES, True)
