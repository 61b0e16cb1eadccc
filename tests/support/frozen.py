"""The frozen workspaces, which have rows in every table, and what a database holds."""

import shutil
from contextlib import closing
from pathlib import Path

from govharvest.workspace.copying.rows import NULL, lasting_tables, rows_of
from govharvest.workspace.database import Database

FULL = 7


def unpack(root, version=FULL):
    shutil.unpack_archive(Path(__file__).parents[1] / "end_to_end" / "workspaces" / f"format-{version}.zip", root)
    return root


def content_of(address):
    with closing(Database(address)) as database, database.reading() as connection:
        return {table.name: sorted(map(_told, rows_of(connection, table))) for table in lasting_tables()}


def _told(row):
    return ascii(["NULL" if each is NULL else each for each in row])
