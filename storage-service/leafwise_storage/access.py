"""Who may reach what. Every query for collections, documents or conversations starts here.

What the caller may not reach looks exactly like what does not exist.
"""

from typing import Any

from sqlalchemy import Connection, Select, select

from leafwise_core.context import current_request
from leafwise_core.errors import NotFoundError, UnauthorizedError
from leafwise_storage import tables
from leafwise_storage.transactions import Record


def caller_id() -> int:
    return current_request().caller.user_id


def owner_id(db: Connection) -> int:
    """The caller, as the owner of a new row."""
    if db.scalar(select(tables.users.c.id).where(tables.users.c.id == caller_id())) is None:
        raise UnauthorizedError("unknown_user", "This library has no such user.")
    return caller_id()


def collections() -> Select[Any]:
    return select(tables.collections).where(tables.collections.c.owner_id == caller_id())


def documents() -> Select[Any]:
    return (
        collections()
        .with_only_columns(tables.documents, tables.collections.c.name.label("collection"))
        .join_from(tables.documents, tables.collections)
    )


def conversations() -> Select[Any]:
    return select(tables.conversations).where(tables.conversations.c.owner_id == caller_id())


def find_document(db: Connection, doc_id: int, *, lock: bool = False) -> Record | None:
    """With `lock`, nobody else changes the document or its versions until the transaction ends."""
    this = tables.documents.c.id == doc_id
    if lock:
        # Apart from the join: Postgres would drop a row that moved to another collection while it waited.
        db.execute(select(tables.documents.c.id).where(this).with_for_update())
    return db.execute(documents().where(this)).first()


def document(db: Connection, doc_id: int, *, lock: bool = False) -> Record:
    if row := find_document(db, doc_id, lock=lock):
        return row
    raise no_document(doc_id)


def no_document(doc_id: int) -> NotFoundError:
    return NotFoundError("document_not_found", f"There is no document {doc_id}. List the documents to see their ids.")


def collection(db: Connection, collection_id: int) -> Record:
    if row := db.execute(collections().where(tables.collections.c.id == collection_id)).first():
        return row
    raise NotFoundError("collection_not_found", f"There is no collection {collection_id}. List them to see their ids.")


def conversation(db: Connection, conversation_id: int, *, lock: bool = False) -> Record:
    query = conversations().where(tables.conversations.c.id == conversation_id)
    if row := db.execute(query.with_for_update() if lock else query).first():
        return row
    raise NotFoundError("conversation_not_found", f"There is no conversation {conversation_id}. Start a new one.")
