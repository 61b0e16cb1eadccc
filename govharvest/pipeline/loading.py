"""Loading MARC files into a workspace's catalog."""

from collections.abc import Sequence
from pathlib import Path

from catalog_match.loading import LoadReport, load
from govharvest.pipeline.progress import Progress
from govharvest.workspace.folder import Workspace


def load_catalog(workspace: Workspace, files: Sequence[Path], progress: Progress) -> LoadReport:
    with progress.stage("Loading the catalog") as update:
        report = load(workspace.catalog_path, files, lambda done: update(done, None))
        update(report.loaded, report.loaded)
    for problem in report.problems:
        progress.note(problem)
    return report
