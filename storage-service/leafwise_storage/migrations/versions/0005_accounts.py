"""Users sign in, hold sessions and keys, and leave a trail. The local owner is the first admin's account to be."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    for name in ("email", "password_hash", "sso_subject"):
        op.add_column("users", sa.Column(name, sa.Text))
    for name in ("is_admin", "disabled"):
        op.add_column("users", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE users SET is_admin = true WHERE id = 1")
    for name in ("email", "sso_subject"):
        op.create_index(f"ix_users_{name}", "users", [name], unique=True)

    _of_a_user(
        "credentials",
        *_texts("kind", "token_hash", "name", "hint", "scope"),
        sa.Column("expires_at", MOMENT),
        sa.Column("last_used_at", MOMENT),
    )
    op.create_index("ix_credentials_token_hash", "credentials", ["token_hash"], unique=True)
    _of_a_user("audit_log", *_texts("action", "subject", "request_id"))
    op.create_table(
        "password_attempts",
        *_texts("email"),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("since", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("email", name="pk_password_attempts"),
    )


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _of_a_user(table: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        table,
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, sa.ForeignKey("users.id", name=f"fk_{table}_user_id"), nullable=False),
        *columns,
        sa.Column("created_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sqlite_autoincrement=True,
    )
    op.create_index(f"ix_{table}_user_id", table, ["user_id"])
