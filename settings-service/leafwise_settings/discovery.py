"""Asks a model server which models it has, and how much each can read."""

from collections.abc import Callable
from typing import Any

from leafwise_core.model.server import is_loopback

Offer = dict[str, int | None]
"""Model names in the server's order, with the context size where it is told."""

# This can be on a question's path, and the settings work without it.
_TIMEOUT_SECONDS = 2
# As vLLM, OpenRouter, Groq and Mistral name it.
_CONTEXT_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")


def ask_server(base_url: str, api_key: str) -> Offer:
    """Empty if the server is down, or has no list."""
    import httpx

    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    with httpx.Client(headers=headers, timeout=_TIMEOUT_SECONDS, trust_env=not is_loopback(base_url)) as client:

        def get(url: str) -> Any:
            try:
                return client.get(url).raise_for_status().json()
            except (httpx.HTTPError, httpx.InvalidURL, ValueError):
                return None

        return _offer(base_url, get)


def _offer(base_url: str, get: Callable[[str], Any]) -> Offer:
    listed = _entries(get(f"{base_url}/models"), "data", "id")
    offer = {name: _context(entry) for name, entry in listed.items()}
    owners = [entry.get("owned_by") for entry in listed.values()]
    # These two serve less than the model was trained for, and tell how much only on a page of their own.
    root = base_url.removesuffix("/v1")
    if "llamacpp" in owners and (size := _size(_field(get(f"{root}/props"), "default_generation_settings", "n_ctx"))):
        return dict.fromkeys(offer, size)
    if "library" in owners:
        loaded = _entries(get(f"{root}/api/ps"), "models", "name")
        return offer | {name: _context(entry) for name, entry in loaded.items()}
    return offer


def _entries(page: Any, key: str, name: str) -> dict[str, dict[str, Any]]:
    entries = page if isinstance(page, list) else _field(page, key)
    if not isinstance(entries, list):
        return {}
    return {entry[name]: entry for entry in entries if isinstance(_field(entry, name), str)}


def _context(entry: dict[str, Any]) -> int | None:
    return next(filter(None, (_size(entry.get(name)) for name in _CONTEXT_FIELDS)), None)


def _field(page: Any, *path: str) -> Any:
    for key in path:
        page = page.get(key) if isinstance(page, dict) else None
    return page


def _size(value: Any) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
