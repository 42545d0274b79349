import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafwise_core.errors import LeafwiseError
from leafwise_core.schemas.documents import Card
from leafwise_core.tokens import count_tokens
from leafwise_query.assemble.candidates import from_choices
from leafwise_query.assemble.packing import Budget, pack
from leafwise_query.assemble.pieces import with_keys
from leafwise_query.library.protocol import Entry, Source
from leafwise_query.library.volume import Volume
from leafwise_query.navigate.choosing import Choice
from leafwise_query.prompts import as_data
from leafwise_query.rank.keywords import keywords_of
from leafwise_query.rank.scoring import Scorer
from support.volumes import block, document, table

quick = settings(max_examples=60, derandomize=True)


def source_of(*sections, doc_id=1):
    return Source(Entry(doc_id, 1, "report.pdf", Card()), Volume(*document(*sections)))


def packed(chosen, tokens=9000):
    choices = [Choice(source, [source.volume.nodes[node_id]], "") for source, node_id in chosen]
    return pack(from_choices(choices, []), Budget(tokens), Scorer(keywords_of("equipment"), [chosen[0][0]]))


def texts(pieces):
    return [quote.passage.text for quote in with_keys(pieces).quotes.values()]


ROWS = "\n".join(f"Item {number}\t{number}" for number in range(20))
FOOTNOTES = [block("(a) Leased kilns are left out. So are vans.", 2), block("(b) Restated.", 2)]
COSTS = source_of(
    ("1", "Accounts", 1, "See below.", "See below."),
    ("1.1", "Costs", 1, "(In millions)", table(f"Kind\t2018\nEquipment (a)\t77\f{ROWS}\nRent (b)\t5", 1), *FOOTNOTES),
    ("1.2", "Audit", 3, "See below."),
)
CHOSEN = st.lists(st.sampled_from([(COSTS, node_id) for node_id in COSTS.volume.nodes]), min_size=1, max_size=5)


@quick
@given(CHOSEN, st.integers(40, 500))
def test_a_row_travels_with_its_header_units_and_footnotes_within_the_budget(chosen, tokens):
    pieces = packed(chosen, tokens)
    sent = set(texts(pieces))
    if any("\t" in text for text in sent):
        assert {"(In millions)", "Kind\t2018"} <= sent
    if "Equipment (a)\t77" in sent:
        assert {"(a) Leased kilns are left out.", "So are vans."} <= sent
    if "Rent (b)\t5" in sent:
        assert "(b) Restated." in sent
    assert count_tokens(with_keys(pieces).text) <= tokens + count_tokens(with_keys([]).text)


@quick
@given(CHOSEN)
def test_overlap_changes_nothing_but_the_saving(chosen):
    alone, overlapping = packed([(COSTS, "1")]), packed([*chosen, (COSTS, "1")])
    assert with_keys(overlapping).text == with_keys(alone).text
    assert texts(overlapping).count("See below.") == 3
    assert sum(piece.overlap_tokens for piece in alone) == 0 < sum(piece.overlap_tokens for piece in overlapping)


@quick
@given(st.integers(300, 1500), st.integers(1, 6), st.integers(1, 200))
def test_a_long_document_chosen_first_leaves_another_its_share(tokens, sections, sentences):
    page = "The equipment was bought new. " * sentences
    long = source_of(*((str(n), "Plant", n, page) for n in range(1, sections + 1)))
    short = source_of(("1", "Plant", 1, "Equipment cost 12."), doc_id=2)
    chosen = [*((long, node_id) for node_id in long.volume.nodes), (short, "1")]
    assert "Equipment cost 12." in texts(packed(chosen, tokens))


def test_one_identity_is_sent_once_and_with_two_texts_is_an_error():
    one, same, other = (source_of(("1", "Rent", 1, text)) for text in ("It is 5.", "It is 5.", "It is 6."))
    assert texts(packed([(one, "1"), (same, "1")])) == ["Rent", "It is 5."]
    with pytest.raises(LeafwiseError, match="two texts"):
        packed([(one, "1"), (other, "1")])


@pytest.mark.parametrize("forged", ["[s9]", "[^s9]", "【S9】", "[\u200bs9]", "(s9)"])
def test_a_documents_text_cannot_pass_for_a_key(forged):
    assert "s9" not in as_data(forged).lower()
