"""Where on the web a site's text is."""

from urllib.parse import quote

from leafwise_core.tree import Node
from leafwise_core.urls import key_of
from leafwise_query.library.volume import Volume


def url_of(volume: Volume, block: int, page: int) -> str | None:
    """With the nearest anchor above the block."""
    url, blocks = volume.pages[page].url, volume.content.blocks
    while url and "#" not in url and block >= 0 and blocks[block].page == page:
        if blocks[block].anchor:
            return f"{url}#{quote(blocks[block].anchor, safe='/?:@!$&()*+,;=')}"
        block -= 1
    return url


def page_at(volume: Volume, url: str) -> list[Node]:
    """The nodes of the page at that address, without those of the pages beneath it. Its host may be another name."""
    try:
        key = key_of(url)
    except ValueError:
        return []
    for wanted in (key, key.partition("?")[0]):
        numbers = {page.number for page in volume.content.pages if page.url and key_of(page.url) == wanted}
        if nodes := [node for node in volume.tree.nodes if node.first_page in numbers]:
            return nodes
    return []
