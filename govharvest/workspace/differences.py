"""What two harvests got at the same addresses."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select, union

from crawler.model import Role
from crawler.obstacles import GONE
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, publication, publication_file, reading
from govharvest.workspace.streaming import streamed

_COLUMNS = ("key", "url", "sha256", "status", "redirect_key", "obstacle", "problem")
_FILES = (Role.LINK, Role.GUESS)
_ONE = select(*capture.c[_COLUMNS]).where(
    capture.c.harvest_id == bindparam("harvest"), capture.c.key == bindparam("key")
)
_DOCUMENT = select(reading.c.document).where(reading.c.sha256 == bindparam("sha256"), reading.c.document.is_not(None))


@dataclass(frozen=True, slots=True)
class Got:
    key: str
    url: str
    sha256: str | None
    status: int | None
    redirect_key: str | None
    obstacle: str | None
    problem: str | None


@dataclass(frozen=True, slots=True)
class Pair:
    key: str
    before: Got | None  # None if the address was not tried
    after: Got | None
    outcome: str | None  # of the file that is there now
    publication_id: str | None


def pairs(connection: Connection, earlier: Harvest, later: Harvest, *, only_unequal: bool) -> Iterator[Pair]:
    """By key, each address that gave either of them a file, or hindered the earlier. Sitemaps are no files."""
    is_file, had = (capture.c.role.in_(_FILES), ~capture.c.key.endswith("/robots.txt")), capture.c.sha256.is_not(None)
    keys = union(
        select(capture.c.key).where(
            capture.c.harvest_id == earlier.id, had | capture.c.obstacle.not_in(GONE), *is_file
        ),
        select(capture.c.key).where(capture.c.harvest_id == later.id, had, *is_file),
    )
    wanted, before, after = keys.subquery(), capture.alias(), capture.alias()
    holder = select(publication.c.id).join(publication_file).where(publication_file.c.key == wanted.c.key)
    holder = holder.where(publication.c.agency_id == later.agency_id, publication.c.listed)
    latest = holder.order_by(publication.c.last_seen.desc(), publication.c.id).limit(1).scalar_subquery()
    query = select(wanted.c.key, file.c.outcome, latest, *before.c[_COLUMNS], *after.c[_COLUMNS]).select_from(
        wanted.outerjoin(before, (before.c.harvest_id == earlier.id) & (before.c.key == wanted.c.key))
        .outerjoin(after, (after.c.harvest_id == later.id) & (after.c.key == wanted.c.key))
        .outerjoin(file, (file.c.agency_id == later.agency_id) & (file.c.key == wanted.c.key))
    )
    query = query.where(file.c.withheld.is_not(True))
    if only_unequal:
        query = query.where(before.c.sha256.is_(None) | before.c.sha256.is_distinct_from(after.c.sha256))
    for key, outcome, publication_id, *both in streamed(connection, query.order_by(wanted.c.key)):
        first, second = both[: len(_COLUMNS)], both[len(_COLUMNS) :]
        yield Pair(key, Got(*first) if first[0] else None, Got(*second) if second[0] else None, outcome, publication_id)


def got(connection: Connection, within: Harvest, key: str) -> Got | None:
    row = connection.execute(_ONE, {"harvest": within.id, "key": key}).first()
    return Got(*row) if row else None


def document(connection: Connection, sha256: str) -> bytes | None:
    return connection.execute(_DOCUMENT.order_by(reading.c.charset).limit(1), {"sha256": sha256}).scalar()
