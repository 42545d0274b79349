"""The caller's own account."""

from fastapi import APIRouter, Response

from leafwise_core.schemas.accounts import IssuedKey, Key, NewKey, PasswordChange, User
from leafwise_core.schemas.base import Paged
from leafwise_gateway.accounts.dependencies import ACCOUNTS_ON, end_lapsed_sockets
from leafwise_gateway.dependencies import Id, Limit, Offset, Services, page_of
from leafwise_gateway.openapi import problems

router = APIRouter(prefix="/api/me", tags=["accounts"])


class Me(User):
    has_model: bool
    """All that a user who is no admin learns of the settings."""


@router.get("")
async def get_me(services: Services) -> Me:
    user = await services.storage.own_user()
    return Me(**dict(user), has_model=(await services.settings.current()).has_model)


@router.put("/password", status_code=204, dependencies=[ACCOUNTS_ON], responses=problems(403, 409, 429))
async def change_password(services: Services, change: PasswordChange) -> None:
    """Your other sessions end. Your keys go on working."""
    await services.storage.change_password(change)
    await end_lapsed_sockets(services)


@router.get("/keys", dependencies=[ACCOUNTS_ON], responses=problems(409))
async def list_keys(services: Services, limit: Limit = 1000, offset: Offset = 0) -> Paged[Key]:
    return page_of(await services.storage.list_keys(), limit, offset)


@router.post("/keys", status_code=201, dependencies=[ACCOUNTS_ON], responses=problems(403, 409))
async def create_key(services: Services, new: NewKey, response: Response) -> IssuedKey:
    """A key acts as you, within its scope. Send it as `Authorization: Bearer lw_...`."""
    response.headers["Cache-Control"] = "no-store"
    return await services.storage.create_key(new)


@router.delete("/keys/{key_id}", status_code=204, dependencies=[ACCOUNTS_ON], responses=problems(404, 409))
async def revoke_key(services: Services, key_id: Id) -> None:
    await services.storage.revoke_key(key_id)
    await end_lapsed_sockets(services)
