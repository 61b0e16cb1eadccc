"""People's merges and splits. They cannot be rebuilt, so rows are only ever added, and only `followed` changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from sqlalchemy import Connection, Executable, insert, select, update

from engine.plain import from_plain, to_plain
from govharvest.workspace.publications import PublicationFile
from govharvest.workspace.schema import regrouping

MERGE, SPLIT, ORDER, UNDO = "merge", "split", "order", "undo"
DEEDS = {MERGE: "merged these files", SPLIT: "split this from other files", ORDER: "put these files in order"}


@dataclass(frozen=True, slots=True)
class SeenFile:
    """It is stored, so a new field needs a default."""

    file: PublicationFile  # with the role that it is to have
    sketch: str  # by this and the next, it is known again after a correction
    statements: tuple[str, ...]


Sets = tuple[tuple[SeenFile, ...], ...]


@dataclass(frozen=True, slots=True)
class Regrouping:
    action: str
    sets: Sets  # each is to be one publication, apart from the others
    made_by: str
    note: str | None = None
    undoes: int | None = None
    followed: Sets = ()  # `sets` as the files were last seen, after any moves and corrections
    id: int = 0
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC))


_PLAIN = ("action", "made_by", "note", "undoes", "made_at")


def add(connection: Connection, agency_id: int, given: Regrouping) -> Regrouping:
    """Returns it with its id."""
    row = {name: getattr(given, name) for name in _PLAIN} | {"agency_id": agency_id}
    row |= dict.fromkeys(("sets", "followed"), to_plain(given.sets))
    added = connection.execute(insert(regrouping).returning(regrouping.c.id), row).scalar_one()
    return replace(given, id=added, followed=given.sets)


def note_followed(connection: Connection, decisions: Sequence[Regrouping]) -> None:
    for each in decisions:
        connection.execute(
            update(regrouping).where(regrouping.c.id == each.id).values(followed=to_plain(each.followed))
        )


def of_agency(connection: Connection, agency_id: int) -> list[Regrouping]:
    return _found(connection, select(regrouping).where(regrouping.c.agency_id == agency_id).order_by(regrouping.c.id))


def last_standing(connection: Connection, made_by: str) -> Regrouping | None:
    undone = select(regrouping.c.undoes).where(regrouping.c.undoes.is_not(None)).correlate(None)
    stands = regrouping.c.made_by == made_by, regrouping.c.action != UNDO, regrouping.c.id.not_in(undone)
    return next(
        iter(_found(connection, select(regrouping).where(*stands).order_by(regrouping.c.id.desc()).limit(1))), None
    )


def _found(connection: Connection, query: Executable) -> list[Regrouping]:
    rows = connection.execute(query)
    return [
        Regrouping(
            sets=_sets(row.sets), followed=_sets(row.followed), **{name: getattr(row, name) for name in ("id", *_PLAIN)}
        )
        for row in rows
    ]


def _sets(stored: list[list[object]]) -> Sets:
    return tuple(tuple(from_plain(SeenFile, each) for each in files) for files in stored)


def in_force(history: Sequence[Regrouping]) -> list[Regrouping]:
    undone = {each.undoes for each in history}
    return [each for each in history if each.action != UNDO and each.id not in undone]
