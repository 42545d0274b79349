"""A version may come with a tree that was made elsewhere."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("versions", sa.Column("imported_sections", sa.JSON(none_as_null=True)))
