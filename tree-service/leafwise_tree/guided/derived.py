"""The outline from the text itself, a group of pages at a time."""

import asyncio

from leafwise_core.content import Content
from leafwise_tree.guided.asking import Asker, Found
from leafwise_tree.guided.locating import Claim, Locator
from leafwise_tree.guided.pages import groups_of
from leafwise_tree.headings import Heading
from leafwise_tree.prompts import DERIVE_HEADINGS, DerivedHeadings


async def from_text(content: Content, blocks: range, asker: Asker) -> Found:
    """In turn, since each group's levels must continue those before it."""
    headings: list[Heading] = []
    claimed = 0
    for group in await asyncio.to_thread(groups_of, content, blocks, asker.room):
        reply = await asker.ask(DERIVE_HEADINGS, group.text, DerivedHeadings, headings)
        claims = [Claim(each.title, each.level, each.physical_index) for each in reply.headings]
        headings += Locator(content, group.blocks).locate(claims).values()
        claimed += len(claims)
    return Found(headings, claimed)
