"""The first tables, the full-text index, and the local owner."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)

FULL_TEXT_INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE word_search USING fts5(
            terms, content=word_bands, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)""",
        """CREATE TRIGGER word_bands_insert AFTER INSERT ON word_bands BEGIN
            INSERT INTO word_search (rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER word_bands_delete AFTER DELETE ON word_bands BEGIN
            INSERT INTO word_search (word_search, rowid, terms) VALUES ('delete', old.id, old.terms); END""",
    ],
    "postgresql": [
        # Every search reads the whole list of pending entries, so that list is kept short.
        """CREATE INDEX word_search ON word_bands USING gin (array_to_tsvector(string_to_array(terms, ' ')))
            WITH (gin_pending_list_limit = 256)""",
    ],
}


def upgrade() -> None:
    _create_owners()
    _create_documents()
    _create_versions()
    _create_word_index()
    _create_conversations()
    _create_model_calls()


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _table(name: str, key: list[str], *parts: Any, **options: Any) -> sa.Table:
    return op.create_table(name, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), **options)


def _numbered(name: str, *parts: Any) -> sa.Table:
    return _table(name, ["id"], _required("id", ID), *parts, sqlite_autoincrement=True)


def _reference(table: str, name: str, target: str, on_delete: str | None = None) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete=on_delete)
    return sa.Column(name, ID, key, nullable=False)


def _index(table: str, *columns: str) -> None:
    op.create_index("_".join(["ix", table, *columns]), table, columns)


def _create_owners() -> None:
    users = _numbered("users", _required("name", sa.Text), _required("created_at", MOMENT))
    op.execute(users.insert().values(name="Local owner", created_at=datetime.now(UTC)))
    _numbered(
        "collections",
        _reference("collections", "owner_id", "users"),
        _required("name", sa.Text),
        _required("created_at", MOMENT),
        sa.UniqueConstraint("owner_id", "name", name="uq_collections_owner_id_name"),
    )


def _create_documents() -> None:
    _numbered(
        "documents",
        _reference("documents", "collection_id", "collections"),
        _reference("documents", "owner_id", "users"),
        _required("name", sa.Text),
        _required("folded_name", sa.Text),
        _required("folded_title", sa.Text),
        sa.Column("external_id", sa.Text),
        _required("metadata", sa.JSON),
        _required("sha256", sa.Text),
        _required("size", sa.BigInteger),
        _required("media_type", sa.Text),
        _required("version", ID),
        sa.Column("pending_version", ID),
        _required("last_version", ID),
        _required("status", sa.Text),
        _required("progress", sa.Integer),
        sa.Column("error", sa.JSON),
        sa.Column("num_pages", sa.Integer),
        _required("num_terms", sa.BigInteger),
        _required("card", sa.JSON),
        _required("card_corrections", sa.JSON),
        _required("warnings", sa.JSON),
        _required("summaries", sa.Text),
        _required("summaries_revision", sa.Integer),
        sa.Column("summaries_warning", sa.Text),
        _required("usage", sa.JSON),
        _required("created_at", MOMENT),
        _required("updated_at", MOMENT),
        sa.UniqueConstraint("collection_id", "sha256", name="uq_documents_collection_id_sha256"),
    )
    _index("documents", "external_id")
    _table(
        "summaries",
        ["document_id", "text_key", "model"],
        _reference("summaries", "document_id", "documents", "CASCADE"),
        _required("text_key", sa.Text),
        _required("model", sa.Text),
        _required("summary", sa.Text),
        _required("created_at", MOMENT),
    )


def _create_versions() -> None:
    _table(
        "versions",
        ["document_id", "number"],
        _reference("versions", "document_id", "documents", "CASCADE"),
        _required("number", ID),
        _required("sha256", sa.Text),
        _required("size", sa.BigInteger),
        _required("media_type", sa.Text),
        _required("file_key", sa.Text),
        _required("file_size", sa.BigInteger),
        sa.Column("content_key", sa.Text),
        sa.Column("tree_key", sa.Text),
        sa.Column("tree_settings", sa.JSON),
        _required("created_at", MOMENT),
        sa.Column("published_at", MOMENT),
    )
    _index("versions", "sha256")
    _table("loose_blobs", ["key"], _required("key", sa.Text), sa.Column("held_until", MOMENT))


def _create_word_index() -> None:
    _numbered(
        "word_bands",
        _reference("word_bands", "document_id", "documents", "CASCADE"),
        _required("frequency", sa.Integer),
        _required("terms", sa.Text),
    )
    _index("word_bands", "document_id")
    for statement in FULL_TEXT_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)


def _create_conversations() -> None:
    _numbered(
        "conversations",
        _reference("conversations", "owner_id", "users"),
        _required("title", sa.Text),
        sa.Column("doc_ids", sa.JSON),
        _required("created_at", MOMENT),
        _required("updated_at", MOMENT),
    )
    _index("conversations", "owner_id", "updated_at")
    _numbered(
        "turns",
        _reference("turns", "conversation_id", "conversations", "CASCADE"),
        _required("question", sa.Text),
        sa.Column("doc_ids", sa.JSON),
        sa.Column("result", sa.JSON),
        sa.Column("error", sa.JSON),
        _required("created_at", MOMENT),
    )
    _index("turns", "conversation_id")


def _create_model_calls() -> None:
    _numbered(
        "model_calls",
        _reference("model_calls", "user_id", "users"),
        sa.Column("document_id", ID),
        _required("request_id", sa.Text),
        _required("purpose", sa.Text),
        _required("model", sa.Text),
        _required("calls", sa.Integer),
        _required("input_tokens", sa.BigInteger),
        _required("output_tokens", sa.BigInteger),
        _required("cached_tokens", sa.BigInteger),
        sa.Column("cost_usd", sa.Double),
        _required("estimated", sa.Boolean),
        _required("seconds", sa.Double),
        sa.Column("error_code", sa.Text),
        _required("day", sa.Date),
        _required("created_at", MOMENT),
    )
    _index("model_calls", "user_id", "day")
