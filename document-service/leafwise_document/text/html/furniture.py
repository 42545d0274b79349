"""What a page shows around its content, and what it does not show at all."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

Attributes = Mapping[str, str | None]

MAX_FURNITURE_SHARE = 0.5
"""What holds most of the page is its content, whatever it is called: "has-sidebar" names a wrapper."""
MAX_NOTICE_CHARACTERS = 500
NAMED_MENU_LINK_SHARE = 0.4
UNNAMED_MENU_LINK_SHARE = 0.8
MIN_MENU_LINKS = 3

HEADINGS = "h1, h2, h3, h4, h5, h6"
_UNSEEN_TAGS = {
    *("script", "style", "template", "noscript", "title", "svg", "canvas", "iframe", "object", "video", "audio"),
    *("select", "textarea", "dialog", "del", "s", "strike", "rt", "rp", "annotation", "noembed", "noframes"),
}
_UNSEEN_CLASSES = {".sr-only", ".visually-hidden", ".visuallyhidden", ".screen-reader-text"}
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0\s*(?:[;!]|$)|(?:left|text-indent)\s*:\s*-\d{4}", re.I
)
_COMMENT_OR_BRACE = re.compile(r"/\*.*?(?:\*/|\Z)|([{}])", re.S)
_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar"}
_CONTAINERS = {"div", "ul", "ol", "table", "td", "form", "p", "center"}
_NOTICES = re.compile(
    r"(?<![a-z])(?:nav(?:bar|header|footer|igation)?|breadcrumbs?|masthead|banner|cookies?|footer|skip)(?![a-z])", re.I
)
_MENUS = re.compile(r"(?:menu|sidebar|(?<![a-z])(?:toc|header|related|share|social|pagination))(?![a-z])", re.I)


def main_of(body: LexborNode) -> LexborNode:
    """The part that the page itself calls its content, or else all of it."""
    for main in body.css("main:not([hidden]), [role=main]"):
        if _length(main):
            return main
    articles = body.css("article")
    return articles[0] if len(articles) == 1 and _length(articles[0]) > MAX_FURNITURE_SHARE * _length(body) else body


class Furniture:
    def __init__(self, tree: LexborHTMLParser, main: LexborNode | None) -> None:
        """With no `main`, only what is unseen is left out."""
        self._main = main
        self._whole_page = main is not None and main.tag == "body"
        self._most = MAX_FURNITURE_SHARE * _length(main) if main else 0
        self._unseen = _UNSEEN_CLASSES.union(*(_hidden_by(sheet.text()) for sheet in tree.css("style:not([media])")))
        self._titles = len(tree.css("h1"))

    def holds(self, node: LexborNode, tag: str, attributes: Attributes, at_top: bool) -> bool:
        """`at_top` is whether no heading has been read yet: further down, a list of links is the author's own."""
        if tag in _UNSEEN_TAGS or (attributes and self.is_unseen(attributes)):
            return True
        if self._main is None:
            return False
        if tag == "nav" or attributes.get("role") in _ROLES:
            return True
        if tag == "button":
            return not (node.parent and node.parent.tag in HEADINGS.split(", "))
        if tag in ("header", "footer", "aside"):
            return self._frames_page(node, tag) or self._is_menu(node, UNNAMED_MENU_LINK_SHARE)
        if tag not in _CONTAINERS:
            return False
        classes, name = attributes.get("class") or "", attributes.get("id") or ""
        if _NOTICES.search(f"{classes} {name}"):
            # An id may be made from a section's title, such as "Cookies".
            is_section = not _NOTICES.search(classes) and name.isalpha() and node.css_first(HEADINGS)
            if not is_section and _length(node) < min(MAX_NOTICE_CHARACTERS, self._most):
                return True
        elif not _MENUS.search(f"{classes} {name}"):
            return at_top and self._whole_page and self._is_menu(node, UNNAMED_MENU_LINK_SHARE, MIN_MENU_LINKS)
        return self._is_menu(node, NAMED_MENU_LINK_SHARE)

    def is_unseen(self, attributes: Attributes) -> bool:
        names = [f"#{attributes.get('id')}", *(f".{name}" for name in (attributes.get("class") or "").split())]
        return (
            attributes.get("hidden", "until-found") != "until-found"
            or attributes.get("aria-hidden") == "true"
            or bool(_UNSEEN_STYLE.search(attributes.get("style") or ""))
            or not self._unseen.isdisjoint(names)
        )

    def _frames_page(self, node: LexborNode, tag: str) -> bool:
        """An article's own header is content, and so is one that holds the page's only title."""
        above = node.parent
        while above and above.tag not in ("article", "section"):
            above = above.parent
        has_title = tag == "header" and self._titles == 1 and node.css_first("h1")
        return self._whole_page and not above and not has_title and _length(node) < self._most

    def _is_menu(self, node: LexborNode, link_share: float, min_links: int = 1) -> bool:
        links = node.css("a[href]")
        if len(links) < min_links or (self._titles == 1 and node.css_first("h1")):
            return False
        length = _length(node)
        return length < self._most and sum(map(_length, links)) >= link_share * length


def _length(node: LexborNode) -> int:
    return len(node.text(strip=True)) - sum(len(code.text(strip=True)) for code in node.css("script, style"))


def _hidden_by(sheet: str) -> set[str]:
    """The selectors that a style sheet hides on every screen: those outside any @media rule."""
    hidden: set[str] = set()
    depth, text, selectors = 0, "", ""
    for part in filter(None, _COMMENT_OR_BRACE.split(sheet)):
        if part == "{":
            depth, selectors, text = depth + 1, text, ""
        elif part == "}":
            if depth == 1 and re.search(r"display\s*:\s*none|visibility\s*:\s*hidden", text):
                hidden.update(selector.strip() for selector in selectors.split(","))
            depth, text = max(depth - 1, 0), ""
        else:
            text += part
    return hidden
