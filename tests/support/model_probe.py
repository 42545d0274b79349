"""The model adapter, pointed at a scripted server, with what it records kept in a list."""

import asyncio

from pydantic import BaseModel

from leafwise_core.model import Message, Model
from leafwise_core.model.limits import Limits


class Pick(BaseModel):
    title: str
    pages: list[int] = []


class Probe(Model):
    def __init__(self, server, limits=None, **settings):
        self.calls = []
        super().__init__(server.settings(**settings), self._keep, Limits(**limits or {}))

    async def _keep(self, call):
        self.calls.append(call)

    @property
    def outcomes(self):
        return [call.error_code for call in self.calls]

    def pieces(self, question="Why?", purpose="answer"):
        return self.stream([Message("user", question)], purpose=purpose, max_tokens=100)

    async def answer(self, question="Why?", purpose="answer"):
        return "".join([piece async for piece in self.pieces(question, purpose)])

    async def pick(self, question="Where?", shape=Pick, purpose="navigate", **options):
        messages = [Message("system", "Choose a section."), Message("user", question)]
        return await self.json(messages, shape, purpose=purpose, max_tokens=100, **options)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)
