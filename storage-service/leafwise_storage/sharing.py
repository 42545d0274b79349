"""The part of the storage service that keeps collections and their members."""

from leafwise_core.schemas.documents import Collection
from leafwise_core.schemas.members import Member, NewMember, Role
from leafwise_storage import access, collections, members
from leafwise_storage.transactions import Database


class Sharing:
    _db: Database

    async def list_collections(self) -> list[Collection]:
        return await self._db.read(collections.list_all)

    async def create_collection(self, name: str) -> Collection:
        return await self._db.write(collections.create, name)

    async def rename_collection(self, collection_id: int, name: str) -> Collection:
        return await self._db.write(collections.rename, collection_id, name)

    async def delete_collection(self, collection_id: int) -> None:
        await self._db.write(collections.remove, collection_id)

    async def list_members(self, collection_id: int) -> list[Member]:
        return await self._db.read(members.list_all, collection_id)

    async def add_member(self, collection_id: int, new: NewMember) -> Member:
        return await self._db.write(members.add, collection_id, new)

    async def change_member(self, collection_id: int, user_id: int, role: Role) -> Member:
        return await self._db.write(members.change, collection_id, user_id, role)

    async def remove_member(self, collection_id: int, user_id: int) -> None:
        await self._db.write(members.remove, collection_id, user_id)

    async def list_readers(self, doc_id: int) -> list[int]:
        return await self._db.read(access.readers, doc_id)

    async def require_access(self, doc_ids: list[int]) -> None:
        await self._db.read(access.require_still, doc_ids)
