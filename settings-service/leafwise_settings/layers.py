"""Saved values lie over the environment's. The rule here: a key goes only to the server that it was given for."""

from leafwise_core.errors import InvalidError
from leafwise_core.schemas.settings import SettingsChange
from leafwise_settings.presets import OPENAI
from leafwise_settings.values import Values, checked


def layered(environment: Values, saved: Values) -> Values:
    values = environment | saved
    if "api_key" not in saved and values.get("base_url") != environment.get("base_url"):
        values["api_key"] = ""
    return values


def values_to_save(change: SettingsChange, current: Values) -> Values:
    values = checked(change.model_dump(exclude_none=True))
    old_url = current.get("base_url", "")
    url = values.get("base_url", old_url)
    if values.get("api_key"):
        # The URL is saved with the key, or a later OPENAI_BASE_URL would lead the key elsewhere.
        return values | {"base_url": url or OPENAI.base_url}
    if url == old_url:
        return values
    if url and current.get("api_key") and "api_key" not in values:
        raise InvalidError(
            "key_required", "The base URL has changed, so enter the API key again, or an empty one if none is needed."
        )
    return values | {"api_key": ""}
