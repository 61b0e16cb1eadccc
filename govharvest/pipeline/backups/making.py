"""Making a backup, or bringing one up to date."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.archiving.store import sync_folder
from govharvest import __version__
from govharvest.errors import WorkspaceBusy, WrongCall
from govharvest.pipeline.backups import manifest as layout
from govharvest.pipeline.backups.manifest import Manifest, read_manifest, write_manifest
from govharvest.pipeline.backups.own_files import OwnFiles
from govharvest.pipeline.backups.snapshots import has_rows, latest_rows, origin_of, take_snapshot
from govharvest.pipeline.backups.streams import entry_of, is_empty, set_mode, sync_tree
from govharvest.pipeline.backups.warc_copies import WarcCopies
from govharvest.pipeline.progress import Progress
from govharvest.workspace.database import Database
from govharvest.workspace.folder import DATABASE_NAME, Workspace
from govharvest.workspace.harvests import committed_ends
from govharvest.workspace.storage import check_in_place

_MARK_NAME, _LOCK_NAME = "govharvest-backup.txt", "backup.lock"
_MARK = "This is the backup of a govharvest workspace. `govharvest restore` makes a workspace of it.\n"


@dataclass(frozen=True, slots=True)
class Made:
    manifest: Manifest
    warc_bytes_copied: int
    warnings: list[str]
    faults: list[str]  # what the workspace has lost, and the backup therefore lacks


def back_up(workspace: Workspace, folder: Path, progress: Progress, *, warc: bool, catalogs: bool) -> Made:
    _check_place(workspace, folder)
    if warc:
        check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
    refusal = f"Another backup, a prune or a move is working in {workspace.root}; try again when it ends."
    with workspace.locks.holding("archives", refusal), _alone_in(folder):
        earlier = read_manifest(folder) if (folder / layout.MANIFEST_NAME).exists() else None
        if earlier:
            _check_may_replace(earlier, workspace, folder, warc=warc)
        _remove_snapshots(folder, but=earlier)
        number = earlier.number + 1 if earlier else 1
        copies = WarcCopies(folder, earlier.warc if earlier else {})
        made = _make(workspace, folder / f"{layout.SNAPSHOT_PREFIX}{number}", copies, progress, warc, catalogs)
        sync_tree(folder)
        write_manifest(folder, made.manifest)
        sync_folder(folder)
        _remove_snapshots(folder, but=made.manifest)
        if not made.faults:  # or a file that a prune replaced may be the only one to hold what is missing
            copies.keep_only(made.manifest.warc)
    return made


def _make(
    workspace: Workspace, snapshot: Path, copies: WarcCopies, progress: Progress, warc: bool, catalogs: bool
) -> Made:
    """The tables come first: whatever they refer to was written before them."""
    snapshot.mkdir(mode=0o700)
    made_at = datetime.now(UTC).isoformat(timespec="seconds")
    take_snapshot(workspace.database, tables := snapshot / DATABASE_NAME, progress)
    with closing(Database(tables)) as database, database.reading() as connection:
        origin, latest, ends = origin_of(connection), latest_rows(connection), committed_ends(connection)
    own = OwnFiles(workspace, snapshot)
    own.take_settings_and_rules()
    own.take_folders()
    if catalogs:
        own.take_catalogs()
    files = {DATABASE_NAME: entry_of(tables), **own.entries}
    taken = copies.take(workspace.archives, ends, progress) if warc else {}
    lacking = len(copies.faults)
    number = int(snapshot.name.removeprefix(layout.SNAPSHOT_PREFIX))
    manifest = Manifest(
        number, made_at, __version__, origin, warc, catalogs, files, taken, own.renamed, latest, lacking
    )
    return Made(manifest, copies.copied, own.warnings, copies.faults)


def _check_place(workspace: Workspace, folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise WrongCall(f"{folder} is a file, and a backup is a folder.")
    if folder.resolve().is_relative_to(workspace.root.resolve()) or workspace.owns(folder):
        raise WrongCall(f"{folder} is within the workspace, and would be lost with it; name a folder elsewhere.")
    if not folder.parent.is_dir():  # as when a disk is not mounted
        raise WrongCall(f"{folder} cannot be made, since there is no folder {folder.parent}.")
    if not (is_empty(folder) or (folder / _MARK_NAME).exists()):
        raise WrongCall(f"{folder} holds other things than a backup; name a new or empty folder.")


def _check_may_replace(earlier: Manifest, workspace: Workspace, folder: Path, *, warc: bool) -> None:
    with workspace.database.reading() as connection:
        if earlier.origin not in (None, origin_of(connection)):
            raise WrongCall(f"{folder} holds the backup of another workspace; give each a folder of its own.")
        if not has_rows(connection, earlier.latest):
            raise WrongCall(
                f"{folder} holds crawls or decisions that this workspace lacks, and that a backup would replace; "
                "restore from it, or name another folder."
            )
    if earlier.warc and not warc:
        raise WrongCall(f"{folder} holds WARC files, which a backup without them would drop; name another folder.")


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(exist_ok=True)
    if is_empty(folder):
        set_mode(folder, 0o700)  # it will hold the users' hashes, and any secret in the settings
        (folder / _MARK_NAME).write_text(_MARK, encoding="utf-8")
    try:
        held = FileLock(folder / _LOCK_NAME).acquire(blocking=False)
    except Timeout:
        raise WorkspaceBusy(f"Another backup is being written to {folder}; try again when it ends.") from None
    with held:
        yield


def _remove_snapshots(folder: Path, *, but: Manifest | None) -> None:
    for path in folder.iterdir():
        if re.fullmatch(rf"{layout.SNAPSHOT_PREFIX}\d+", path.name) and not (but and path.name == but.snapshot):
            shutil.rmtree(path)
