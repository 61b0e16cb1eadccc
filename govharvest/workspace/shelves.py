"""The files of one outcome, a page at a time, in the order of the index on outcome, agency and id."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from sqlalchemy import ColumnElement, Connection, func, or_, select, tuple_

from crawler.urls import canonical
from govharvest.errors import NotFound
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.schema import file

MOST_COUNTED = 1000


class Place(NamedTuple):
    id: int
    agency_id: int
    key: str


_PLACES = select(*file.c[Place._fields])


@dataclass(frozen=True, slots=True)
class Shelf:
    outcome: Outcome
    agency_id: int | None = None
    text: str = ""  # in the address

    def count(self, connection: Connection) -> int | None:
        """None if there are more than `MOST_COUNTED`."""
        first = select(file.c.id).where(*self._wanted).limit(MOST_COUNTED + 1).subquery()
        count = connection.execute(select(func.count()).select_from(first)).scalar_one()
        return count if count <= MOST_COUNTED else None

    def places(self, connection: Connection, most: int, beside: int | None, *, backwards: bool = False) -> list[Place]:
        """Those after the file with this id, which need not be on the shelf any more; or those before it."""
        order = file.c[("id",) if self.agency_id else ("agency_id", "id")].values()
        query = _PLACES.where(*self._wanted).order_by(*(each.desc() if backwards else each for each in order))
        if start := connection.execute(select(*order).where(file.c.id == beside)).first():
            query = query.where(tuple_(*order) < tuple(start) if backwards else tuple_(*order) > tuple(start))
        found = [Place(*row) for row in connection.execute(query.limit(most))]
        return found[::-1] if backwards else found

    @property
    def _wanted(self) -> list[ColumnElement[bool]]:
        """As `assessments` tells the outcome, in terms that an index can answer."""
        wanted: list[ColumnElement[bool]] = [file.c.fetch_problem.is_not(None)]
        if self.outcome != Outcome.UNFETCHED:
            stored = None if self.outcome == Outcome.WAITING else self.outcome.value
            wanted = [file.c.outcome == stored, file.c.fetch_problem.is_(None), file.c.sha256.is_not(None)]
        if self.agency_id:
            wanted.append(file.c.agency_id == self.agency_id)
        if text := self.text.strip():
            # The keys have an index of their own, which is far smaller than the table.
            keys, spellings = file.alias().c, {text, quote(text), canonical(text)}
            having = or_(*(keys.key.contains(each, autoescape=True) for each in spellings))
            wanted.append((file.c.id + 0).in_(select(keys.id).where(having)))
        return wanted


def place_of(connection: Connection, file_id: int) -> Place:
    is_a_file = file.c.sha256.is_not(None) | file.c.fetch_problem.is_not(None)
    if row := connection.execute(_PLACES.where(file.c.id == file_id, is_a_file)).first():
        return Place(*row)
    raise NotFound(f"There is no file {file_id} in this workspace; it may be gone from its site.")
