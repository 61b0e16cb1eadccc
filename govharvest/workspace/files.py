"""What an agency's addresses hold now, and which of them to forget or to ask for again."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, literal, select

from crawler.model import Ending
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, harvest, link, publication, publication_file


def last_sight(connection: Connection, agency_id: int, key: str) -> tuple[datetime, int] | None:
    """When the address last gave a file, and which harvest last tried it; None if it holds none now."""
    query = select(file.c.seen_at, file.c.tried_in).where(file.c.agency_id == agency_id, file.c.key == key)
    row = connection.execute(query.where(file.c.sha256.is_not(None))).first()
    return (row.seen_at, row.tried_in) if row else None


def charset_of(connection: Connection, sha256: str) -> str:
    """As it was served, if an address holds it now."""
    query = select(file.c.charset).where(file.c.sha256 == sha256).order_by(file.c.id)
    return connection.execute(query.limit(1)).scalar() or ""


def conclusive_try(connection: Connection, agency_id: int, key: str) -> Harvest | None:
    """The harvest that last tried the address, if that is complete.

    What a crawl has missed so far may yet turn up elsewhere, and one that failed may have met a broken server.
    """
    query = select(harvest.c.id).join(file).where(file.c.agency_id == agency_id, file.c.key == key)
    found = connection.execute(query.where(harvest.c.ending == Ending.COMPLETE)).scalar()
    return None if found is None else Harvest(found, agency_id)


def forget_missing(connection: Connection, of: Harvest, folder_key: str) -> None:
    """After a whole import of a folder: what it held before, and holds no longer, is gone."""
    captured = select(capture.c.key).where(capture.c.harvest_id == of.id)
    # What lies in a subfolder that could not be opened may well be there still.
    troubled = set(connection.execute(captured.where(capture.c.problem.is_not(None))).scalars())
    inside = file.c.agency_id == of.agency_id, _lies_in(literal(folder_key.rstrip("/") + "/"))
    unmet = select(file.c.id, file.c.key).where(*inside, ~captured.where(capture.c.key == file.c.key).exists())
    if missing := [{"gone": each.id} for each in connection.execute(unmet) if troubled.isdisjoint(_folders(each.key))]:
        connection.execute(delete(link).where(link.c.file_id == bindparam("gone")), missing)
        connection.execute(delete(file).where(file.c.id == bindparam("gone")), missing)


def _folders(key: str) -> Iterator[str]:
    return (key[:end] for end, character in enumerate(key) if character == "/")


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


def requisites_of_publications(connection: Connection, agency_id: int) -> Iterator[str]:
    is_listed = select(publication_file.c.key).join(publication)
    is_listed = is_listed.where(publication.c.agency_id == agency_id, publication.c.listed)
    pages = file.c.agency_id == agency_id, file.c.key.in_(is_listed), file.c.requisites.is_not(None)
    for urls in connection.execute(select(file.c.requisites).where(*pages).order_by(file.c.key)).scalars():
        yield from urls
