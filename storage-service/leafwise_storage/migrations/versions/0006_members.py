"""Collections have members. Each one's maker becomes its owner."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    # Someone who has left a collection must be able to use its name again.
    with op.batch_alter_table("collections", table_kwargs={"sqlite_autoincrement": True}) as collections:
        collections.drop_constraint("uq_collections_owner_id_name", type_="unique")
    op.create_table(
        "members",
        sa.Column("collection_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("collection_id", "user_id", name="pk_members"),
        sa.ForeignKeyConstraint(["collection_id"], ["collections.id"], "fk_members_collection_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], "fk_members_user_id"),
    )
    op.create_index("ix_members_user_id", "members", ["user_id"])
    op.execute("INSERT INTO members (collection_id, user_id, role) SELECT id, owner_id, 'owner' FROM collections")
    op.create_index("ix_model_calls_day", "model_calls", ["day"])
