"""The pages that an unfinished crawl has fetched, with their stored links."""

from sqlalchemy import Connection, and_, exists, select

from crawler.model import Link, Queued, Role
from crawler.obstacles import Obstacle
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, frontier, link

_PAGES_AT_A_TIME = 200
_CAPTURED = frontier.join(capture, and_(capture.c.harvest_id == frontier.c.harvest_id, capture.c.key == frontier.c.key))
_WITH_FILES = _CAPTURED.join(file, file.c.key == frontier.c.key)


def pages_after(connection: Connection, of: Harvest, key: str) -> list[tuple[Queued, tuple[Link, ...]]]:
    """The next few by key, but for those whose robots tag has something to say."""
    query = select(file.c.id, *frontier.c["url", "key", "depth", "hops"]).select_from(_WITH_FILES)
    query = query.where(frontier.c.harvest_id == of.id, file.c.agency_id == of.agency_id, frontier.c.key > key)
    query = query.where(capture.c.sha256.is_not(None), capture.c.obstacle.is_distinct_from(Obstacle.ROBOTS))
    rows = connection.execute(query.order_by(frontier.c.key).limit(_PAGES_AT_A_TIME)).all()
    return [(Queued(row.url, row.key, row.depth, hops=row.hops), _links(connection, row.id)) for row in rows]


def _links(connection: Connection, file_id: int) -> tuple[Link, ...]:
    query = select(*link.c["url", "key", "text", "around", "rel", "navigation"]).where(link.c.file_id == file_id)
    return tuple(Link(*row) for row in connection.execute(query.order_by(link.c.position)))


def links_if_stuck_at_the_start(connection: Connection, of: Harvest) -> list[str]:
    """Those of its start pages, unless it has found something to fetch beyond them."""
    ours = frontier.c.harvest_id == of.id
    if connection.execute(select(exists().where(ours, frontier.c.depth > 0, frontier.c.role == Role.LINK))).scalar():
        return []
    query = select(link.c.url).select_from(_WITH_FILES.join(link, link.c.file_id == file.c.id))
    query = query.where(ours, file.c.agency_id == of.agency_id).order_by(frontier.c.key, link.c.position)
    return list(connection.execute(query).scalars())
