"""Format 6: corrections, reasons, serials and undoing among people's decisions; and the order of changes."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("publication", sa.Column("revision", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_index(op.f("ix_publication_revision_id"), "publication", ["revision", "id"])
    op.create_index(op.f("ix_file_outcome_agency_id_id"), "file", ["outcome", "agency_id", "id"])
    op.add_column("review", sa.Column("reason", sa.Text()))
    op.add_column("review", sa.Column("corrections", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("review", sa.Column("confirmed", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("review", sa.Column("run", sa.JSON(none_as_null=True)))
    op.add_column("review", sa.Column("covered_by", sa.Text()))
    op.add_column("review", sa.Column("act", sa.Integer()))
    op.add_column("review", sa.Column("undoes", sa.Integer()))
    for name in ("record_as", "covered_by", "act", "undoes"):
        op.create_index(op.f(f"ix_review_{name}"), "review", [name])
    op.create_index(op.f("ix_review_made_by_id"), "review", ["made_by", "id"])
    op.execute("UPDATE review SET act = id")
