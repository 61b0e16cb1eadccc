"""Families of versions, and publications whose files were overwritten, found without loading the others."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Select, column, func, or_, select

from govharvest.workspace import publications
from govharvest.workspace.publications import Publication
from govharvest.workspace.schema import capture, harvest, publication, publication_file
from grouping.versions.relations import EARLIER_VERSION, LATER_VERSION, OTHER_VERSION

_OF_ONE_WORK = (EARLIER_VERSION, LATER_VERSION, OTHER_VERSION)
_LINEAGE = publication.c.lineage


@dataclass(frozen=True, slots=True)
class Outline:
    """Of a family, described from its latest version. A publication with no other version is a family of one."""

    id: str  # of its earliest version
    agency_id: int
    title: str | None
    url: str
    versions: int
    overwritings: int
    suspicious: int  # steps
    last_seen: datetime


@dataclass(frozen=True, slots=True)
class Sighting:
    first: datetime
    last: datetime


def outlines(
    connection: Connection, agency_ids: Collection[int], *, offset: int, limit: int
) -> tuple[list[Outline], int]:
    """A page of them, the suspicious first and then by title; and how many there are in all."""
    members = _members(agency_ids).subquery()
    head = (publication_file.c.publication_id == members.c.id) & (publication_file.c.position == 0)
    latest = select(members, publication_file.c.url, func.count().over().label("total")).join(publication_file, head)
    order = members.c.suspicious == 0, func.lower(members.c.title), members.c.family
    rows = connection.execute(latest.where(members.c.from_last == 1).order_by(*order).offset(offset).limit(limit)).all()
    fields = "family", "agency_id", "title", "url", "versions", "overwritings", "suspicious", "last_seen"
    found = [Outline(*(getattr(row, name) for name in fields)) for row in rows]
    if offset and not rows:
        return [], outlines(connection, agency_ids, offset=0, limit=1)[1]
    return found, rows[0].total if rows else 0


def family_of(connection: Connection, member: Publication) -> list[Publication]:
    """The earliest first. It follows the links between neighbours, since no index leads to a family."""
    found, step = {member.id: member}, [member]
    while ids := {one.id for each in step for one in each.lineage.relatives if one.kind in _OF_ONE_WORK} - {*found}:
        step = list(publications.selected(connection, publication.c.id.in_(ids)))
        found |= {each.id: each for each in step}
    return sorted(found.values(), key=lambda each: (each.lineage.order or 0, each.id))


def sighting(connection: Connection, agency_id: int, sha256: str) -> Sighting | None:
    """When the agency's harvests met these bytes, at any address."""
    query = select(func.min(capture.c.captured_at), func.max(capture.c.captured_at)).join(harvest)
    first, last = connection.execute(query.where(capture.c.sha256 == sha256, harvest.c.agency_id == agency_id)).one()
    return Sighting(first, last) if first else None


def _members(agency_ids: Collection[int]) -> Select[*tuple[Any, ...]]:
    """Each with the totals of its family."""
    stated = _LINEAGE["family"].as_string()
    family = func.coalesce(stated, publication.c.id)
    latest_first = _LINEAGE["order"].as_integer().desc().nulls_last(), publication.c.id
    return select(
        publication.c.id,
        publication.c.agency_id,
        family.label("family"),
        publication.c.metadata["title"].as_string().label("title"),
        func.row_number().over(partition_by=family, order_by=latest_first).label("from_last"),
        func.count().over(partition_by=family).label("versions"),
        func.sum(_steps_with("overwritten")).over(partition_by=family).label("overwritings"),
        func.sum(_steps_with("step", "suspicious")).over(partition_by=family).label("suspicious"),
        func.max(publication.c.last_seen).over(partition_by=family).label("last_seen"),
    ).where(
        publication.c.listed,
        (publication.c.agency_id + 0).in_(agency_ids),  # "+ 0": the table's own order is the quickest to read
        or_(stated.is_not(None), func.json_array_length(_LINEAGE["transitions"]) > 0),
    )


def _steps_with(*path: str) -> ColumnElement[int]:
    steps = func.json_each(_LINEAGE["transitions"]).table_valued(column("value", JSON))
    return select(func.count()).select_from(steps).where(steps.c.value[path].as_boolean()).scalar_subquery()
