"""`leafwise tree`."""

import textwrap
from argparse import Namespace

from leafwise.cli.files import index_file
from leafwise.cli.terminal import show, show_json
from leafwise_core.export import tree_view
from leafwise_core.schemas.settings import TreeSettings
from leafwise_settings.environment import environment_values


def tree(args: Namespace) -> None:
    settings = TreeSettings.model_validate(environment_values())
    content, built = index_file(args.file, args.password, settings)
    if args.json:
        show_json(
            tree_view(content, built, config=settings, text=args.text, page_tags=args.page_tags).model_dump_json(
                indent=2
            )
        )
        return
    for node in built.nodes:
        indent = "  " * (node.depth - 1)
        pages = (
            f"p. {node.first_page}" if node.first_page == node.last_page else f"pp. {node.first_page}-{node.last_page}"
        )
        show(f"{indent}[{node.id}] {node.title}  ({pages})")
        if args.text:
            show(textwrap.indent(node.own_text(content), f"{indent}    "), end="\n\n")
