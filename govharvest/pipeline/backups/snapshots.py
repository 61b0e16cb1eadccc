"""The tables of a workspace, as they are at one moment, in a SQLite file."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, delete, select

from govharvest.errors import DamageFound
from govharvest.pipeline.backups.streams import copy_sqlite
from govharvest.pipeline.progress import Progress
from govharvest.workspace import fixity, schema
from govharvest.workspace.copying.rows import PASSING
from govharvest.workspace.copying.tables import copy_tables
from govharvest.workspace.database import Database

_ADDED_AT = {
    "harvest": schema.harvest.c.started_at,
    **{table.name: table.c.made_at for table in (schema.review, schema.label, schema.regrouping, schema.batch)},
}


def take_snapshot(database: Database, path: Path, progress: Progress) -> None:
    with progress.stage("Copying rows") as update:
        if isinstance(database.address, Path):
            _copy_pages(database.address, path)
            return
        with closing(Database(path)) as snapshot:
            if not snapshot.is_current():
                snapshot.migrate()
            with database.reading() as source, snapshot.writing() as target:
                copy_tables(source, target, update)


def origin_of(connection: Connection) -> str | None:
    first = select(schema.harvest.c.started_at).order_by(schema.harvest.c.id).limit(1)
    started = connection.execute(first).scalar()
    return started and str(started.isoformat())


def latest_rows(connection: Connection) -> dict[str, str]:
    """The time of the last row of each table whose rows are only ever added."""
    queries = {table: select(time).order_by(time.table.c.id.desc()).limit(1) for table, time in _ADDED_AT.items()}
    times = {table: connection.execute(query).scalar() for table, query in queries.items()}
    return {table: time.isoformat() for table, time in times.items() if time}


def has_rows(connection: Connection, latest: dict[str, str]) -> bool:
    """Not a workspace that was restored from an earlier backup, or whose disk was rolled back."""
    wanted = ((_ADDED_AT[table], datetime.fromisoformat(time)) for table, time in latest.items() if table in _ADDED_AT)
    return all(connection.execute(select(column).where(column == time).limit(1)).first() for column, time in wanted)


def _copy_pages(original: Path, path: Path) -> None:
    """Many times as fast as rows, and a crawl's log cannot shrink meanwhile. But damage comes along with them."""
    with closing(sqlite3.connect(original)) as source:
        copy_sqlite(source, path)
    with closing(Database(path)) as snapshot, snapshot.writing() as connection:
        for table in reversed(schema.tables.sorted_tables):
            if table.name in PASSING:
                connection.execute(delete(table))
        if fault := next(fixity.inconsistencies(connection), None):
            raise DamageFound(f"{original} was not backed up, since {fault}; any earlier backup is as it was.")
