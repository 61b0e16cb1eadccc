"""Taking a workspace from SQLite to PostgreSQL.

Until the settings name the new database the workspace is the SQLite one, and after that it is the new one. The SQLite
file takes no write between the start of the copy and that moment, and none after it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sqlalchemy import Connection

from crawler.archiving.store import sync_folder
from govharvest.errors import WrongCall
from govharvest.pipeline.backups.targets import opened_target, without_password
from govharvest.pipeline.extracting.keeping import store_in
from govharvest.pipeline.progress import Progress
from govharvest.workspace.agencies import all_agencies
from govharvest.workspace.copying import sealing
from govharvest.workspace.copying.tables import Copied, check_is_free, fill
from govharvest.workspace.database import Database
from govharvest.workspace.folder import DATABASE_NAME, SET_ASIDE_STEM, Workspace, check_is_workspace
from govharvest.workspace.settings import FILE_NAME, Settings
from govharvest.workspace.settings_edits import change_settings
from govharvest.workspace.settings_file import read_settings

_RECEIPT_NAME = "moving.json"
_SIDE_FILES = ("-wal", "-shm")
_SECONDS_TO_WAIT_FOR_READERS = 30


@dataclass(frozen=True, slots=True)
class Moved:
    url: str  # as the settings have it
    copied: Copied  # nothing, if an earlier try had got that far
    set_aside: Path | None


def move(root: Path, url: str, progress: Progress) -> Moved:
    check_is_workspace(root)
    original, lasting_url = root / DATABASE_NAME, without_password(url)
    with sealing.moving(root):
        present = without_password(read_settings(root / FILE_NAME).database.url)
        if present and present != lasting_url:
            raise WrongCall(
                f"{root} is in PostgreSQL already; to take it to another database, use `backup` and `restore`."
            )
        # A program that was open during a move may have made an empty file anew.
        is_here = original.exists() and original.stat().st_size > 0
        copied = _copy(root, url, progress, is_named=bool(present)) if is_here else Copied()
        change_settings(root / FILE_NAME, {("database", "url"): lasting_url})
        sync_folder(root)
        (root / _RECEIPT_NAME).unlink(missing_ok=True)
        return Moved(lasting_url, copied, _set_aside(original, progress) if is_here else None)


def _copy(root: Path, url: str, progress: Progress, *, is_named: bool) -> Copied:
    with closing(Database(root / DATABASE_NAME)) as database, ExitStack() as held:
        is_current = database.is_current()
        with database.reading() as connection:
            if is_named and sealing.is_sealed(connection):
                return Copied()
        target = held.enter_context(opened_target(url))
        with target.reading() as connection:
            check_is_free(connection, root / _RECEIPT_NAME)
        workspace = Workspace(root, database, Settings())
        if not is_current:
            with workspace.locks.waiting_for("setup"):
                database.migrate()
        with database.writing() as source:
            held.enter_context(_undisturbed(workspace, source))
            sealing.unseal(source)
            with progress.stage("Copying rows") as update, target.writing() as connection:
                copied = fill(source, connection, root / _RECEIPT_NAME, update)
            sealing.seal(source)
    return copied


@contextmanager
def _undisturbed(workspace: Workspace, source: Connection) -> Iterator[None]:
    refusal = f"A backup or a prune is working in {workspace.root}; try again when it ends."
    with ExitStack() as held:
        held.enter_context(workspace.locks.holding("archives", refusal))
        for agency in all_agencies(source):
            held.enter_context(workspace.working_on(agency.id, agency.name))
        held.enter_context(store_in(workspace))  # which a batch of entities holds
        yield


def _set_aside(original: Path, progress: Progress) -> Path | None:
    names = (f"{SET_ASIDE_STEM}{f'-{number}' if number > 1 else ''}.sqlite" for number in count(1))
    aside = next(path for path in map(original.with_name, names) if not path.exists())
    with closing(sqlite3.connect(original, _SECONDS_TO_WAIT_FOR_READERS)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    try:
        original.rename(aside)
    except PermissionError:  # Windows renames no open file
        progress.note(f"{original} is still open; stop what has it open, and give this command again to set it aside.")
        return None
    for suffix in _SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{original}{suffix}").rename(f"{aside}{suffix}")
    return aside
