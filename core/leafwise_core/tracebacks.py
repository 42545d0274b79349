"""Where an error came from, without its message, which may quote a document, a question or a key."""

import traceback
from collections.abc import Iterator

from leafwise_core.errors import LeafwiseError


class WorkerError(RuntimeError):
    """A fault in a worker process. `trace` is its traceback there."""

    trace = ""


def wordless_traceback(error: BaseException) -> str:
    return "\n".join(_traceback(error, set()))


def _traceback(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    """Causes first, as Python prints them."""
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield from _traceback(error.__cause__ or (None if error.__suppress_context__ else error.__context__), seen)
    for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _traceback(member, seen)
    yield "Traceback (most recent call last):"
    yield from (frame.rstrip() for frame in traceback.format_tb(error.__traceback__))
    yield _kind(error)


def _kind(error: BaseException) -> str:
    name = type(error).__qualname__
    if isinstance(error, WorkerError):
        return f"{name}, from:\n{error.trace}"
    if isinstance(error, LeafwiseError):
        return f"{name}: {error.code}"
    return f"{name}: {error.strerror}" if isinstance(error, OSError) and error.strerror else name
