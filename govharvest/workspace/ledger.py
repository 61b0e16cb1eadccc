"""The crawler's Ledger, kept in the workspace's database."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from crawler.model import Capture, Payload, Queued, Role
from govharvest.workspace import fleet
from govharvest.workspace.database import Database
from govharvest.workspace.filing import file_captures
from govharvest.workspace.frontier import Frontier
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.revisits import Revisits, payload_of
from govharvest.workspace.schema import archive, capture, host_pause, payload
from govharvest.workspace.upserts import upsert

_MOST_ADDRESSES = 50
_PAYLOAD = select(payload).where(payload.c.sha256 == bindparam("sha256"))
_ADDRESSES = (
    select(capture.c.url)
    .where(capture.c.sha256 == bindparam("sha256"), capture.c.harvest_id == bindparam("harvest"))
    .where(capture.c.role == Role.LINK)
    .order_by(capture.c.captured_at, capture.c.key)
    .limit(_MOST_ADDRESSES)
)
_EXTEND_ARCHIVE = upsert(archive, lambda new: new.committed_end > archive.c.committed_end)
_KEEP_CAPTURE = upsert(capture, lambda new: new.captured_at >= capture.c.captured_at)
_KEEP_PAYLOAD = upsert(payload)


class SittingEnded(Exception):
    """A guest has come too late: its run may have cut its WARC files, or finished the harvest."""


class DatabaseLedger:
    def __init__(
        self, database: Database, harvest: Harvest, revisits: Revisits | None = None, guest_of: str = ""
    ) -> None:
        self.database, self.harvest, self._revisits, self._guest_of = database, harvest, revisits, guest_of
        self._frontier = Frontier(harvest.id)

    def hosts(self) -> list[str]:
        with self.database.reading() as connection:
            return self._frontier.hosts(connection)

    def take(self, host: str, limit: int) -> list[Queued]:
        with self.database.reading() as connection:
            taken = self._frontier.take(connection, host, limit)
            return self._revisits.added_to(connection, taken) if self._revisits else taken

    def give_back(self, host: str) -> None:
        self._frontier.give_back(host)

    def commit(self, captures: Sequence[Capture], found: Sequence[Queued]) -> None:
        with self.database.writing() as connection:
            if self._guest_of and fleet.has_ended(connection, self._guest_of):
                raise SittingEnded
            self.queue(connection, found)
            if captures:
                self._keep(connection, captures)
                file_captures(connection, self.harvest, captures)

    def stored(self, sha256: str) -> Payload | None:
        return next(map(payload_of, self.database.glance(_PAYLOAD, {"sha256": sha256})), None)

    def addresses_of(self, sha256: str) -> list[str]:
        return [row.url for row in self.database.glance(_ADDRESSES, {"sha256": sha256, "harvest": self.harvest.id})]

    def has_copies_from(self, origin: str) -> bool:
        there = capture.c.key >= origin, capture.c.key < origin + "\x7f", capture.c.sha256.is_not(None)
        with self.database.reading() as connection:
            query = select(capture.c.key).where(capture.c.harvest_id == self.harvest.id, *there)
            return connection.execute(query.limit(1)).first() is not None

    def paused_until(self, host: str) -> datetime | None:
        with self.database.reading() as connection:
            return connection.execute(select(host_pause.c.until).where(host_pause.c.host == host)).scalar()

    def pause(self, host: str, until: datetime) -> None:
        with self.database.writing() as connection:
            connection.execute(upsert(host_pause), {"host": host, "until": until})

    def queue(self, connection: Connection, found: Sequence[Queued]) -> None:
        self._frontier.add(connection, found)

    def _keep(self, connection: Connection, captures: Sequence[Capture]) -> None:
        payloads = [each.payload for each in captures if each.payload]
        records = [*(each.location for each in payloads), *(each.record for each in captures if each.record)]
        if ends := {each.file: each.end for each in sorted(records, key=lambda each: each.end)}:
            connection.execute(_EXTEND_ARCHIVE, [{"name": name, "committed_end": end} for name, end in ends.items()])
        if payloads:  # known bytes come with a new record only when their WARC file has been lost
            connection.execute(_KEEP_PAYLOAD, [_payload_row(each) for each in payloads])
        connection.execute(_KEEP_CAPTURE, [{"harvest_id": self.harvest.id, **_capture_row(each)} for each in captures])
        self._frontier.mark_done(connection, captures)


def _payload_row(body: Payload) -> dict[str, object]:
    return {
        "sha256": body.sha256,
        "size": body.size,
        "archive": body.location.file,
        "record_start": body.location.offset,
        "record_end": body.location.end,
        "url": body.url,
        "captured_at": body.captured_at,
        "links": body.links,
    }


def _capture_row(taken: Capture) -> dict[str, object]:
    return {
        "key": taken.key,
        "url": taken.url,
        "captured_at": taken.captured_at,
        "status": taken.status,
        "archive": taken.record and taken.record.file,
        "record_start": taken.record and taken.record.offset,
        "sha256": taken.payload and taken.payload.sha256,
        "redirect_key": taken.redirect and taken.redirect.key,
        "problem": taken.problem,
        "obstacle": taken.obstacle,
        "remark": taken.remark,
        "role": taken.role,
        "etag": taken.validators.etag,
        "last_modified": taken.validators.last_modified,
    }
