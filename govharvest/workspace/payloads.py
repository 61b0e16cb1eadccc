"""One stored body, by its hash, with what is known of it."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from crawler.model import Location
from engine.plain import from_plain
from engine.runner import Failure
from govharvest.errors import NotFound
from govharvest.workspace.results import Content
from govharvest.workspace.schema import file, payload, reading


@dataclass(frozen=True, slots=True)
class Payload:
    sha256: str
    url: str  # where it was first found
    size: int
    media_type: str | None
    charset: str
    location: Location

    @property
    def content(self) -> Content:
        return Content(self.sha256, self.charset, self.location)


def payload_of(connection: Connection, sha256: str) -> Payload:
    """Raises NotFound."""
    place = payload.c["archive", "record_start", "record_end"]
    query = select(payload.c.url, payload.c.size, file.c.media_type, file.c.charset, *place)
    query = query.outerjoin_from(payload, file).where(payload.c.sha256 == sha256).order_by(file.c.id).limit(1)
    if (row := connection.execute(query).first()) is None:
        raise NotFound("The workspace holds no file with this hash.")
    url, size, media_type, charset, *location = row
    return Payload(sha256, url, size, media_type, charset or "", Location(*location))


def reading_of(connection: Connection, stored: Payload) -> bytes | Failure:
    """The packed document, or why there is none. A body that no address holds any more has lost its charset."""
    query = select(reading.c.document, reading.c.failure).where(reading.c.sha256 == stored.sha256)
    row = connection.execute(query.order_by(reading.c.charset != stored.charset, reading.c.charset).limit(1)).first()
    if row is None:
        return Failure("it has not been read")
    return row.document or from_plain(Failure, row.failure)
