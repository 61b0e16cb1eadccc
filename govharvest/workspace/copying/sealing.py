"""Sealing the SQLite file that a workspace leaves, so that a program that still has it open cannot write there."""

from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection, column, select, table

from govharvest.errors import WorkspaceBusy
from govharvest.workspace import schema
from govharvest.workspace.database import Database
from govharvest.workspace.locks import Locks
from govharvest.workspace.settings import FILE_NAME
from govharvest.workspace.settings_file import read_settings

_TRIGGERS = table("sqlite_master", column("name"))
_LOCK_NAME, _PREFIX = "moving", "moved_"
_REFUSAL = "The workspace has moved to PostgreSQL, so nothing was recorded; start this program again."


def moving(root: Path) -> AbstractContextManager[None]:
    return Locks(root).holding(_LOCK_NAME, f"{root} is being moved to PostgreSQL; try again when that ends.")


def lift_stale_seal(root: Path, database: Database) -> None:
    """A move was killed before it had changed the settings, or someone has gone back to the file."""
    with database.reading() as connection:
        if not is_sealed(connection):
            return
    with moving(root), database.writing() as connection:
        if read_settings(root / FILE_NAME).database.url:
            raise WorkspaceBusy(f"{root} has just moved to PostgreSQL; give the command again.")
        unseal(connection)


def seal(connection: Connection) -> None:
    for name in schema.tables.tables:
        for change in ("INSERT", "UPDATE", "DELETE"):
            connection.exec_driver_sql(
                f'CREATE TRIGGER "{_PREFIX}{name}_{change}" BEFORE {change} ON "{name}" '
                f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )


def is_sealed(connection: Connection) -> bool:
    return bool(_seals(connection))


def unseal(connection: Connection) -> None:
    for name in _seals(connection):
        connection.exec_driver_sql(f'DROP TRIGGER "{name}"')


def _seals(connection: Connection) -> list[str]:
    query = select(_TRIGGERS.c.name).where(_TRIGGERS.c.name.startswith(_PREFIX, autoescape=True))
    return list(connection.execute(query).scalars())
