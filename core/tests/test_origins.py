import httpx
import pytest
from starlette.responses import PlainTextResponse

from leafwise_core.config import Config
from leafwise_core.origins import OriginGuard


@pytest.mark.parametrize(
    ("host", "origin", "refusal"),
    [
        ("localhost:8000", None, None),
        ("[::1]:8000", "http://[::1]:8000", None),
        ("127.0.0.1:8000", "http://127.0.0.1:8000", None),
        ("docs.example", "https://docs.example", None),
        ("localhost:8000", "https://docs.example", None),
        ("rebound.example:8000", None, "host_not_allowed"),
        ("[", None, "host_not_allowed"),
        ("localhost:8000", "https://other.example", "origin_not_allowed"),
        ("localhost:8000", "http://localhost:5173", "origin_not_allowed"),
        ("localhost:8000", "null", "origin_not_allowed"),
    ],
)
async def test_only_the_servers_own_pages_and_listed_ones_get_in(host, origin, refusal):
    guard = OriginGuard(PlainTextResponse("{}"), Config(allowed_origins="https://Docs.example/"))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(guard)) as client:
        reply = await client.post("http://localhost/", headers={"host": host} | ({"origin": origin} if origin else {}))
    assert reply.json().get("code") == refusal
