"""Bringing folders and web archives into the workspace."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from crawler.archiving.store import Archives
from crawler.importing.archives import import_archive
from crawler.importing.folder import import_folder
from crawler.model import Ending, Ledger
from crawler.urls import canonical
from govharvest.pipeline.harvesting.collecting import Harvested, Harvester, Meanwhile
from govharvest.pipeline.harvesting.mending import mend_archives
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.sources import Sources
from govharvest.workspace import files, harvests
from govharvest.workspace.folder import Workspace

_Import = Callable[[Archives, str, Ledger], None]


def import_sources(
    workspace: Workspace,
    agency_id: int,
    sources: Sources,
    progress: Progress,
    *,
    adding: bool = False,
    meanwhile: Meanwhile | None = None,
) -> list[Harvested]:
    """`adding` is for single files that a person enters."""
    mend_archives(workspace, agency_id)
    most_bytes, skip = workspace.settings.crawl.max_file_mb * 1_000_000, (workspace.root.resolve(),)
    imports: dict[Path, _Import] = {
        **{path: partial(import_archive, path, max_file_bytes=most_bytes) for path in sources.archives},
        **{path: partial(import_folder, path, max_file_bytes=most_bytes, skip=skip) for path in sources.folders},
    }
    return [_import(workspace, agency_id, path, job, progress, adding, meanwhile) for path, job in imports.items()]


def _import(
    workspace: Workspace,
    agency_id: int,
    path: Path,
    job: _Import,
    progress: Progress,
    adding: bool,
    meanwhile: Meanwhile | None,
) -> Harvested:
    with workspace.database.writing() as connection:
        harvest = harvests.begin(connection, agency_id, [path.as_uri()], added=adding)
    with progress.stage(f"Importing {path.name}") as update:
        fault = Harvester(workspace, harvest, partial(_silently, job)).run(progress.note, update, meanwhile).fault
    with workspace.database.writing() as connection:
        captured, _ = harvests.tally(connection, harvest)
        passed_over = files.count_passed_over(connection, harvest)
        if not captured:
            fault = fault or f"{path} holds no files."
        if not fault:
            files.forget_missing(connection, harvest, canonical(path.as_uri()))
        harvests.note_ending(connection, harvest, harvests.FAILED if fault else Ending.COMPLETE)
    if passed_over:
        progress.note(
            f"{passed_over:,} of the files in {path.name} are older than the workspace's copies, "
            "and are not assessed; to assess them, import it into a workspace of its own."
        )
    return Harvested(harvest, captured, 0, {str(path): fault} if fault else {}, fruitless=not captured)


def _silently(job: _Import, archives: Archives, prefix: str, ledger: Ledger, _note: Callable[[str], None]) -> None:
    job(archives, prefix, ledger)
