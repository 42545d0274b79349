"""`leafwise tree`."""

import textwrap
from argparse import Namespace

from leafwise import Index, Node
from leafwise.cli.files import index_file
from leafwise.cli.terminal import show, show_json
from leafwise_core.export import tree_view
from leafwise_core.schemas.settings import TreeSettings
from leafwise_settings.environment import environment_values


def tree(args: Namespace) -> None:
    settings = TreeSettings.model_validate(environment_values())
    document = index_file(args.file, args.password, settings)
    if args.json:
        view = tree_view(document.content, document.tree, config=settings, text=args.text, page_tags=args.page_tags)
        show_json(view.model_dump_json(indent=2))
        return
    index = Index(document)
    for node in (index.get_node(each.id) for each in document.nodes):
        indent = "  " * node.id.count(".")
        show(f"{indent}[{node.id}] {node.title}{_pages(node)}")
        if args.text:
            show(textwrap.indent(node.text, f"{indent}    "), end="\n\n")


def _pages(node: Node) -> str:
    if node.pages is None:
        return ""
    first, last = node.pages
    return f"  (p. {first})" if first == last else f"  (pp. {first}-{last})"
