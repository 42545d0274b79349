"""Reads a file in this process, for the commands that need no server."""

from pathlib import Path

from leafwise.cli.terminal import complain
from leafwise_core.content import Content
from leafwise_core.errors import NotFoundError
from leafwise_core.schemas.settings import TreeSettings
from leafwise_core.tree import Tree
from leafwise_document.reading import read
from leafwise_tree.building import build_tree
from leafwise_tree.limits import limits_of


def read_file(path: Path, password: str | None) -> Content:
    if not path.is_file():
        raise NotFoundError("file_not_found", f"There is no file at {path}.")
    content = read(path, password)
    for warning in content.warnings:
        complain(f"{path.name}: {warning}")
    return content


def index_file(path: Path, password: str | None, settings: TreeSettings) -> tuple[Content, Tree]:
    content = read_file(path, password)
    tree = build_tree(content, limits_of(settings))
    for warning in tree.warnings:
        complain(f"{path.name}: {warning}")
    return content, tree
