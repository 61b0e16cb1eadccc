"""What each of an agency's addresses holds now. A capture is history; this is the present."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from crawler.model import Capture, Link
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, link, publication_file

_GONE = (404, 410)
_UNASSESSED = {"assessed_under": None, "outcome": None, "problem": None, "assessment": None}
_LINK_FIELDS = ("key", "url", "text", "around", "rel", "navigation")
_KNOWN = select(file.c.id, file.c.sha256, file.c.url, file.c.seen_at).where(
    file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key")
)
_ADD = insert(file).returning(file.c.id)
_CHANGE = update(file).where(file.c.id == bindparam("file_id"))


def record_capture(connection: Connection, within: Harvest, taken: Capture) -> None:
    """Only the site's own word removes a file. After a timeout, a refusal or a server error, the last copy stays."""
    identity = {"agency_id": within.agency_id, "key": taken.key}
    known = connection.execute(_KNOWN, identity).first()
    if known and known.seen_at > taken.captured_at:  # an old archive, imported after a newer crawl
        return
    if known and not (taken.payload or taken.redirect or taken.status in _GONE):
        connection.execute(_CHANGE, {"file_id": known.id, "fetch_problem": taken.problem})
        return
    state, links = _state(within, taken), taken.links if taken.payload else ()
    if known is None:
        _store_links(connection, connection.execute(_ADD, identity | state).scalar_one(), links)
    elif (known.sha256, known.url) == (state["sha256"], taken.url):
        connection.execute(_CHANGE, {"file_id": known.id, **state})
    else:
        connection.execute(_CHANGE, {"file_id": known.id, **state, **_UNASSESSED})
        connection.execute(delete(link).where(link.c.file_id == known.id))
        _store_links(connection, known.id, links)


def _state(within: Harvest, taken: Capture) -> dict[str, object]:
    return {
        "url": taken.url,
        "seen_at": taken.captured_at,
        "seen_in": within.id,
        "sha256": taken.payload and taken.payload.sha256,
        "media_type": taken.media_type,
        "charset": taken.charset or "",
        "page_title": taken.title,
        "redirect_key": taken.redirect and taken.redirect.key,
        "fetch_problem": taken.problem,
    }


def last_sight(connection: Connection, agency_id: int, key: str) -> tuple[datetime, int] | None:
    """When, and in which harvest, the address last gave a file; None if it holds none now."""
    query = select(file.c.seen_at, file.c.seen_in).where(file.c.agency_id == agency_id, file.c.key == key)
    row = connection.execute(query.where(file.c.sha256.is_not(None))).first()
    return (row.seen_at, row.seen_in) if row else None


def forget_missing(connection: Connection, of: Harvest, folder_key: str) -> None:
    """After a whole import of a folder: what it held before, and holds no longer, is gone."""
    inside = file.c.key.istartswith(folder_key.rstrip("/") + "/", autoescape=True)
    captured = select(capture.c.key).where(capture.c.harvest_id == of.id)
    missing = select(file.c.id).where(file.c.agency_id == of.agency_id, inside, file.c.key.not_in(captured))
    connection.execute(delete(link).where(link.c.file_id.in_(missing)))
    connection.execute(delete(file).where(file.c.id.in_(missing)))


def forget_unfetched(connection: Connection, within: Iterable[Harvest]) -> None:
    """The addresses that gave these harvests nothing. Those that still matter are met again by the next."""
    for each in within:
        met = file.c.agency_id == each.agency_id, file.c.seen_in == each.id
        connection.execute(delete(file).where(*met, file.c.sha256.is_(None), file.c.fetch_problem.is_not(None)))


def worth_another_look(connection: Connection, agency_id: int) -> list[tuple[str, str]]:
    """The address and key of each file that is or may be a publication, whether or not a page still links to it."""
    wanted = or_(file.c.outcome.not_in(("out", "skipped")), file.c.key.in_(select(publication_file.c.key)))
    query = select(file.c.url, file.c.key).where(file.c.agency_id == agency_id, file.c.sha256.is_not(None), wanted)
    return [(url, key) for url, key in connection.execute(query.order_by(file.c.id))]


def _store_links(connection: Connection, file_id: int, links: Sequence[Link]) -> None:
    rows = [
        {"file_id": file_id, "position": position, **{name: getattr(each, name) for name in _LINK_FIELDS}}
        for position, each in enumerate(links)
    ]
    if rows:
        connection.execute(insert(link), rows)
