"""The lines of a stream of JSON."""

from collections.abc import AsyncIterator


async def byte_lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """httpx's `aiter_lines` also splits at the Unicode line separators that JSON leaves as they are."""
    rest = b""
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line
