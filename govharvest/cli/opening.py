"""Opening a workspace, and starting its workers, for the `rules` commands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from govharvest.pipeline.scoping.examiner import Examiner
    from govharvest.workspace.folder import Workspace


@contextmanager
def opened_with(root: Path, workers: int | None, *, create: bool = False) -> Iterator["Workspace"]:
    from govharvest.workspace.folder import open_workspace

    with open_workspace(root, create=create) as opened:
        opened.settings = opened.settings.overridden(workers=workers)
        yield opened


@contextmanager
def examiner_of(workspace: "Workspace", more_rules: Sequence[Path] | None = None) -> Iterator["Examiner"]:
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.run import equip
    from govharvest.pipeline.scoping.examiner import examining

    with examining(workspace, equip(workspace, [*workspace.rule_files, *(more_rules or ())]), Bars()) as examiner:
        yield examiner
