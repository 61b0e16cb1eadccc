"""Publications, with their lasting ids."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, delete, func, insert, select, update

from catalog_match.verdict import Verdict
from crawler.model import Location
from engine.metadata.model import Metadata
from engine.plain import from_plain, to_plain
from govharvest.workspace.lineages import Lineage
from govharvest.workspace.schema import payload, publication, publication_file
from govharvest.workspace.streaming import streamed
from govharvest.workspace.upserts import upsert
from grouping.divisions import Division, in_heading
from grouping.model import Evidence, Member, Missing
from scope_rules.decision import Decision


@dataclass(frozen=True, slots=True)
class PublicationFile:
    key: str
    url: str
    sha256: str
    content: str  # a digest that a new footer or token on a web page leaves unchanged
    role: str
    label: str | None

    @property
    def marks(self) -> tuple[str, str]:
        """Two files that share either are the same. `content` alone would not do: it changes with our reader."""
        return self.sha256, self.content

    def is_same_as(self, member: Member) -> bool:
        return not {*self.marks}.isdisjoint(member.marks)

    @property
    def division(self) -> Division | None:
        return in_heading(self.label or "")


@dataclass(frozen=True, slots=True)
class Grouping:
    reasons: tuple[str, ...] = ()
    landing_page: str | None = None
    former_addresses: tuple[str, ...] = ()  # those that redirect to the head
    reader_version: int = 1  # of the readings that its files' marks and its sketch were made from
    evidence: tuple[Evidence, ...] = ()
    missing: tuple[Missing, ...] = ()
    in_other_languages: tuple[str, ...] = ()  # the keys of the files that are offered as its translations
    withdrawn: tuple[PublicationFile, ...] = ()  # the parts that it had, and that are gone from the site
    anchor: PublicationFile | None = None  # while a person has shaped it: the file that its id was given for
    is_ordered_by_hand: bool = False


@dataclass(frozen=True, slots=True)
class Publication:
    id: str
    files: tuple[PublicationFile, ...]  # the head first
    format: str
    sketch: str  # of the head's text
    metadata: Metadata
    scope_decision: Decision
    grouping: Grouping
    verdict: Verdict
    matched_under: str  # a digest of all that the verdict depends on
    change: str
    first_seen: datetime
    last_seen: datetime
    last_tried_in: int  # the harvest
    listed: bool = True
    merged_into: str | None = None
    lineage: Lineage = field(default_factory=Lineage)

    @property
    def head(self) -> PublicationFile:
        return self.files[0]

    @property
    def anchor(self) -> PublicationFile:
        """The file that its id goes with."""
        return self.grouping.anchor or self.head

    @property
    def is_present(self) -> bool:
        return self.listed and self.change != "vanished"

    @property
    def has_parts(self) -> bool:
        return any(file.role == "part" for file in self.files)

    @property
    def is_fragment(self) -> bool:
        """It reads as a chapter or the like, and no other part was found."""
        return self.scope_decision.scope == "part" and not self.has_parts


_PLAIN = (
    "id",
    "format",
    "sketch",
    "matched_under",
    "change",
    "first_seen",
    "last_seen",
    "last_tried_in",
    "listed",
    "merged_into",
)
_JSON: dict[str, type[Any]] = {
    "metadata": Metadata,
    "scope_decision": Decision,
    "grouping": Grouping,
    "verdict": Verdict,
    "lineage": Lineage,
}
_SIGHTING = ("change", "last_seen", "last_tried_in")
_CHANGE = update(publication).where(publication.c.id == bindparam("publication_id"))
_OWNER = select(publication.c.agency_id).where(publication.c.id == bindparam("id"))
_COPY = select(*payload.c["archive", "record_start", "record_end"]).where(payload.c.sha256 == bindparam("sha256"))
_DROP_FILES = delete(publication_file).where(publication_file.c.publication_id == bindparam("id"))
_SAVE = upsert(publication)
_FILE = ("key", "url", "sha256", "content", "role", "label")


def of_agency(connection: Connection, agency_id: int) -> Iterator[Publication]:
    """Those that are no longer listed too. In the order of their ids, one at a time."""
    return _publications(streamed(connection, _query(publication.c.agency_id == agency_id)))


def by_id(connection: Connection, agency_id: int, publication_id: str) -> Publication | None:
    """An id that was merged into another gives that other."""
    target = select(func.coalesce(publication.c.merged_into, publication.c.id)).where(
        publication.c.id == publication_id
    )
    wanted = (publication.c.agency_id == agency_id) & (publication.c.id == connection.execute(target).scalar())
    return next(iter(list(selected(connection, wanted))), None)


def with_address(connection: Connection, agency_id: int, key: str) -> list[Publication]:
    """The listed ones that have a file there, or had until they vanished."""
    holding = select(publication_file.c.publication_id).where(publication_file.c.key == key).correlate(None)
    own = (publication.c.agency_id + 0 == agency_id) & publication.c.listed  # "+ 0": start from the key
    return list(selected(connection, own & publication.c.id.in_(holding)))


def holding(connection: Connection, agency_id: int, key: str) -> Publication | None:
    """The one that the file at this address is in now."""
    return next((each for each in with_address(connection, agency_id, key) if each.change != "vanished"), None)


def with_landing_page(connection: Connection, agency_id: int, url: str) -> list[Publication]:
    """This looks through all of the agency's."""
    there = publication.c.grouping["landing_page"].as_string() == url
    return list(selected(connection, (publication.c.agency_id == agency_id) & publication.c.listed & there))


def whole_of(connection: Connection, sha256: str) -> str | None:
    """The head of the listed publication that these bytes are a part of."""
    head = publication_file.alias()
    query = select(head.c.url).select_from(publication_file.join(publication).join(head))
    as_part = publication_file.c.sha256 == sha256, publication_file.c.role == "part"
    query = query.where(*as_part, publication.c.listed, head.c.position == 0)
    return connection.execute(query.order_by(publication.c.id).limit(1)).scalar()


def selected(connection: Connection, wanted: ColumnElement[bool]) -> Iterator[Publication]:
    yield from _publications(connection.execute(_query(wanted)))


def with_ids(connection: Connection, ids: Sequence[str]) -> list[Publication]:
    return list(selected(connection, publication.c.id.in_(ids)))


def standings(connection: Connection, agency_id: int) -> Iterator[tuple[str, str, str, bool, Lineage | None]]:
    """Of each listed one: its id, verdict and change, whether it lacks parts, and its lineage if that has steps."""
    own = publication.c.id, publication.c.verdict["verdict"].as_string(), publication.c.change
    query = select(*own, publication.c.grouping["missing"], publication.c.lineage["transitions"])
    query = query.where(publication.c.agency_id == agency_id, publication.c.listed).order_by(publication.c.id)
    for id, verdict, change, missing, steps in streamed(connection, query):
        yield id, verdict, change, bool(missing), from_plain(Lineage, {"transitions": steps}) if steps else None


def _query(wanted: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    query = select(publication, *(publication_file.c[name] for name in _FILE)).join(publication_file)
    return query.where(wanted).order_by(publication.c.id, publication_file.c.position)


def _publications(rows: Iterable[Row[*tuple[Any, ...]]]) -> Iterator[Publication]:
    return (_publication(list(files)) for _, files in groupby(rows, key=lambda row: row.id))


def save(connection: Connection, agency_id: int, changed: Sequence[Publication]) -> None:
    revision = latest_revision(connection) + 1
    for each in sorted(changed, key=lambda each: each.merged_into is not None):  # an alias needs its target
        row = {name: getattr(each, name) for name in _PLAIN} | {name: to_plain(getattr(each, name)) for name in _JSON}
        connection.execute(_SAVE, {"agency_id": agency_id, "revision": revision, **row})
        connection.execute(_DROP_FILES, {"id": each.id})
        files = [{"publication_id": each.id, "position": n, **to_plain(one)} for n, one in enumerate(each.files)]
        connection.execute(insert(publication_file), files)
        if each.merged_into:
            theirs = update(publication).where(publication.c.merged_into == each.id)
            connection.execute(theirs.values(merged_into=each.merged_into))


def save_changes(
    connection: Connection, agency_id: int, current: Sequence[Publication], stored: Mapping[str, Publication]
) -> None:
    """Of one that has only been seen again, only that is written."""
    changed = [each for each in current if each != stored.get(each.id)]
    seen_again = {
        each.id: sighting
        for each in changed
        if each.id in stored
        and replace(stored[each.id], **(sighting := {name: getattr(each, name) for name in _SIGHTING})) == each
    }
    if seen_again:
        revision = latest_revision(connection) + 1
        rows = [{"publication_id": id, "revision": revision, **sighting} for id, sighting in seen_again.items()]
        connection.execute(_CHANGE, rows)
    save(connection, agency_id, [each for each in changed if each.id not in seen_again])


def save_lineage(connection: Connection, publication_id: str, lineage: Lineage) -> None:
    _revise(connection, publication_id, lineage=to_plain(lineage))


def save_verdict(connection: Connection, matched: Publication) -> None:
    _revise(connection, matched.id, verdict=to_plain(matched.verdict), matched_under=matched.matched_under)


def _revise(connection: Connection, publication_id: str, **values: object) -> None:
    revised = update(publication).where(publication.c.id == publication_id)
    connection.execute(revised.values(revision=latest_revision(connection) + 1, **values))


def latest_revision(connection: Connection) -> int:
    return connection.execute(select(func.max(publication.c.revision))).scalar() or 0


def owner_of(connection: Connection, publication_id: str) -> int:
    """The id of its agency, or 0 if there is no such publication."""
    return connection.execute(_OWNER, {"id": publication_id}).scalar() or 0


def aliases(connection: Connection, publication_id: str) -> list[str]:
    """The ids that were merged into it."""
    query = select(publication.c.id).where(publication.c.merged_into == publication_id).order_by(publication.c.id)
    return list(connection.execute(query).scalars())


def any_read_by_another(connection: Connection, agency_id: int, reader_version: int) -> bool:
    version = func.coalesce(publication.c.grouping["reader_version"].as_integer(), 1)
    query = select(publication.c.id).where(publication.c.agency_id == agency_id, version != reader_version)
    return connection.execute(query.limit(1)).first() is not None


def is_taken(connection: Connection, publication_id: str) -> bool:
    return bool(owner_of(connection, publication_id))


def former_ids(connection: Connection, agency_id: int) -> dict[str, list[str]]:
    """For each publication that others were merged into, their ids."""
    query = select(publication.c.merged_into, publication.c.id).where(publication.c.agency_id == agency_id)
    found: dict[str, list[str]] = {}
    for target, alias in connection.execute(
        query.where(publication.c.merged_into.is_not(None)).order_by(publication.c.id)
    ):
        found.setdefault(target, []).append(alias)
    return found


def copy_of(connection: Connection, sha256: str) -> Location:
    return Location(*connection.execute(_COPY, {"sha256": sha256}).one())


def _publication(rows: list[Row[*tuple[Any, ...]]]) -> Publication:
    first = rows[0]
    return Publication(
        files=tuple(PublicationFile(*(getattr(row, name) for name in _FILE)) for row in rows),
        **{name: getattr(first, name) for name in _PLAIN},
        **{name: from_plain(kind, getattr(first, name)) for name, kind in _JSON.items()},
    )
