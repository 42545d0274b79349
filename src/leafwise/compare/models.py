"""The models that a comparison runs on."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from leafwise.compare.embedder import Embedder
from leafwise.compare.endpoint import Endpoint
from leafwise_core.errors import InvalidError, UnavailableError
from leafwise_core.model import Model
from leafwise_core.schemas.settings import Settings
from leafwise_core.schemas.usage import ModelCall

_EXTRA = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")


def fresh_model(settings: Settings) -> Model | None:
    """One for each question, since it gathers its own usage."""
    return Model(settings, _keep_no_record) if settings.has_model else None


def choose_embedder(settings: Settings, name: str | None, url: str | None) -> Embedder:
    if name:
        base_url = _checked(url or settings.base_url)
        # The key is for the model server, and goes to no other.
        own = base_url.rstrip("/") == settings.base_url.rstrip("/")
        return Endpoint(base_url, settings.api_key if own else "", name)
    if url:
        raise InvalidError("no_embeddings", "--embedding-url needs --embedding-model, to say which model to ask for.")
    if not all(map(find_spec, _EXTRA)):
        detail = (
            "Classic RAG needs embeddings. Install a local model with `pip install 'leafwise[compare]'`, "
            "or name one on your model server with --embedding-model."
        )
        raise UnavailableError("no_embeddings", detail)
    from leafwise.compare.minilm import MiniLM

    return MiniLM()


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    detail = "--embedding-model needs a server: set OPENAI_BASE_URL, or give --embedding-url an http or https address."
    raise InvalidError("no_embeddings", detail)


async def _keep_no_record(_: ModelCall) -> None:
    """There is no usage table here. The report has the usage."""
