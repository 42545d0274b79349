from typing import Annotated

from fastapi import Depends, Request

from leafwise_core.errors import ConflictError
from leafwise_gateway.accounts.cookies import Cookies
from leafwise_gateway.announcer import best_effort
from leafwise_gateway.dependencies import TheGateway
from leafwise_gateway.peers import Peers


async def _require_accounts(gateway: TheGateway) -> None:
    if gateway.config.auth != "accounts":
        raise ConflictError("accounts_off", "This server has no accounts. Start it with LEAFWISE_AUTH=accounts.")


async def _cookies(request: Request, gateway: TheGateway) -> Cookies:
    return Cookies(request, gateway.config)


async def end_lapsed_sockets(services: Peers) -> None:
    """If the chat service misses this, it finds out by itself within seconds."""
    await best_effort("end the sockets whose access has lapsed", services.chat.review_sockets)


ACCOUNTS_ON = Depends(_require_accounts)
TheCookies = Annotated[Cookies, Depends(_cookies)]
