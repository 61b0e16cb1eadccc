"""The crawler's Ledger, kept in the workspace's database."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, false, select, update

from crawler.model import Capture, Location, Payload, Queued
from engine.plain import to_plain
from govharvest.workspace import files
from govharvest.workspace.database import Database
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import archive, capture, frontier, payload
from govharvest.workspace.upserts import insert_if_new, upsert

_ROBOTS = re.compile(r"https?://[^/]+/robots\.txt")  # archived like any response, but not one of the agency's files
_PAYLOAD = select(payload).where(payload.c.sha256 == bindparam("sha256"))
_EXTEND_ARCHIVE = upsert(archive, lambda new: new.committed_end > archive.c.committed_end)
_KEEP_CAPTURE = upsert(capture, lambda new: new.captured_at >= capture.c.captured_at)
_KEEP_PAYLOAD = upsert(payload)


class DatabaseLedger:
    """`budget` is the most addresses that it hands out; the rest stay queued for the next run."""

    def __init__(self, database: Database, harvest: Harvest, budget: int | None = None) -> None:
        self._database, self._harvest, self._budget = database, harvest, budget
        self._last_taken = 0

    def take(self, limit: int) -> list[Queued]:
        query = (
            select(frontier)
            .where(frontier.c.harvest_id == self._harvest.id, frontier.c.done == false())
            .where(frontier.c.id > self._last_taken)
            .order_by(frontier.c.id)
            .limit(limit if self._budget is None else min(limit, self._budget))
        )
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        if rows:
            self._last_taken = rows[-1].id
        if self._budget is not None:
            self._budget -= len(rows)
        return [Queued(row.url, row.key, row.depth, row.redirects, row.turns) for row in rows]

    def commit(self, captures: Sequence[Capture], found: Sequence[Queued]) -> None:
        with self._database.writing() as connection:
            self.queue(connection, found)
            if captures:
                self._keep(connection, captures)
            for each in captures:
                if not _ROBOTS.fullmatch(each.key):
                    files.record_capture(connection, self._harvest, each)

    def stored(self, sha256: str) -> Payload | None:
        with self._database.reading() as connection:
            row = connection.execute(_PAYLOAD, {"sha256": sha256}).first()
        if row is None:
            return None
        return Payload(
            sha256, row.size, Location(row.archive, row.record_start, row.record_end), row.url, row.captured_at
        )

    def queue(self, connection: Connection, found: Sequence[Queued]) -> None:
        if found:
            new = insert_if_new(frontier).values(harvest_id=self._harvest.id, done=False, second_try=False)
            connection.execute(new, to_plain(list(found)))

    def _keep(self, connection: Connection, captures: Sequence[Capture]) -> None:
        payloads = [each.payload for each in captures if each.payload]
        records = [*(each.location for each in payloads), *(each.record for each in captures if each.record)]
        if records:
            connection.execute(_EXTEND_ARCHIVE, [{"name": each.file, "committed_end": each.end} for each in records])
        if payloads:  # known bytes come with a new record only when their WARC file has been lost
            connection.execute(_KEEP_PAYLOAD, [_payload_row(each) for each in payloads])
        connection.execute(_KEEP_CAPTURE, [{"harvest_id": self._harvest.id, **_capture_row(each)} for each in captures])
        done = update(frontier).where(frontier.c.harvest_id == self._harvest.id, frontier.c.key == bindparam("taken"))
        connection.execute(done.values(done=True), [{"taken": each.key} for each in captures])


def _payload_row(body: Payload) -> dict[str, object]:
    return {
        "sha256": body.sha256,
        "size": body.size,
        "archive": body.location.file,
        "record_start": body.location.offset,
        "record_end": body.location.end,
        "url": body.url,
        "captured_at": body.captured_at,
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
    }
