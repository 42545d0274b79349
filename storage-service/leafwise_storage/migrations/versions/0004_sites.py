"""A document may be a website, with a time for its next refresh and an assistant that spends."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("documents", sa.Column("site", sa.JSON(none_as_null=True)))
    op.add_column("documents", sa.Column("assistant_spending", sa.JSON(none_as_null=True)))
