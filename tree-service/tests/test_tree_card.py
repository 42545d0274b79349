from leafwise_tree.building import build_tree
from leafwise_tree.card import card_of
from support.blocks import PROSE, bold, content_of

RESULTS = (
    "Consolidated revenue and income rose this fiscal quarter, and Harbour Tiles holds more cash than liabilities."
)
CLAUSE = "Each party shall keep its obligations herein, and a breach by a party permits termination of this Agreement."


def card(*pages):
    content = content_of(*pages)
    return card_of(content, build_tree(content))


def test_a_report_names_its_company_and_period():
    cover = [bold("HARBOUR TILES, INC.", 20), "FORM 10-Q", "For the quarterly period ended June 30, 2019"]
    found = card(
        [*cover, "It was audited by Stone & Wall LLP on August 2, 2019, as the rules of our exchange require."],
        [bold("Results", 14), RESULTS],
    )
    assert (found["kind"], found["subject"]) == ("financial_report", "HARBOUR TILES, INC")
    assert (found["title"], found["period"]) == (
        "HARBOUR TILES, INC, FORM 10-Q",
        "quarterly period ended June 30, 2019",
    )


def test_a_contract_names_both_parties_and_its_date():
    opening = (
        "This Agreement is entered into on the 3rd day of May, 2020 between Clay Pit Ltd and the Harbour Tiles Company."
    )
    found = card([bold("SUPPLY AGREEMENT", 20), opening, CLAUSE])
    assert (found["kind"], found["period"]) == ("contract", "3rd day of May, 2020")
    assert set(found["subject"].split("; ")) == {"Clay Pit Ltd", "Harbour Tiles Company"}


def test_what_cannot_be_told_is_left_empty():
    assert card([PROSE]) == {"title": "", "kind": "general", "subject": "", "period": "", "description": ""}
