"""All that a workspace keeps outside its WARC files: the database, labelled copies, batches and catalogs."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from catalog_match import store
from catalog_match.errors import CatalogError
from govharvest.pipeline.digests import file_digest
from govharvest.reports import cautions
from govharvest.reports.bags.reading import UNREADABLE
from govharvest.reports.fixity.findings import Finding, Tally
from govharvest.workspace import batches, fixity
from govharvest.workspace.folder import LABELLED_NAME, Workspace

_HASH = re.compile("[0-9a-f]{64}")


def check_database(workspace: Workspace, _tally: Tally) -> Iterator[Finding]:
    with workspace.database.reading() as connection:
        yield from (Finding("database", workspace.database_name, each) for each in fixity.inconsistencies(connection))


def check_labelled(workspace: Workspace, tally: Tally) -> Iterator[Finding]:
    with workspace.database.reading() as connection:
        needed = fixity.labelled_copies(connection)
    for name in sorted({*needed, *(path.name for path in workspace.labelled.glob("*"))}):
        where = f"{LABELLED_NAME}/{name}"
        if not _HASH.fullmatch(name):
            yield Finding("labelled", where, "it is not named by a hash, so it was not read", is_damage=False)
            continue
        tally.labelled += 1
        if problem := _fault_of_copy(workspace.labelled / name):
            yield Finding("labelled", where, problem, addresses=[needed[name]] if name in needed else [])


def _fault_of_copy(path: Path) -> str | None:
    try:
        is_sound = file_digest(path) == path.name
    except OSError as error:
        return "it is missing" if isinstance(error, FileNotFoundError) else f"it cannot be read ({error.strerror})"
    return None if is_sound else "it does not match the SHA-256 that is its name"


def check_batches(workspace: Workspace, tally: Tally) -> Iterator[Finding]:
    with workspace.database.reading() as connection:
        stored = fixity.stored_batches(connection)
    for batch_id, name, size in stored:
        tally.batches += 1
        with TemporaryFile() as copy:
            with workspace.database.reading() as connection:
                ids = fixity.batch_publications(connection, batch_id)
                batches.copy_package(connection, batch_id, copy)
            if not _is_sound_zip(copy):
                yield Finding("batch", name, "its stored output is damaged", publications=ids)
        if len(ids) != size:
            yield Finding("batch", name, f"it lists {len(ids):,} of its {size:,} publications", publications=ids)


def _is_sound_zip(file: IO[bytes]) -> bool:
    try:
        with ZipFile(file) as packed:
            return bool(packed.namelist()) and packed.testzip() is None
    except UNREADABLE:
        return False


def check_catalogs(workspace: Workspace, tally: Tally) -> Iterator[Finding]:
    """Their structure only. A catalog can always be loaded again."""
    for caution in cautions.missing_catalog(workspace):
        yield Finding("catalog", workspace.settings_path.name, caution.rstrip("."), is_damage=False)
    for name in workspace.catalog_names:
        path = workspace.catalog_path(name)
        tally.catalogs += path.exists()
        try:
            with store.plain_errors(path):
                if (database := store.snapshot(path)) is None:
                    continue
                with closing(database):
                    is_sound = database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            if not is_sound:
                yield Finding("catalog", name, f"SQLite finds {path} damaged; delete it and load its records again")
        except CatalogError as error:
            yield Finding("catalog", name, str(error).rstrip("."))
