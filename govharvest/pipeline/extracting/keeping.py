"""The store of a batch in a database, and the lock that lets one batch at a time work on it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from engine.extractors.outcomes import Outcome, is_whole
from govharvest.errors import WorkspaceBusy
from govharvest.pipeline.extracting.stores import Damaged, Keys
from govharvest.pipeline.inputs import Input
from govharvest.workspace import extractable, extractions
from govharvest.workspace.database import Database
from govharvest.workspace.extractions import Made
from govharvest.workspace.folder import Workspace

CACHE_NAME = ".cache"
_SECONDS_TO_WAIT = 1  # whoever asks for a stop holds the lock for a moment


@dataclass(frozen=True)
class DatabaseStore:
    database: Database
    root: Path

    def known(self, sha256: str, keys: Keys) -> dict[str, Outcome]:
        with self.database.reading() as connection:
            made = extractions.made_of(connection, sha256)
        return {name: each.outcome for name, each in made.items() if each.key and each.key == keys.get(name)}

    def filled(self, sha256: str, known: Mapping[str, Outcome], *, with_files: bool) -> dict[str, Outcome]:
        with self.database.reading() as connection:
            results = extractions.results_of(connection, sha256, list(known))
            files = {name: extractions.files_of(connection, sha256, name) for name in known if with_files}
        if damaged := [name for name, packed in results.items() if packed is not None and not is_whole(packed)]:
            with self.database.writing() as connection:
                extractions.spoil(connection, sha256, damaged)
            raise Damaged
        return {
            name: replace(each, packed=results.get(name), files=files.get(name, {})) for name, each in known.items()
        }

    def keep(self, sha256: str, keys: Keys, versions: Mapping[str, str], new: Mapping[str, Outcome]) -> None:
        with self.database.writing() as connection:
            extractions.store(connection, sha256, {name: Made(versions[name], keys[name], new[name]) for name in new})

    def note_skips(self, sha256: str, skips: Mapping[str, Outcome]) -> None:
        with self.database.reading() as connection:
            earlier = {name: each.outcome for name, each in extractions.made_of(connection, sha256).items()}
        kept = {
            name
            for name, each in earlier.items()
            if each.status != "skipped" or each.reason == skips.get(name, each).reason
        }
        if new := {name: Made("", None, each) for name, each in skips.items() if name not in kept}:
            with self.database.writing() as connection:
                extractions.store(connection, sha256, new)

    def remember(self, given: Input, sha256: str) -> None:
        if given.path:
            with self.database.writing() as connection:
                name = extractable.loose_name(self.root, given.path)
                extractable.remember_loose(connection, name, sha256, given.url, given.agency)

    def finish(self, hashes: Collection[str]) -> None:
        with self.database.writing() as connection:
            extractions.release(connection, hashes)

    def is_asked_to_stop(self) -> bool:
        return _stop_file(self.root).exists()


@contextmanager
def store_in(workspace: Workspace) -> Iterator[DatabaseStore]:
    with _alone(workspace.root, workspace.root):
        yield DatabaseStore(workspace.database, workspace.root)


@contextmanager
def store_beside(output: Path) -> Iterator[DatabaseStore]:
    with _alone(root := output / CACHE_NAME, output), closing(Database(root / "results.sqlite")) as database:
        if not database.is_current():
            database.migrate()
        yield DatabaseStore(database, root)


def is_extracting(root: Path) -> bool:
    if not _stop_file(root).parent.is_dir():
        return False
    try:
        with _lock(root).acquire(blocking=False):
            return False
    except Timeout:
        return True


def ask_to_stop(root: Path) -> bool:
    """False if no batch is working there."""
    if is_working := is_extracting(root):
        _stop_file(root).touch()
    return is_working


@contextmanager
def _alone(root: Path, named: Path) -> Iterator[None]:
    _stop_file(root).parent.mkdir(parents=True, exist_ok=True)
    try:
        held = _lock(root).acquire(_SECONDS_TO_WAIT)
    except Timeout:
        raise WorkspaceBusy(f"Entities are being extracted into {named} already; try again when that ends.") from None
    with held:
        _stop_file(root).unlink(missing_ok=True)
        yield


def _lock(root: Path) -> FileLock:
    return FileLock(root / "locks" / "entities.lock")


def _stop_file(root: Path) -> Path:
    return root / "locks" / "entities.stop"
