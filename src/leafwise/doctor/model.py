"""The model, by one tiny real call."""

import asyncio
from contextlib import closing

from leafwise.doctor.finding import Outcome
from leafwise_core.config import Config
from leafwise_core.schemas.usage import ModelCall
from leafwise_settings.defaults import with_defaults
from leafwise_settings.discovery import ask_server
from leafwise_settings.environment import environment_values
from leafwise_settings.layers import layered
from leafwise_settings.store import Saved, Store
from leafwise_settings.verification import verify


def reply(config: Config, *, saved: bool) -> Outcome:
    """With `saved`, the library's own settings lie over the environment's, as they do in the server."""
    own = _read(config) if saved else Saved({}, key_unreadable=False)
    if own.key_unreadable:
        return "fault", (
            "The API key was saved under another encryption key. "
            "Set LEAFWISE_ENCRYPTION_KEY to that one, or enter the API key again in the settings."
        )
    settings = with_defaults(layered(environment_values(), own.values), ask_server)
    if not settings.has_model:
        return "warning", "None is set, so answers are quoted passages. Set OPENAI_API_KEY or OPENAI_BASE_URL."
    verdict = asyncio.run(verify(settings, _unrecorded))
    return "ok" if verdict.ok else "fault", verdict.detail


def _read(config: Config) -> Saved:
    with closing(Store(config)) as store:
        return store.read()


async def _unrecorded(_: ModelCall) -> None:
    """The usage table is part of the library, which the doctor leaves alone."""
