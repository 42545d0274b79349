"""Signing in and out."""

from fastapi import APIRouter, Response
from pydantic import Field

from leafwise_core.context import STRANGER, current_request
from leafwise_core.schemas.accounts import FirstAdmin, Password, SignIn, User
from leafwise_core.schemas.base import Schema
from leafwise_gateway.accounts import first_admin
from leafwise_gateway.accounts.cookies import SESSION
from leafwise_gateway.accounts.dependencies import ACCOUNTS_ON, TheCookies, end_lapsed_sockets
from leafwise_gateway.dependencies import Services, TheGateway
from leafwise_gateway.openapi import problems

router = APIRouter(prefix="/api", tags=["accounts"])


class Session(Schema):
    accounts: bool
    """If false, nobody signs in, and everyone is the local owner."""
    user: User | None = None
    needs_first_admin: bool = False
    single_sign_on: bool = False


class FirstAdminClaim(FirstAdmin):
    token: Password = Field(repr=False)
    """The setup token, from the server's log."""


@router.get("/session")
async def get_session(gateway: TheGateway, response: Response) -> Session:
    """Who is signed in, if anyone, and the ways to sign in."""
    response.headers["Cache-Control"] = "no-store"
    if gateway.config.auth == "none":
        return Session(accounts=False)
    storage, known = gateway.peers.storage, current_request().caller != STRANGER
    return Session(
        accounts=True,
        user=await storage.own_user() if known else None,
        needs_first_admin=not known and await storage.needs_first_admin(),
        single_sign_on=gateway.config.oidc_issuer is not None,
    )


@router.post("/session", status_code=204, dependencies=[ACCOUNTS_ON], responses=problems(401, 409, 429))
async def sign_in(services: Services, given: SignIn, cookies: TheCookies, response: Response) -> None:
    """Sets the session cookie."""
    cookies.set(response, SESSION, await services.storage.sign_in(given))


@router.delete("/session", status_code=204, dependencies=[ACCOUNTS_ON], responses=problems(409))
async def sign_out(services: Services, cookies: TheCookies, response: Response) -> None:
    await services.storage.sign_out()
    await end_lapsed_sockets(services)
    cookies.clear(response, SESSION)


@router.post("/first-admin", status_code=204, dependencies=[ACCOUNTS_ON], responses=problems(403, 409))
async def make_first_admin(
    gateway: TheGateway, claim: FirstAdminClaim, cookies: TheCookies, response: Response
) -> None:
    """Make the first admin, who inherits the library, and sign them in."""
    first_admin.check_token(gateway.config, claim.token)
    admin = FirstAdmin(email=claim.email, name=claim.name, password=claim.password)
    cookies.set(response, SESSION, await gateway.peers.storage.make_first_admin(admin))
