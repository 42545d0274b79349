import pytest

from leafwise_core.content import Block, Content, Line, Page
from leafwise_core.errors import NotFoundError
from leafwise_core.export import node_view, page_view, tree_view
from leafwise_core.schemas.settings import TreeSettings
from leafwise_core.tree import Link, Node, Tree


def block(text, page, **fields):
    return Block(text, [Line(0, len(text), page, 0, 0, 1, 1)], **fields)


CONTENT = Content(
    [Page(1, 612, 792, label="i"), Page(2, 612, 792), Page(3, 612, 792, has_text=False)],
    [
        block("1 Rent", 1),
        block("1.1 Amount", 1),
        Block("It is due monthly.", [Line(0, 9, 1, 0, 0, 1, 1), Line(10, 18, 2, 0, 0, 1, 1)]),
        block("Footer", 1, kind="running"),
        block("1.2 Interest", 2),
        block("2 Term", 2),
    ],
)
TREE = Tree(
    [
        Node("1", "Rent", 0, 1, 5, 1, 2),
        Node("1.1", "Amount", 1, 4, 4, 1, 2, links=[Link("Section 2", "2")]),
        Node("1.2", "Interest", 4, 5, 5, 2, 2),
        Node("2", "Term", 5, 6, 6, 2, 2),
    ]
)


def outline(nodes):
    return [(node.node_id, node.id, outline(node.nodes)) for node in nodes]


def test_a_tree_is_nested_and_numbered_in_reading_order():
    view = tree_view(CONTENT, TREE, config=TreeSettings(), summaries={TREE.nodes[3].text_key(CONTENT): "How long."})

    assert outline(view.tree) == [("0000", "1", [("0001", "1.1", []), ("0002", "1.2", [])]), ("0003", "2", [])]
    assert (view.num_pages, view.num_nodes) == (3, 4)
    assert [(node.summary, node.text) for node in view.tree] == [(None, None), ("How long.", None)]


def test_the_tree_settings_choose_the_fields():
    view = tree_view(CONTENT, TREE, config=TreeSettings(if_add_node_id=False, if_add_node_text=True))

    assert [(node.node_id, node.text) for node in view.tree] == [
        (None, "<physical_index_1>\n1 Rent\n<physical_index_1>"),
        (None, "<physical_index_2>\n2 Term\n<physical_index_2>"),
    ]


def test_a_section_is_found_by_either_id_and_comes_with_its_subsections():
    rent = node_view(CONTENT, TREE, "1", config=TreeSettings())

    assert [node.text for node in rent.nodes] == ["1.1 Amount\n\nIt is due monthly.", "1.2 Interest"]
    assert node_view(CONTENT, TREE, "0001", config=TreeSettings()) == rent.nodes[0]
    assert rent.nodes[0].links[0].target == "2"
    with pytest.raises(NotFoundError):
        node_view(CONTENT, TREE, "3", config=TreeSettings())


def test_a_page_shows_only_its_own_part_of_a_block_that_runs_over():
    first, second, blank = (page_view(CONTENT, TREE, page) for page in (1, 2, 3))

    assert (first.text, first.nodes) == ("1 Rent\n\n1.1 Amount\n\nIt is due\n\nFooter", ["1", "1.1"])
    assert (second.text, second.nodes) == ("monthly.\n\n1.2 Interest\n\n2 Term", ["1.1", "1.2", "2"])
    assert (first.page_label, blank.text, blank.has_text) == ("i", "", False)


@pytest.mark.parametrize("page", [0, -1, 4])
def test_a_page_outside_the_document_is_not_found(page):
    with pytest.raises(NotFoundError, match="from 1 to 3"):
        page_view(CONTENT, TREE, page)
