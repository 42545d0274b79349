"""A document may amend another."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("documents", sa.Column("amends", sa.BigInteger().with_variant(sa.Integer, "sqlite")))
