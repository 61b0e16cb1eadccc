"""Which results of extractors have been stored since some moment, for whoever keeps an index of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, case, func, select

from govharvest.workspace.schema import extraction


@dataclass(frozen=True, slots=True)
class Mark:
    """The last row that a reader took."""

    id: int = 0
    sha256: str = ""
    extractor: str = ""
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Wanted:
    """These extractors, or else all but these."""

    names: tuple[str, ...]
    are_left_out: bool = False

    @property
    def clause(self) -> ColumnElement[bool]:
        named = extraction.c.extractor.in_(self.names)
        return ~named if self.are_left_out else named


_MARK = extraction.c["id", "sha256", "extractor", "seconds"]


def still_holds(connection: Connection, mark: Mark) -> bool:
    """False once an earlier copy of the database has been put back, since its ids are then given out again."""
    if not mark.id:
        return True
    if row := connection.execute(select(*_MARK).where(extraction.c.id == mark.id)).first():
        return Mark(*row) == mark
    same = extraction.c.sha256 == mark.sha256, extraction.c.extractor == mark.extractor
    return (connection.execute(select(extraction.c.id).where(*same)).scalar() or 0) > mark.id


def count_since(connection: Connection, mark: Mark, wanted: Wanted) -> int:
    return connection.execute(select(func.count()).where(extraction.c.id > mark.id, wanted.clause)).scalar_one()


def since(connection: Connection, mark: Mark, wanted: Wanted, most: int) -> Iterator[tuple[Mark, bytes | None]]:
    """In order, each with its packed result if it has one. Results are fetched one by one, as they are wanted."""
    query = select(*_MARK).where(extraction.c.id > mark.id, wanted.clause).order_by(extraction.c.id).limit(most)
    result = select(case((extraction.c.status == "done", extraction.c.result)))
    for row in connection.execute(query).all():
        yield Mark(*row), connection.execute(result.where(extraction.c.id == row.id)).scalar()
