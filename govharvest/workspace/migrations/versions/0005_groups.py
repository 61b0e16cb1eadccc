"""Format 5: people's merges and splits, and each publication's versions, translations and integrity tests."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("publication", sa.Column("lineage", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "regrouping",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("agency_id", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("undoes", sa.Integer()),
        sa.Column("sets", sa.JSON(), nullable=False),
        sa.Column("followed", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["agency_id"], ["agency.id"], name=op.f("fk_regrouping_agency_id")),
        sa.ForeignKeyConstraint(["undoes"], ["regrouping.id"], name=op.f("fk_regrouping_undoes")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_regrouping")),
    )
