"""What a WACZ package of some agencies' harvests is made from."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, false, func, or_, select

from crawler.archiving.wacz import Page
from crawler.model import Location, Payload
from crawler.urls import canonical, is_web
from govharvest.workspace import addresses
from govharvest.workspace.harvests import archive_prefix
from govharvest.workspace.revisits import payload_of
from govharvest.workspace.schema import archive, capture, file, harvest, payload, publication, publication_file
from govharvest.workspace.streaming import streamed


def stretches(connection: Connection, agency_ids: Sequence[int]) -> list[Location]:
    """Their WARC files, each up to its committed end."""
    rows = connection.execute(select(archive).where(_is_theirs(archive.c.name, agency_ids)).order_by(archive.c.name))
    return [Location(row.name, 0, row.committed_end) for row in rows]


def bodies_elsewhere(connection: Connection, agency_ids: Sequence[int]) -> Iterator[Payload]:
    """Those that are stored in other agencies' WARC files, or came from folders."""
    query = select(payload).where(~_is_theirs(payload.c.archive, agency_ids) | _is_local(payload.c.url))
    return map(payload_of, streamed(connection, query.order_by(payload.c.archive, payload.c.record_start)))


def records_elsewhere(connection: Connection, agency_ids: Sequence[int]) -> Iterator[Location]:
    """An archive that was imported for another agency first leaves captures with no record of their own."""
    query = select(payload.c.archive, payload.c.record_start, payload.c.record_end).select_from(capture)
    query = query.join(payload, capture.c.sha256 == payload.c.sha256).join(harvest)
    query = query.where(harvest.c.agency_id.in_(agency_ids), ~_is_local(capture.c.url))
    query = query.where(~_is_theirs(capture.c.archive, agency_ids), ~_is_theirs(payload.c.archive, agency_ids))
    return (Location(*row) for row in streamed(connection, query.order_by(*capture.primary_key)))


def start_pages(connection: Connection, agency_id: int) -> Iterator[Page]:
    """A start address that redirects has the title of the page that it leads to."""
    crawls = select(harvest.c.sources).where(harvest.c.agency_id == agency_id, ~harvest.c.added)
    of_agency = select(file.c.seen_at, file.c.page_title).where(file.c.agency_id == agency_id)
    for seed in sorted({source for row in connection.execute(crawls) for source in row.sources if is_web(source)}):
        start = addresses.find(connection, agency_id, canonical(seed))
        if start and (start.sha256 or start.redirect_key):
            at = connection.execute(of_agency.where(file.c.key == start.key)).one().seen_at
            end = addresses.followed(connection, start)[-1]
            yield Page(start.url, at, connection.execute(of_agency.where(file.c.key == end.key)).one().page_title)


def publication_pages(connection: Connection, agency_id: int) -> Iterator[Page]:
    head = publication_file.c
    times = select(func.max(capture.c.captured_at)).join(harvest).where(harvest.c.agency_id == agency_id)
    at = times.where(capture.c.sha256 == head.sha256, capture.c.key == head.key).scalar_subquery()
    query = select(head.url, at, publication.c.metadata["title"].as_string()).join_from(publication, publication_file)
    query = query.where(publication.c.agency_id == agency_id, publication.c.listed, head.position == 0)
    rows = streamed(connection, query.where(~_is_local(head.url)).order_by(publication.c.id))
    return (Page(url, at, title) for url, at, title in rows if at)


def _is_theirs(name: ColumnElement[str], agency_ids: Sequence[int]) -> ColumnElement[bool]:
    """A crawler on another machine adds an underscore and a mark of its own to the agency's prefix."""
    starts = [archive_prefix(each) + end for each in agency_ids for end in "-_"]
    return or_(false(), *(func.substr(name, 1, size).in_(starts) for size in sorted({*map(len, starts)})))


def _is_local(url: ColumnElement[str]) -> ColumnElement[bool]:
    return url.startswith("file:")
