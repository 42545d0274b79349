"""Groups of documents. Within one, the same bytes are one document."""

from sqlalchemy import Connection, delete, func, insert, select, update

from leafwise_core.errors import ConflictError
from leafwise_core.schemas.documents import Collection
from leafwise_storage import access
from leafwise_storage.tables import collections, documents, versions
from leafwise_storage.transactions import Record

# Any number will do, as long as every replica takes the same one.
PLACEMENT_LOCK = int.from_bytes(b"leafcoll", "big")


def lock(db: Connection) -> None:
    """Take turns at deciding which collections exist and which files they hold. Comes before any document's lock."""
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(PLACEMENT_LOCK)))


def list_all(db: Connection) -> list[Collection]:
    counted = access.collections().add_columns(func.count(documents.c.id).label("num_documents"))
    rows = db.execute(counted.outerjoin(documents).group_by(collections.c.id))
    return sorted((_view(row, row.num_documents) for row in rows), key=lambda each: each.name.casefold())


def create(db: Connection, name: str) -> Collection:
    lock(db)
    if _named(db, name):
        raise _name_taken(name)
    return _view(access.collection(db, find_or_create(db, name)), 0)


def rename(db: Connection, collection_id: int, name: str) -> Collection:
    lock(db)
    if access.collection(db, collection_id).name != name and _named(db, name):
        raise _name_taken(name)
    db.execute(update(collections).where(collections.c.id == collection_id).values(name=name))
    return _view(access.collection(db, collection_id), _size(db, collection_id))


def remove(db: Connection, collection_id: int) -> None:
    lock(db)
    access.collection(db, collection_id)
    if _size(db, collection_id):
        raise ConflictError("collection_not_empty", "The collection still holds documents. Move or delete them first.")
    db.execute(delete(collections).where(collections.c.id == collection_id))


def find_or_create(db: Connection, name: str) -> int:
    row = _named(db, name)
    if row is None:
        new = insert(collections).values(name=name, owner_id=access.owner_id(db))
        row = db.execute(new.returning(collections.c.id)).one()
    return int(row.id)


def holder_of(db: Connection, collection_id: int, sha256: str) -> int | None:
    """The document there that has these bytes, or is about to."""
    query = select(documents.c.id).join(versions).where(documents.c.collection_id == collection_id)
    doc_id: int | None = db.scalar(query.where(versions.c.sha256 == sha256))
    return doc_id


def refuse_duplicate(db: Connection, collection_id: int, sha256: str, doc_id: int) -> None:
    holder = holder_of(db, collection_id, sha256)
    if holder not in (None, doc_id):
        raise ConflictError(
            "duplicate_file", f"That collection already holds this file, as document {holder}. Use or delete that one."
        )


def _named(db: Connection, name: str) -> Record | None:
    return db.execute(access.collections().where(collections.c.name == name)).first()


def _size(db: Connection, collection_id: int) -> int:
    return db.execute(select(func.count()).where(documents.c.collection_id == collection_id)).scalar_one()


def _view(row: Record, num_documents: int) -> Collection:
    return Collection(collection_id=row.id, name=row.name, num_documents=num_documents, created_at=row.created_at)


def _name_taken(name: str) -> ConflictError:
    return ConflictError("collection_exists", f'There is already a collection named "{name}". Choose another name.')
