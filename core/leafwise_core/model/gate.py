"""The limit on calls in flight, with questions ahead of background work."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from functools import cache


class Gate:
    """Safe across threads, because one process may run several event loops."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._inside: dict[bool, set[Future[None]]] = {False: set(), True: set()}
        self._waiting: dict[bool, deque[Future[None]]] = {False: deque(), True: deque()}

    @asynccontextmanager
    async def place(self, *, background: bool) -> AsyncIterator[None]:
        ticket: Future[None] = Future()
        with self._lock:
            self._waiting[background].append(ticket)
            self._admit()
        try:
            await asyncio.wrap_future(ticket)
            yield
        finally:
            with self._lock:
                ticket.cancel()
                self._inside[background].discard(ticket)
                self._admit()

    def _admit(self) -> None:
        for background in (False, True):
            while self._waiting[background] and self._has_room(background):
                ticket = self._waiting[background].popleft()
                if ticket.set_running_or_notify_cancel():
                    self._inside[background].add(ticket)
                    ticket.set_result(None)

    def _has_room(self, background: bool) -> bool:
        # Background work leaves one place free, so that a question need not wait for a summary to end.
        if background and len(self._inside[True]) >= max(1, self._size - 1):
            return False
        return sum(map(len, self._inside.values())) < self._size


@cache
def process_gate(size: int) -> Gate:
    return Gate(size)
