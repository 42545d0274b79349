"""Documents for testing search, written as their sections, with no reader or tree builder involved."""

from leafwise_core.content import Block, Content, Line, Page
from leafwise_core.tree import Node, Tree

WIDTH, HEIGHT = 600, 800


def block(text, page, **fields):
    """Each line of the text is printed 20 points below the last. A form feed starts the next page."""
    lines, start = [], 0
    for turn, part in enumerate(text.split("\f")):
        for row, line in enumerate(part.split("\n")):
            lines.append(Line(start, start + len(line), page + turn, 60, 80 + 20 * row, 540, 96 + 20 * row))
            start += len(line) + 1
    return Block(text.replace("\f", "\n"), lines, **fields)


def table(text, page, header_rows=1):
    return block(text, page, kind="table", header_rows=header_rows)


def document(*sections):
    """Content and tree, from (id, title, page, *body). The body is blocks, or paragraphs on that page."""
    blocks, nodes = [], []
    for node_id, title, page, *body in sections:
        start = len(blocks)
        blocks += [block(title, page), *(block(part, page) if isinstance(part, str) else part for part in body)]
        nodes.append(Node(node_id, title, start, len(blocks), len(blocks), page, blocks[-1].last_page))
    by_id = {node.id: node for node in nodes}
    for node in reversed(nodes):
        if parent := by_id.get(node.parent_id):
            parent.end, parent.last_page = max(parent.end, node.end), max(parent.last_page, node.last_page)
    pages = [Page(number, WIDTH, HEIGHT, f"A-{number}") for number in range(1, blocks[-1].last_page + 1)]
    return Content(pages, blocks), Tree(nodes)


def annual_report():
    """Its ids are one ahead of its printed numbers."""
    cash_flows = "(Millions)\t2018\t2017\nDividends paid\t(310)\t(295)\nPurchases of equipment\t(1,577)\t(1,373)"
    return document(
        ("1", "Letter to owners", 1, "It was a year of patient work. We thank our customers."),
        ("2", "1 Business", 2, "The company makes adhesives."),
        ("2.1", "1.1 People", 2, "We employ 9,300 people in Norway. We employ 410 people in Chile."),
        ("2.2", "1.2 Leases", 3, "Rent is reviewed yearly. The lease of the Oslo plant\fends in March 2031."),
        ("3", "2 Accounts", 5),
        ("3.1", "2.1 Cash flows", 5, table(cash_flows, 5)),
        ("3.2", "2.2 Audit", 6, "The auditor is Berg and Partners."),
    )


def navigation(*sections, question=""):
    """A navigating model's reply, from (id, title) or (id, title, document)."""
    chosen = [dict(zip(("id", "title", "document"), each, strict=False), reason="It should say.") for each in sections]
    return {"question": question, "sections": chosen}


def key_of(request, words):
    """The key that a request to the model gives to the passage with these words."""
    return next(line.split()[0] for line in request.text.splitlines() if line.startswith("[s") and words in line)
