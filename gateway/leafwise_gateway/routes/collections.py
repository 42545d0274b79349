from typing import Annotated

from fastapi import APIRouter, Body

from leafwise_core.schemas.base import Input, Paged
from leafwise_core.schemas.documents import Collection, Name
from leafwise_gateway.dependencies import Id, Limit, Offset, Services, page_of
from leafwise_gateway.openapi import problems

router = APIRouter(prefix="/api/collections", tags=["collections"])


class CollectionName(Input):
    name: Name


Named = Annotated[CollectionName, Body(examples=[{"name": "Supplier contracts"}])]


@router.get("")
async def list_collections(services: Services, limit: Limit = 100, offset: Offset = 0) -> Paged[Collection]:
    return page_of(await services.storage.list_collections(), limit, offset)


@router.post("", status_code=201, responses=problems(409))
async def create_collection(services: Services, body: Named) -> Collection:
    return await services.storage.create_collection(body.name)


@router.patch("/{collection_id}", responses=problems(404, 409))
async def rename_collection(services: Services, collection_id: Id, body: Named) -> Collection:
    return await services.storage.rename_collection(collection_id, body.name)


@router.delete("/{collection_id}", status_code=204, responses=problems(404, 409))
async def delete_collection(services: Services, collection_id: Id) -> None:
    """Only an empty one."""
    await services.storage.delete_collection(collection_id)
