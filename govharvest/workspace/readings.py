"""The cache of parsed documents, by content."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, or_, select, true

from crawler.model import Location
from engine.plain import to_plain
from engine.reading import READER_VERSION
from govharvest.workspace.results import Content, Reading
from govharvest.workspace.schema import file, payload, reading
from govharvest.workspace.streaming import streamed
from govharvest.workspace.upserts import upsert

OF_FILE = and_(reading.c.sha256 == file.c.sha256, reading.c.charset == file.c.charset)
IS_TO_BE_READ = and_(file.c.sha256.is_not(None), ~file.c.withheld)
_DOCUMENT = select(reading.c.document).where(
    reading.c.sha256 == bindparam("sha256"), reading.c.charset == bindparam("charset")
)


def unread(connection: Connection, agency_id: int, ocr_setup: str | None, ids: range | None = None) -> list[Content]:
    """What has no reading that still holds. With no Tesseract here, what one read elsewhere is kept."""
    same_ocr: ColumnElement[bool] = true()
    if ocr_setup is not None:
        same_ocr = or_(reading.c.ocr_setup.is_(None), reading.c.ocr_setup == ocr_setup)
    holds = select(reading.c.digest).where(OF_FILE, reading.c.reader_version == READER_VERSION, same_ocr).exists()
    place = payload.c.archive, payload.c.record_start, payload.c.record_end
    query = select(file.c.sha256, file.c.charset, *place).join(payload)
    query = query.where(file.c.agency_id == agency_id, IS_TO_BE_READ, ~holds)
    if ids is not None:
        query = query.where(file.c.id >= ids.start, file.c.id < ids.stop)
    rows = streamed(connection, query.distinct().order_by(*place, file.c.charset))
    return [Content(sha256, charset, Location(*location)) for sha256, charset, *location in rows]


def next_file_id(connection: Connection) -> int:
    return (connection.execute(select(func.max(file.c.id))).scalar() or 0) + 1


def store(connection: Connection, results: Sequence[tuple[Content, Reading]]) -> None:
    rows = [
        {
            "sha256": content.sha256,
            "charset": content.charset,
            "reader_version": READER_VERSION if result.lasting else None,
            "ocr_setup": result.ocr_setup,
            "unread_pages": result.unread_pages,
            "digest": result.digest,
            "failure": to_plain(result.failure),
            "document": result.document,
        }
        for content, result in results
    ]
    connection.execute(upsert(reading), rows)


def document(connection: Connection, sha256: str, charset: str) -> bytes:
    packed: bytes = connection.execute(_DOCUMENT, {"sha256": sha256, "charset": charset}).scalar_one()
    return packed
