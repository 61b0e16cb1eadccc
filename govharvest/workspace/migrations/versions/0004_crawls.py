"""Format 4: a frontier by host and priority, what stood in a crawl's way, and what makes a re-crawl cheap."""

import sqlalchemy as sa
from alembic import op

from crawler.bounds import host_of

revision = "4"
down_revision = "3"

_ROWS_AT_A_TIME = 10_000
_OBSTACLES = """
UPDATE capture SET obstacle = CASE
    WHEN status IN (404, 410) THEN 'dead'
    WHEN status IN (401, 407) THEN 'login'
    WHEN status IN (403, 429, 451) THEN 'refused'
    WHEN problem = 'robots.txt forbids it' THEN 'robots'
    WHEN problem LIKE 'it is larger than %' THEN 'too_large'
    WHEN problem LIKE '% not among the named hosts' THEN 'out_of_bounds'
    WHEN problem LIKE 'it is more than %' OR problem LIKE 'its path repeats %' OR problem LIKE '% in a loop'
        OR problem LIKE '% redirects in a row' OR problem LIKE 'its address is longer %' THEN 'trap'
    ELSE 'failed' END
WHERE problem IS NOT NULL
"""
_ENDINGS = """
UPDATE harvest SET ending = CASE
    WHEN EXISTS (SELECT 1 FROM capture WHERE harvest_id = harvest.id AND role = 'link' AND sha256 IS NOT NULL)
    THEN 'complete' ELSE 'failed' END
WHERE finished_at IS NOT NULL
"""


def upgrade() -> None:
    op.add_column("harvest", sa.Column("ending", sa.Text()))
    op.add_column("harvest", sa.Column("stalled_since", sa.DateTime()))
    op.add_column("harvest", sa.Column("reach", sa.JSON(none_as_null=True)))
    op.add_column("payload", sa.Column("links", sa.JSON(none_as_null=True)))
    op.add_column("file", sa.Column("requisites", sa.JSON(none_as_null=True)))
    op.add_column("file", sa.Column("withheld", sa.Boolean(), nullable=False, server_default=sa.false()))
    _upgrade_captures()
    _upgrade_frontier()
    op.execute(_ENDINGS)
    op.create_table(
        "host_pause",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("host", name=op.f("pk_host_pause")),
    )


def _upgrade_captures() -> None:
    for name in ("obstacle", "remark", "etag", "last_modified"):
        op.add_column("capture", sa.Column(name, sa.Text()))
    op.add_column("capture", sa.Column("role", sa.Text(), nullable=False, server_default="link"))
    op.execute(_OBSTACLES)
    op.drop_index("ix_capture_sha256", "capture")
    op.create_index(op.f("ix_capture_sha256_harvest_id"), "capture", ["sha256", "harvest_id"])
    op.execute("UPDATE capture SET role = 'guess' WHERE key LIKE '%://%/robots.txt' AND key NOT LIKE '%://%/%/%'")


def _upgrade_frontier() -> None:
    for name, default in (("host", ""), ("role", "link"), ("context", "")):
        op.add_column("frontier", sa.Column(name, sa.Text(), nullable=False, server_default=default))
    for name, default in (("priority", "3"), ("barren", "0"), ("hops", "0")):
        op.add_column("frontier", sa.Column(name, sa.Integer(), nullable=False, server_default=default))
    op.add_column("frontier", sa.Column("suspect", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_frontier_harvest_id_done_id", "frontier")
    connection, last = op.get_bind(), 0
    some = sa.text(f"SELECT id, url FROM frontier WHERE id > :last ORDER BY id LIMIT {_ROWS_AT_A_TIME}")
    while rows := connection.execute(some, {"last": last}).all():
        hosts = [{"id": row.id, "host": host_of(row.url) or ""} for row in rows]
        connection.execute(sa.text("UPDATE frontier SET host = :host WHERE id = :id"), hosts)
        last = rows[-1].id
    columns = ["harvest_id", "done", "host", "priority", "id"]
    op.create_index(op.f("ix_frontier_harvest_id_done_host_priority_id"), "frontier", columns)
