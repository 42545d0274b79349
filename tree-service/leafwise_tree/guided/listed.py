"""The outline from a printed table of contents."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from leafwise_core.content import Content
from leafwise_tree.guided.asking import Asker, Found
from leafwise_tree.guided.locating import Claim, Locator
from leafwise_tree.guided.pages import groups_of
from leafwise_tree.prompts import FIND_CONTENTS, READ_CONTENTS, ContentsPages, ListedEntries, ListedEntry

# The reply repeats a contents page, with JSON around each line, and must fit beside it.
CONTENTS_SHARE = 3


async def from_contents(content: Content, asker: Asker, first_pages: int) -> Found:
    pages = await _contents_pages(content, asker, first_pages)
    listing = [at for at, block in enumerate(content.blocks) if block.page in pages]
    entries: list[ListedEntry] = []
    for group in await asyncio.to_thread(groups_of, content, listing, asker.room // CONTENTS_SHARE, whole=True):
        entries += (await asker.ask(READ_CONTENTS, group.text, ListedEntries, entries)).entries
    return await asyncio.to_thread(_located, entries, content, set(listing))


async def _contents_pages(content: Content, asker: Asker, first_pages: int) -> set[int]:
    front = [at for at, block in enumerate(content.blocks) if block.page <= first_pages]
    pages: set[int] = set()
    for group in await asyncio.to_thread(groups_of, content, front, asker.room):
        shown = range(content.blocks[group.blocks[0]].page, content.blocks[group.blocks[-1]].page + 1)
        pages.update(
            page for page in (await asker.ask(FIND_CONTENTS, group.text, ContentsPages)).pages if page in shown
        )
        if pages and shown[-1] not in pages:
            break
    return pages


def _located(entries: Sequence[ListedEntry], content: Content, listing: set[int]) -> Found:
    """First by title alone, which is all that a contents without numbers allows, and which shows the pages' offset."""
    locator = Locator(content, (at for at in range(len(content.blocks)) if at not in listing))
    by_title = locator.locate([Claim(entry.title, entry.level) for entry in entries])
    offsets = Counter(
        content.blocks[heading.block].page - printed
        for place, heading in by_title.items()
        if (printed := _number(entries[place].page))
    )
    offset = next((offset for offset, _ in offsets.most_common(1)), 0)
    labelled = {page.label: page.number for page in reversed(content.pages) if page.label}

    def physical(printed: str | None) -> int | None:
        number = _number(printed)
        return labelled.get(printed or "") or (number and number + offset)

    claims = [Claim(entry.title, entry.level, physical(entry.page)) for entry in entries]
    return Found(list(locator.locate(claims).values()), len(claims))


def _number(printed: str | None) -> int | None:
    return int(printed) if printed and printed.isdecimal() and len(printed) < 7 else None
