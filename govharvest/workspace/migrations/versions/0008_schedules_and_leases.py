"""Format 8: what was run on schedule, the crawls and hosts that several crawlers share, and pruning."""

import sqlalchemy as sa
from alembic import op

from govharvest.workspace.migrations.long_keys import cut_long_keys

revision = "8"
down_revision = "7"


def upgrade() -> None:
    cut_long_keys(op.get_bind())
    op.create_table(
        "scheduled_run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("agency", sa.Text(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("ended_at", sa.DateTime()),
        sa.Column("outcome", sa.Text()),
        sa.Column("problem", sa.Text()),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("told", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scheduled_run")),
    )
    op.create_index(op.f("ix_scheduled_run_task_agency_id"), "scheduled_run", ["task", "agency", "id"])
    op.create_table(
        "host_lease",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("harvest_id", sa.Integer(), nullable=False),
        sa.Column("crawler", sa.Text(), nullable=False),
        sa.Column("taken_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("wanted_for", sa.Integer()),
        sa.Column("wanted_until", sa.DateTime()),
        sa.PrimaryKeyConstraint("host", name=op.f("pk_host_lease")),
    )
    op.create_index(op.f("ix_host_lease_holder"), "host_lease", ["holder"])
    op.create_table(
        "sitting",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("harvest_id", sa.Integer(), nullable=False),
        sa.Column("orders", sa.JSON(), nullable=False),
        sa.Column("spent", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("token", name=op.f("pk_sitting")),
    )
    op.create_table(
        "crawler",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_crawler")),
    )
    op.add_column("harvest", sa.Column("pruned_at", sa.DateTime()))
    op.create_index(op.f("ix_capture_archive"), "capture", ["archive"])
    op.create_index(op.f("ix_payload_archive"), "payload", ["archive"])
