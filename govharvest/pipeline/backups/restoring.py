"""Making a new workspace of a backup."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from crawler.archiving.store import Archives
from govharvest.errors import WrongCall
from govharvest.pipeline.backups import warc_returns
from govharvest.pipeline.backups.checking import checked, damage_in
from govharvest.pipeline.backups.manifest import Manifest, read_manifest
from govharvest.pipeline.backups.renaming import rename_within
from govharvest.pipeline.backups.streams import copy_file, counting
from govharvest.pipeline.backups.targets import opened_target, without_password
from govharvest.pipeline.backups.yard import Yard, yard_in
from govharvest.pipeline.progress import Progress
from govharvest.workspace.copying.tables import Copied, check_is_free, fill
from govharvest.workspace.database import Database
from govharvest.workspace.folder import DATABASE_NAME, PRIVATE_NAME
from govharvest.workspace.harvests import committed_ends
from govharvest.workspace.settings import FILE_NAME, Storage
from govharvest.workspace.settings_edits import change_settings
from govharvest.workspace.settings_file import read_settings
from govharvest.workspace.storage import archives_of

_RECEIPT_NAME = "tables.json"


@dataclass(frozen=True, slots=True)
class Places:
    """By default, all is kept in the workspace's folder."""

    database: str = ""
    storage: str = ""


@dataclass
class Restored:
    manifest: Manifest
    copied: Copied = field(default_factory=Copied)
    lacking: list[str] = field(default_factory=list)  # WARC files
    was_begun: bool = False  # an earlier try had built all, with the places that it was given


def restore(backup: Path, root: Path, places: Places, progress: Progress) -> Restored:
    manifest = read_manifest(backup)
    if root.resolve().is_relative_to(backup.resolve()):
        raise WrongCall(f"{root} is within the backup; name a folder elsewhere.")
    places = Places(places.database, _lasting_store(places.storage, backup, root))
    with yard_in(root) as yard:
        restored = Restored(manifest, was_begun=True) if yard.whole.exists() else _build(backup, yard, places, progress)
        yard.bring_out()
    return restored


def _build(backup: Path, yard: Yard, places: Places, progress: Progress) -> Restored:
    """The database is committed last, since all else can be taken back."""
    restored = Restored(manifest := checked(backup, progress))
    _lay_out(backup, manifest, yard.building, progress)
    archives = _redirect(yard.building, places)
    warc_returns.check_store(archives, manifest, yard.folder)
    with ExitStack() as stack:
        tables = stack.enter_context(closing(Database(yard.building / DATABASE_NAME)))
        if not tables.is_current():
            tables.migrate()
        source = stack.enter_context(tables.reading())
        if target := stack.enter_context(opened_target(places.database)) if places.database else None:
            with target.reading() as connection:
                check_is_free(connection, yard.folder / _RECEIPT_NAME)
        stack.enter_context(warc_returns.putting_back(backup, manifest, archives, yard.folder, progress))
        restored.lacking = warc_returns.lacking(archives, committed_ends(source))
        if target:
            with progress.stage("Copying rows") as update, target.writing() as connection:
                restored.copied = fill(source, connection, yard.folder / _RECEIPT_NAME, update)
    if target:
        (yard.building / DATABASE_NAME).unlink()
    yard.finish()
    return restored


def _lay_out(backup: Path, manifest: Manifest, root: Path, progress: Progress) -> None:
    root.mkdir()
    if any(name.startswith(f"{PRIVATE_NAME}/") for name in manifest.files):
        (root / PRIVATE_NAME).mkdir(mode=0o700)
    with counting(progress, "Copying files", sum(each.size for each in manifest.files.values())) as count:
        for name, entry in manifest.files.items():
            with (backup / manifest.snapshot / name).open("rb") as file:
                if copy_file(file, root / name, entry.mode, count) != entry:
                    raise damage_in(backup, [f"{manifest.snapshot}/{name}"])
    for name, new_names in manifest.renamed.items():
        rename_within(root, name, new_names)


def _redirect(root: Path, places: Places) -> Archives:
    """Away from what the saved settings name, which may still be in use."""
    changes = {
        ("database", "url"): without_password(places.database) or None,
        ("storage", "url"): places.storage or None,
    }
    if "://" not in places.storage:
        changes["storage", "options"] = None
    if not places.storage:  # a cluster's workers could not read the workspace's own folder
        changes["cluster", "scheduler"] = None
    outbox = root / Path(read_settings(root / FILE_NAME).schedule.folder).expanduser()
    if not outbox.resolve().is_relative_to(root.resolve()):  # a loader takes records from there
        changes["schedule", "folder"] = None
    change_settings(root / FILE_NAME, changes)
    archives = archives_of(root, read_settings(root / FILE_NAME).storage)
    if not places.storage and isinstance(archives, Path):
        archives.mkdir(exist_ok=True)
    return archives


def _lasting_store(given: str, backup: Path, root: Path) -> str:
    """A folder on the command line is relative to the present one, and in the settings to the workspace."""
    if not given or not isinstance(folder := archives_of(Path.cwd(), Storage(given)), Path):
        return given
    if any(folder.resolve().is_relative_to(each.resolve()) for each in (backup, root)):
        raise WrongCall(f"{folder} is within the backup or the new workspace; name another, or leave out --storage.")
    return str(folder.resolve())
