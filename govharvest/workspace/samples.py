"""The addresses of a survey, as its scratch database has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import starmap

from sqlalchemy import Connection, func, select

from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, frontier, link, payload


@dataclass(frozen=True, slots=True)
class Met:
    key: str
    url: str
    role: str
    found_on: str | None  # the key of the first page that linked to it
    tried_at: datetime | None
    was_requested: bool
    stored_bytes: int


def met(connection: Connection, of: Harvest) -> Iterator[Met]:
    """In the order in which they were tried, and then those that were not."""
    first_page = select(func.min(link.c.file_id)).where(link.c.key == frontier.c.key).correlate(frontier)
    found_on = select(file.c.key).where(file.c.id == first_page.scalar_subquery()).scalar_subquery()
    is_original = (payload.c.archive == capture.c.archive) & (payload.c.record_start == capture.c.record_start)
    tried = frontier.outerjoin(capture, (capture.c.harvest_id == of.id) & (capture.c.key == frontier.c.key))
    stored_bytes = func.coalesce(payload.c.record_end - payload.c.record_start, 0)
    query = select(*frontier.c["key", "url", "role"], found_on, capture.c.captured_at, capture.c.status.is_not(None))
    query = query.add_columns(stored_bytes).select_from(
        tried.outerjoin(payload, (payload.c.sha256 == capture.c.sha256) & is_original)
    )
    rows = connection.execute(query.order_by(capture.c.captured_at.nulls_last()))
    return starmap(Met, rows)
