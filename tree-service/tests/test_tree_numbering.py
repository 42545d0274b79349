import pytest

from leafwise_tree.numbering import number_of


@pytest.mark.parametrize(
    ("text", "label", "path"),
    [
        ("1.2.3 Scope", "1.2.3", (1, 2, 3)),
        ("7. Term", "7", (7,)),
        ("Item 7A. Market Risk", "Item 7A", (7,)),
        ("ARTICLE IV", "ARTICLE IV", (4,)),
        ("Section 8.4: Notices", "Section 8.4", (8, 4)),
        ("Part Two", "Part Two", (2,)),
        ("Appendix B – Glossary", "Appendix B", (2,)),
        ("B.1 Terms", "B.1", (2, 1)),
        ("(c) Costs", "(c)", (3,)),
        ("第3章 概要", "第3章", (3,)),
        ("第十二条 保密", "第十二条", (12,)),
        ("Глава 5. Итоги", "Глава 5", (5,)),
    ],
)
def test_a_number_is_read_with_its_label(text, label, path):
    number = number_of(text)
    assert (number.label, number.path) == (label, path)


@pytest.mark.parametrize("text", ["Parts and labour", "Notes", "Items of note", "2018 in review", "A new start", ""])
def test_ordinary_words_and_years_are_not_numbers(text):
    assert number_of(text) is None
