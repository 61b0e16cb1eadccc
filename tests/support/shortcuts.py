"""What a command does first, done once for all the commands that run in one test process."""

import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from govharvest.workspace.database import Database

_migrate = Database.migrate
_empty_databases = []


def _migrate_or_copy(database):
    """An earlier workspace is really migrated, and so is the first new one."""
    is_new = isinstance(database.address, Path) and not database.address.stat().st_size
    if is_new and _empty_databases:
        database.close()
        database.address.write_bytes(_empty_databases[0])
        return
    _migrate(database)
    if is_new:
        with closing(sqlite3.connect(database.address)) as connection:
            _empty_databases.append(connection.serialize())


@cache
def _answer_of_tesseract(command, _changed, _languages):
    return subprocess.run(command, capture_output=True, text=True, timeout=30, check=True)


def _ask_tesseract(command, **_):
    return _answer_of_tesseract(tuple(command), Path(command[0]).stat().st_mtime_ns, os.environ.get("TESSDATA_PREFIX"))


@contextmanager
def quick_set_up():
    asking = SimpleNamespace(run=_ask_tesseract, SubprocessError=subprocess.SubprocessError)
    with mock.patch.object(Database, "migrate", _migrate_or_copy), mock.patch("engine.reading.ocr.subprocess", asking):
        yield
