"""The listed publications and the loose files that hold some bytes, and how many have not been extracted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, exists, func, or_, select, true, union

from govharvest.errors import WrongCall
from govharvest.workspace import reviews
from govharvest.workspace.folder import Workspace
from govharvest.workspace.schema import agency, extraction, loose_file, publication, publication_file
from govharvest.workspace.settings import AgencySettings

_IS_HELD = publication.c.listed & (publication_file.c.role != "copy")


@dataclass(frozen=True, slots=True)
class Owners:
    """One agency, as the harvests and the loose files name it; by default, everyone."""

    ids: tuple[int, ...] | None = None
    names: tuple[str, ...] = ()

    @property
    def of_publications(self) -> ColumnElement[bool]:
        return true() if self.ids is None else (publication.c.agency_id + 0).in_(self.ids)  # "+ 0": use no index

    @property
    def of_loose_files(self) -> ColumnElement[bool]:
        return true() if self.ids is None else loose_file.c.agency.in_(self.names)


@dataclass(frozen=True, slots=True)
class Holder:
    """Its fields are the keys of a `document`."""

    sha256: str
    publication: str | None = None
    title: str | None = None
    url: str | None = None
    path: str | None = None  # of a loose file
    agency: str | None = None


@dataclass(frozen=True, slots=True)
class Coverage:
    publications: int
    loose_files: int
    not_extracted: int  # publications with a file that an extractor has not been given
    failed: int  # publications and loose files for which one has no result


def agency_names(workspace: Workspace) -> list[str]:
    with workspace.database.reading() as connection:
        query = union(select(agency.c.name), select(loose_file.c.agency).where(loose_file.c.agency.is_not(None)))
        return sorted(connection.execute(query).scalars())


def owners_named(workspace: Workspace, name: str | None) -> Owners:
    if not name:
        return Owners()
    wanted, known = workspace.settings.agency(name) or AgencySettings(name), agency_names(workspace)
    if not (names := tuple(filter(wanted.answers_to, known))):
        raise WrongCall(f'{workspace.root} holds nothing for the agency "{name}"; it has {", ".join(known) or "none"}.')
    return Owners(tuple(each.id for each in workspace.agencies() if each.name in names), names)


def held_extractions(connection: Connection, owners: Owners) -> str:
    """The ids of all that was extracted from what they hold, as a JSON array."""
    held = union(_files(owners, publication_file.c.sha256), select(loose_file.c.sha256).where(owners.of_loose_files))
    query = select(func.aggregate_strings(cast(extraction.c.id, Text), ",")).where(extraction.c.sha256.in_(held))
    return f"[{connection.execute(query).scalar() or ''}]"


def every_holder(connection: Connection) -> list[Holder]:
    """Without their titles and addresses."""
    files = _files(Owners(), publication_file.c.sha256, publication.c.id, agency.c.name).join(agency)
    files = files.order_by(publication.c.id, publication_file.c.position)
    loose = select(*loose_file.c["sha256", "path", "agency"]).order_by(loose_file.c.path)
    return [
        *(Holder(sha256, id, agency=name) for sha256, id, name in connection.execute(files)),
        *(Holder(sha256, path=path, agency=name) for sha256, path, name in connection.execute(loose)),
    ]


def holders_of(connection: Connection, hashes: Collection[str], owners: Owners) -> dict[str, Holder]:
    """One for each that is held. A publication comes before a loose file, and has its title as people have left it."""
    loose = select(*loose_file.c["sha256", "url", "path", "agency"]).where(loose_file.c.sha256.in_(hashes))
    rows = connection.execute(loose.where(owners.of_loose_files).order_by(loose_file.c.path.desc()))
    found = {sha256: Holder(sha256, None, None, *rest) for sha256, *rest in rows}
    facts = publication.c.id, publication.c["metadata"]["title"].as_string(), publication_file.c.url, agency.c.name
    query = _files(owners, publication_file.c.sha256, *facts).join(agency).where(publication_file.c.sha256.in_(hashes))
    listed = connection.execute(query.order_by(publication.c.id.desc(), publication_file.c.position)).all()
    decided = reviews.selected(connection, publication.c.id.in_({row.id for row in listed}))
    corrections = {each.present_id: each.corrections for each in decided}
    for sha256, id, title, url, name in listed:
        found[sha256] = Holder(sha256, id, corrections.get(id, {}).get("title", title), url, None, name)
    return found


def files_of(connection: Connection, publication_id: str | None) -> list[tuple[str, str]]:
    """The hashes and addresses of its head, its parts and its other formats."""
    query = _files(Owners(), *publication_file.c["sha256", "url"]).where(publication.c.id == publication_id)
    return [(sha256, url) for sha256, url in connection.execute(query.order_by(publication_file.c.position))]


def coverage(connection: Connection, owners: Owners, extractors: Sequence[str]) -> Coverage:
    def has(sha256: ColumnElement[str], *wanted: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(extraction.c.sha256 == sha256, *wanted)

    def lacks(sha256: ColumnElement[str], *wanted: ColumnElement[bool]) -> ColumnElement[bool]:
        return or_(*(~has(sha256, extraction.c.extractor == name, *wanted) for name in extractors))

    own, distinct = publication_file.c.sha256, func.count(publication.c.id.distinct())
    has_failed = has(own, extraction.c.extractor.in_(extractors), extraction.c.status != "done")
    counts = distinct, distinct.filter(lacks(own)), distinct.filter(has_failed)
    publications, waiting, failed = connection.execute(_files(owners, *counts)).one()
    unread = func.count().filter(lacks(loose_file.c.sha256, extraction.c.status == "done"))
    query = select(func.count(), unread).select_from(loose_file).where(owners.of_loose_files)
    loose, loose_failed = connection.execute(query).one()
    return Coverage(publications, loose, waiting, failed + loose_failed)


def _files(owners: Owners, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    query = select(*columns).join_from(publication_file, publication)
    return query.where(_IS_HELD, owners.of_publications)
