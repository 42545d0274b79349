"""An OpenID Connect provider, by the authorization code flow with PKCE. Authlib checks the ID token."""

import hmac
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.integrations.starlette_client import OAuth
from authlib.oauth2.claims import ClaimsOption

from leafwise_core.config import Config
from leafwise_core.errors import UnauthorizedError
from leafwise_core.schemas.accounts import VouchedUser

log = logging.getLogger("leafwise.gateway")

TIMEOUT_SECONDS = 10
# The second is Microsoft Entra's word for the first.
VERIFIED_CLAIMS = ("email_verified", "xms_edov")


class _BadReplyError(Exception):
    """What the browser came back with is of no use."""


class Provider:
    def __init__(self, config: Config, callback_url: str) -> None:
        self._callback_url = callback_url
        self._client_id = str(config.oidc_client_id)
        self._client = OAuth().register(
            "provider",
            client_id=config.oidc_client_id,
            client_secret=config.oidc_client_secret,
            server_metadata_url=f"{str(config.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "timeout": TIMEOUT_SECONDS,
            },
        )

    async def begin(self) -> tuple[str, str]:
        """Where to send the browser, and what it must keep until it is back."""
        with _logged_failure():
            begun = await self._client.create_authorization_url(self._callback_url)
        return begun["url"], ".".join(begun[name] for name in ("state", "nonce", "code_verifier"))

    async def finish(self, reply: Mapping[str, str], kept: str) -> VouchedUser:
        with _logged_failure():
            if "error" in reply:
                raise _BadReplyError(f"the provider said {reply['error']:.100}")
            state, _, secrets = kept.partition(".")
            nonce, _, verifier = secrets.partition(".")
            if not (nonce and hmac.compare_digest(state, reply.get("state", ""))):
                raise _BadReplyError("this browser did not begin it, or took too long")
            token = await self._client.fetch_access_token(
                self._callback_url, code=reply["code"], code_verifier=verifier
            )
            return _vouched(await self._claims(token, nonce))

    async def _claims(self, token: dict[str, Any], nonce: str) -> dict[str, Any]:
        issuer = (await self._client.load_server_metadata())["issuer"]
        expected: dict[str, ClaimsOption] = {
            "iss": {"essential": True, "value": issuer},
            "aud": {"essential": True, "value": self._client_id},
        }
        claims = dict(await self._client.parse_id_token(token, nonce, claims_options=expected) or {})
        if "email" in claims and any(name in claims for name in VERIFIED_CLAIMS):
            return claims
        # Some providers keep the ID token bare.
        more = await self._client.userinfo(token=token)
        return {**more, **claims} if more["sub"] == claims["sub"] else claims


def _vouched(claims: dict[str, Any]) -> VouchedUser:
    verified = any(claims.get(name) in (True, "true") for name in VERIFIED_CLAIMS)
    return VouchedUser(
        subject=f"{claims['iss']} {claims['sub']}",
        email=claims.get("email") if verified else None,
        name=claims.get("name") or claims.get("email") or claims["sub"],
    )


@contextmanager
def _logged_failure() -> Iterator[None]:
    """A provider can go wrong in many ways, and only whoever runs the server can mend any of them."""
    try:
        yield
    except Exception as error:
        log.warning("Single sign-on failed: %s", _cause(error))
        raise UnauthorizedError("sign_on_failed", "Single sign-on failed. The server's log says why.") from error


def _cause(error: Exception) -> str:
    """A library's message may quote a token or the provider's whole reply, so only its codes are told."""
    if isinstance(error, _BadReplyError | KeyError):
        return repr(error)
    status = getattr(getattr(error, "response", None), "status_code", None)
    codes = (status, getattr(error, "error", None), getattr(error, "claim", None))
    return " ".join([type(error).__name__, *(f"{code!r:.100}" for code in codes if code)])
