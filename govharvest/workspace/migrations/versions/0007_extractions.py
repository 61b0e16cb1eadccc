"""Format 7: the results of extractors, their files, and the files outside any harvest that they were run on."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.create_table(
        "extraction",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("extractor", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("key", sa.Text()),
        sa.Column("provisional", sa.Boolean(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("result", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_extraction")),
        sa.UniqueConstraint("sha256", "extractor", name=op.f("uq_extraction_sha256_extractor")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "attachment",
        sa.Column("extraction_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("extraction_id", "name", name=op.f("pk_attachment")),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extraction.id"], name=op.f("fk_attachment_extraction_id"), ondelete="CASCADE"
        ),
    )
    op.create_table(
        "loose_file",
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("agency", sa.Text()),
        sa.PrimaryKeyConstraint("path", name=op.f("pk_loose_file")),
    )
    op.create_index(op.f("ix_loose_file_sha256"), "loose_file", ["sha256"])
