"""Reviews: the same questions, put to many documents."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    op.create_table(
        "reviews",
        sa.Column("id", ID, nullable=False),
        sa.Column("owner_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("questions", JSON, nullable=False),
        sa.Column("run", sa.Integer, nullable=False),
        sa.Column("usage", JSON, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_reviews"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], "fk_reviews_owner_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "review_cells",
        sa.Column("id", ID, nullable=False),
        sa.Column("review_id", ID, nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("question", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("answer", JSON),
        sa.Column("error", JSON),
        sa.PrimaryKeyConstraint("id", name="pk_review_cells"),
        sa.ForeignKeyConstraint(["review_id"], ["reviews.id"], "fk_review_cells_review_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], "fk_review_cells_document_id", ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "review_sources",
        sa.Column("cell_id", ID, nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("version", ID, nullable=False),
        sa.PrimaryKeyConstraint("cell_id", "document_id", name="pk_review_sources"),
        sa.ForeignKeyConstraint(["cell_id"], ["review_cells.id"], "fk_review_sources_cell_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], "fk_review_sources_document_id", ondelete="CASCADE"),
    )
    op.create_index("ix_reviews_owner_id", "reviews", ["owner_id"])
    op.create_index("ix_review_sources_document_id", "review_sources", ["document_id"])
    for column in ("review_id", "document_id", "status"):
        op.create_index(f"ix_review_cells_{column}", "review_cells", [column])
