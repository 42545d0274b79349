"""The first admin is whoever can read the server's log, not whoever arrives first."""

import asyncio
import hmac
import logging

from leafwise_core.config import Config
from leafwise_core.errors import ForbiddenError, UnavailableError
from leafwise_core.services.accounts import AccountStore

log = logging.getLogger("leafwise.gateway")

RETRY_SECONDS = 1.0


def check_token(config: Config, given: str) -> None:
    if not hmac.compare_digest(given.strip().encode(), _token(config).encode()):
        raise ForbiddenError("wrong_setup_token", "That is not the setup token. Copy it from the server's log.")


async def invite(config: Config, accounts: AccountStore) -> None:
    """Storage may start after the gateway does."""
    while config.auth == "accounts":
        try:
            if await accounts.needs_first_admin():
                log.warning("There is no admin yet. Open the web app and give it the setup token %s", _token(config))
            return
        except UnavailableError:
            await asyncio.sleep(RETRY_SECONDS)


def _token(config: Config) -> str:
    """Derived, so that every replica has the same. It opens nothing once there is an admin."""
    return hmac.new(config.secret("service_secret").encode(), b"first admin", "sha256").hexdigest()[:32]
