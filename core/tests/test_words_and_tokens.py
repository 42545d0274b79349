from leafwise_core.tokens import count_tokens
from leafwise_core.words import terms


def test_forms_of_a_word_give_one_term():
    assert terms("Purchases of ﬁxed ASSETS") == terms("purchase of fixed asset")


def test_a_number_stays_whole_without_its_commas():
    assert terms("$(1,577.5)") == ["1577.5"]


def test_scripts_without_spaces_give_pairs_of_characters():
    assert terms("PDF文書館") == ["pdf", "文書", "書館"]


def test_tokens_are_counted_as_o200k_counts_them():
    assert count_tokens("tiktoken is great!") == 6
    assert count_tokens("お誕生日おめでとう") == 8


def test_a_special_token_in_a_document_is_only_text():
    assert count_tokens("<|endoftext|>") > 1
