"""What the site last answered to an address, whether a crawl asked or a check of the catalog's links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection, Select, false, select

from crawler.model import Capture, Queued
from govharvest.workspace import harvests
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.schema import capture, file, frontier, harvest
from govharvest.workspace.streaming import streamed

_MARK = "check "  # before the keys of a check, so that nothing takes its captures for a crawl's


@dataclass(frozen=True, slots=True)
class Reply:
    key: str
    at: datetime
    status: int | None
    redirect_key: str | None
    problem: str | None


class CheckLedger(DatabaseLedger):
    """It keeps the answers, but makes none of them a file of the agency: no run assesses them or comes back to them."""

    def take(self, host: str, limit: int) -> list[Queued]:
        return [replace(each, key=each.key.removeprefix(_MARK)) for each in super().take(host, limit)]

    def queue(self, connection: Connection, found: Sequence[Queued]) -> None:
        super().queue(connection, [replace(each, key=_MARK + each.key) for each in found])

    def commit(self, captures: Sequence[Capture], found: Sequence[Queued]) -> None:
        with self.database.writing() as connection:
            self.queue(connection, found)
            if captures:
                self._keep(connection, [replace(each, key=_MARK + each.key) for each in captures])


def tried_keys(connection: Connection, agency_id: int) -> Iterator[tuple[str, bool]]:
    """Each address that was ever tried, perhaps more than once, and whether a crawl or an import met it."""
    query = select(capture.c.key, harvest.c.added).join(harvest).where(harvest.c.agency_id == agency_id)
    return ((key.removeprefix(_MARK), not added) for key, added in streamed(connection, query))


def last_reply(connection: Connection, agency_id: int, key: str) -> Reply | None:
    query = select(*capture.c["captured_at", "status", "redirect_key", "problem"])
    query = query.where(capture.c.harvest_id.in_(_harvests(agency_id)), capture.c.key.in_([key, _MARK + key]))
    row = connection.execute(query.order_by(capture.c.captured_at.desc(), capture.c.harvest_id).limit(1)).first()
    return Reply(key, *row) if row else None


def outcome_at(connection: Connection, agency_id: int, key: str) -> tuple[str | None, str | None, str | None] | None:
    """The outcome, problem and kind of the file that the workspace holds of this address."""
    query = select(file.c.outcome, file.c.problem, file.c.assessment[("decision", "kind")].as_string())
    held = file.c.agency_id == agency_id, file.c.key == key, file.c.sha256.is_not(None)
    row = connection.execute(query.where(*held)).first()
    return (row[0], row[1], row[2]) if row else None


def is_crawl_finished(connection: Connection, agency_id: int) -> bool:
    """A paused crawl stays unfinished, whatever has been imported since."""
    crawls = _harvests(agency_id).where(~harvest.c.added)
    waiting = select(frontier.c.id).where(frontier.c.harvest_id.in_(crawls), frontier.c.done == false())
    return harvests.latest_is_finished(connection, agency_id) and not connection.execute(waiting.limit(1)).first()


def _harvests(agency_id: int) -> Select[int]:
    return select(harvest.c.id).where(harvest.c.agency_id == agency_id)
