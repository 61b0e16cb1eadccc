"""What an agency's harvests got at an address. Requisites have no `file` rows, so this asks the captures."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from crawler.model import Payload
from govharvest.workspace.addresses import MOST_REDIRECTS
from govharvest.workspace.revisits import payload_of
from govharvest.workspace.schema import capture, file, harvest, payload

_OF_AGENCY = select(harvest.c.id).where(harvest.c.agency_id == bindparam("agency_id"))
_CAPTURES = (
    select(capture)
    .where(capture.c.harvest_id.in_(_OF_AGENCY), capture.c.key == bindparam("key"))
    .order_by(capture.c.harvest_id)
)
_PAYLOAD = select(payload).where(payload.c.sha256 == bindparam("sha256"))
_TYPE = select(*file.c["media_type", "charset", "page_title"]).where(
    file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key"), file.c.sha256 == bindparam("sha256")
)


@dataclass(frozen=True, slots=True)
class Fetched:
    key: str
    url: str
    at: datetime
    payload: Payload
    media_type: str | None = None  # None where only the WARC record has it
    charset: str | None = None
    page_title: str | None = None


@dataclass(frozen=True, slots=True)
class Way:
    keys: tuple[str, ...]  # of an address, and of those that it redirects to
    end: Fetched | None = None
    problem: str = ""  # a clause that says why there is no end


class History:
    def __init__(self, connection: Connection, agency_id: int) -> None:
        self._connection, self._agency = connection, {"agency_id": agency_id}

    def of_file(self, key: str, url: str, sha256: str) -> Fetched:
        """Dated by the last time that the address gave these bytes."""
        rows = self._connection.execute(_CAPTURES, self._agency | {"key": key})
        return self._fetched(
            key, url, max((row.captured_at for row in rows if row.sha256 == sha256), default=None), sha256
        )

    def way(self, key: str, near: datetime) -> Way:
        """By the answers nearest in time, so that a page that has vanished keeps the pictures that it had."""
        keys: tuple[str, ...] = ()
        while key not in keys and len(keys) < MOST_REDIRECTS:
            keys = (*keys, key)
            rows = self._connection.execute(_CAPTURES, self._agency | {"key": key}).all()
            if not rows:
                return Way(keys, problem="it was not fetched")
            row = min(rows, key=lambda row: (not (row.sha256 or row.redirect_key), abs(row.captured_at - near)))
            if row.sha256:
                return Way(keys, self._fetched(key, row.url, row.captured_at, row.sha256))
            if not row.redirect_key:
                return Way(keys, problem=row.problem or "it brought nothing")
            key = row.redirect_key
        return Way(keys, problem="it redirects without end")

    def imported_folders(self) -> list[str]:
        rows = self._connection.execute(select(harvest.c.sources).where(harvest.c.id.in_(_OF_AGENCY)), self._agency)
        return sorted({each.rstrip("/") + "/" for row in rows for each in row.sources if each.startswith("file:")})

    def _fetched(self, key: str, url: str, at: datetime | None, sha256: str) -> Fetched:
        body = payload_of(self._connection.execute(_PAYLOAD, {"sha256": sha256}).one())
        known = self._connection.execute(_TYPE, self._agency | {"key": key, "sha256": sha256}).first()
        media_type, charset, title = known or (None, None, None)
        return Fetched(key, url, at or body.captured_at, body, media_type, charset or None, title or None)
