"""What bench/load.py feeds the server: generated manuals, and a model that takes a set time to answer from them."""

import asyncio
import io
import itertools
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from reportlab.pdfgen.canvas import Canvas

PAGES = 100
LINES_PER_PAGE, WORDS_PER_LINE = 36, 11
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = [first + second + third for first in _SYLLABLES for second in _SYLLABLES for third in ("", "n", "l", "x")]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def manual() -> bytes:
    """A PDF with a procedure on each page, in words whose frequencies follow Zipf's law."""
    chance, file = random.Random(0), io.BytesIO()
    canvas = Canvas(file)
    for page in range(1, PAGES + 1):
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(72, 760, f"{page} Procedure for valve {page}")
        canvas.setFont("Helvetica", 10)
        for line in range(LINES_PER_PAGE):
            words = " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=WORDS_PER_LINE))
            canvas.drawString(72, 730 - line * 13 - line // 6 * 10, f"{words.capitalize()}.")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def question(number: int) -> str:
    return f"What is the procedure for valve {number % PAGES + 1}? (ticket {number})"


@dataclass
class Model:
    """It opens the section that the question names, and cites its first passage in every sentence."""

    first_token_seconds: float = 0
    token_seconds: float = 0
    tokens: int = 100
    busy: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The seconds that it really spent on each ticket."""

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._complete)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        began, body = time.perf_counter(), await request.json()
        prompt = "\n".join(message["content"] for message in body["messages"])
        ticket = int(re.findall(r"\(ticket (\d+)\)", prompt)[-1])
        pieces = [_navigation(prompt, ticket)] if "response_format" in body else _answer(prompt, self.tokens)
        reply = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await reply.prepare(request)
        for place, piece in enumerate(pieces):
            await asyncio.sleep(began + self.first_token_seconds + place * self.token_seconds - time.perf_counter())
            await reply.write(_event({"choices": [{"index": 0, "delta": {"content": piece}}]}))
        usage = {"prompt_tokens": len(prompt) // 3, "completion_tokens": len(pieces)}
        self.busy[ticket] += time.perf_counter() - began
        ending = _event({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": usage})
        await reply.write_eof(ending + b"data: [DONE]\n\n")
        return reply


def _navigation(prompt: str, ticket: int) -> str:
    node, title = re.findall(rf"^\s*(\S+) \| ([^|\n]*valve {ticket % PAGES + 1})\b", prompt, re.MULTILINE)[0]
    return json.dumps({"sections": [{"id": node, "title": title, "reason": "It is named."}], "words": ["steps"]})


def _answer(prompt: str, tokens: int) -> list[str]:
    key = re.findall(r"\[(s\d+)\]", prompt)[-1]
    sentence = [" Then", *[" turn"] * 18, f" [{key}]."]
    return list(itertools.islice(itertools.cycle(sentence), tokens))


def _event(data: object) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()
