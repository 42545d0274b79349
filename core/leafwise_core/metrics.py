"""What this process has done, for Prometheus. Labels come from closed sets, never from what a user sent."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Counter, Gauge, Histogram, generate_latest
from prometheus_client.metrics import disable_created_metrics

from leafwise_core.schemas.usage import ModelCall

MEDIA_TYPE = CONTENT_TYPE_PLAIN_0_0_4
# From a cached answer to a slow model.
_SECONDS = (0.005, 0.025, 0.1, 0.3, 1, 3, 10, 30, 120)

disable_created_metrics()  # type: ignore[no-untyped-call]

requests = Histogram(
    "leafwise_request_seconds", "Time until a reply begins.", ["method", "route", "status"], buckets=_SECONDS
)
calls = Counter("leafwise_calls", "Calls that a service has taken.", ["service", "call"])
answers = Counter("leafwise_answers", "Answers given over HTTP.", ["mode", "cached"])
faults = Counter("leafwise_faults", "Errors that nobody expected.")
service_up = Gauge("leafwise_service_up", "Whether the gateway finds a service healthy.", ["service"])
documents = Gauge("leafwise_documents", "Documents in the library.", ["status"])

_model_calls = Histogram("leafwise_model_seconds", "Calls to the model.", ["purpose", "outcome"], buckets=_SECONDS)
_model_tokens = Counter("leafwise_model_tokens", "Tokens sent to the model and received.", ["purpose", "direction"])
_model_cost = Counter("leafwise_model_cost_usd", "What the model cost, where its price is known.", ["purpose"])


def count_model_call(call: ModelCall) -> None:
    _model_calls.labels(call.purpose, call.error_code or "ok").observe(call.seconds)
    _model_tokens.labels(call.purpose, "input").inc(max(call.usage.input_tokens, 0))
    _model_tokens.labels(call.purpose, "output").inc(max(call.usage.output_tokens, 0))
    _model_cost.labels(call.purpose).inc(max(call.usage.cost_usd or 0, 0))


def exposition() -> bytes:
    return generate_latest()
