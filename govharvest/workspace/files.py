"""What each of an agency's addresses holds now. A capture is history; this is the present."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, literal, select, update

from crawler.model import Capture, Link
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, link, publication, publication_file

_GONE = (404, 410)
_FOR_THE_TIME_BEING = (302, 303, 307)
_UNASSESSED = {"assessed_under": None, "outcome": None, "problem": None, "assessment": None, "label_id": None}
_LINK_FIELDS = ("key", "url", "text", "around", "rel", "navigation")
_KNOWN = select(file.c.id, file.c.sha256, file.c.url, file.c.seen_at, file.c.outcome).where(
    file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key")
)
_ADD = insert(file).returning(file.c.id)
_CHANGE = update(file).where(file.c.id == bindparam("file_id"))


def record_capture(connection: Connection, within: Harvest, taken: Capture) -> None:
    """Only the site's own word removes a file. After a timeout, a refusal or a server error, the last copy stays."""
    identity = {"agency_id": within.agency_id, "key": taken.key}
    known = connection.execute(_KNOWN, identity).first()
    if known and known.seen_at > taken.captured_at and (known.sha256 or not taken.payload):
        return  # an old archive, imported after a newer crawl; it counts only for what the site has lost since
    if known and not (taken.payload or _is_gone(taken, known.outcome)):
        problem = taken.problem or (taken.redirect and f"it redirects for the time being to {taken.redirect.url}")
        connection.execute(_CHANGE, {"file_id": known.id, "fetch_problem": problem, "tried_in": within.id})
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


def _is_gone(taken: Capture, outcome: str | None) -> bool:
    if taken.status in _FOR_THE_TIME_BEING:  # as to a maintenance page, a login or a bot wall
        return outcome in (None, "out", "skipped")
    return taken.redirect is not None or taken.status in _GONE


def _state(within: Harvest, taken: Capture) -> dict[str, object]:
    return {
        "url": taken.url,
        "seen_at": taken.captured_at,
        "tried_in": within.id,
        "sha256": taken.payload and taken.payload.sha256,
        "media_type": taken.media_type,
        "charset": taken.charset or "",
        "page_title": taken.title,
        "redirect_key": taken.redirect and taken.redirect.key,
        "fetch_problem": taken.problem,
    }


def last_sight(connection: Connection, agency_id: int, key: str) -> tuple[datetime, int] | None:
    """When the address last gave a file, and which harvest last tried it; None if it holds none now."""
    query = select(file.c.seen_at, file.c.tried_in).where(file.c.agency_id == agency_id, file.c.key == key)
    row = connection.execute(query.where(file.c.sha256.is_not(None))).first()
    return (row.seen_at, row.tried_in) if row else None


def forget_missing(connection: Connection, of: Harvest, folder_key: str) -> None:
    """After a whole import of a folder: what it held before, and holds no longer, is gone."""
    troubled = select(capture.c.key).where(capture.c.harvest_id == of.id, capture.c.problem.is_not(None)).subquery()
    # What lies in a subfolder that could not be opened may well be there still.
    unseen = select(troubled.c.key).where(_lies_in(troubled.c.key + "/")).exists()
    inside = _lies_in(literal(folder_key.rstrip("/") + "/")) & ~unseen
    captured = select(capture.c.key).where(capture.c.harvest_id == of.id)
    missing = select(file.c.id).where(file.c.agency_id == of.agency_id, inside, file.c.key.not_in(captured))
    connection.execute(delete(link).where(link.c.file_id.in_(missing)))
    connection.execute(delete(file).where(file.c.id.in_(missing)))


def _lies_in(folder: ColumnElement[str]) -> ColumnElement[bool]:
    return func.substr(file.c.key, 1, func.length(folder)) == folder  # LIKE would ignore case


def count_passed_over(connection: Connection, within: Harvest) -> int:
    """The files of an archive that are older than, and differ from, what their addresses hold."""
    same_address = (file.c.agency_id == within.agency_id) & (file.c.key == capture.c.key)
    query = select(func.count()).select_from(capture.join(file, same_address))
    query = query.where(capture.c.harvest_id == within.id, capture.c.sha256 != file.c.sha256)
    return connection.execute(query).scalar_one()


def forget_unfetched(connection: Connection, within: Iterable[Harvest]) -> None:
    """The addresses that gave these harvests nothing. Those that still matter are met again by the next."""
    for each in within:
        met = file.c.agency_id == each.agency_id, file.c.tried_in == each.id
        connection.execute(delete(file).where(*met, file.c.sha256.is_(None), file.c.fetch_problem.is_not(None)))


def worth_another_look(connection: Connection, agency_id: int) -> list[tuple[str, str]]:
    """The address and key of each file that is, was or may be a publication, whether or not a page links to it."""
    hopeful = file.c.agency_id == agency_id, file.c.sha256.is_not(None), file.c.outcome.not_in(("out", "skipped"))
    listed = select(publication_file.c.url, publication_file.c.key).join(publication)
    listed = listed.where(publication.c.agency_id == agency_id, publication.c.listed)
    return sorted(
        (url, key) for url, key in connection.execute(select(file.c.url, file.c.key).where(*hopeful).union(listed))
    )


def _store_links(connection: Connection, file_id: int, links: Sequence[Link]) -> None:
    rows = [
        {"file_id": file_id, "position": position, **{name: getattr(each, name) for name in _LINK_FIELDS}}
        for position, each in enumerate(links)
    ]
    if rows:
        connection.execute(insert(link), rows)
