"""`verify`."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption
from govharvest.cli.printing import print_json, say
from govharvest.errors import DamageFound, WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.fixity.findings import Finding, Tally

_MOST_SHOWN = 10


def verify(
    bags: Annotated[list[Path] | None, typer.Argument(metavar="[BAG]...", help="Folders or ZIP files.")] = None,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="The workspace to check.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the fixity of a whole workspace, or of bags. Nothing is changed."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.fixity.checking import check_bag, check_workspace
    from govharvest.reports.fixity.findings import Tally

    _check_call(bags or (), workspace)
    tally = Tally()
    of_workspace = check_workspace(workspace, tally, Bars()) if workspace else ()
    for finding in chain(of_workspace, *(check_bag(each, tally) for each in bags or ())):
        tally.count(finding)
        print_json(finding.line()) if as_json else _tell(finding)
    print_json(tally.line()) if as_json else _sum_up(tally, workspace)
    if tally.faults:
        raise DamageFound(f"Found {counted(tally.faults, 'fault')}; restore what is damaged from a backup.")


def _check_call(bags: Sequence[Path], workspace: Path | None) -> None:
    from govharvest.workspace.folder import DATABASE_NAME
    from govharvest.workspace.settings import FILE_NAME

    if not (bags or workspace):
        raise WrongCall("Name a workspace with --workspace, or the bags to check.")
    for each in bags:
        if not (each.is_dir() or each.is_file()):
            raise WrongCall(f"There is no bag at {each}.")
        if (each / DATABASE_NAME).exists() or (each / FILE_NAME).exists():
            raise WrongCall(f"{each} is a workspace; put --workspace before it.")
        if not (each / "data").exists() and (inner := next(each.glob("*/bagit.txt"), None)):
            raise WrongCall(f"{each} is no bag, but holds some; name those, such as {inner.parent}.")


def _tell(finding: "Finding") -> None:
    stretch = f", bytes {finding.start:,} to {finding.end:,}" if finding.end and finding.is_damage else ""
    name = f'the {finding.part} "{finding.where}"' if finding.part in ("batch", "catalog") else finding.where
    say(f"{'Fault in' if finding.is_damage else 'Note on'} {name}{stretch}: {finding.problem}.")
    for noun, touched in (("publication", sorted(finding.publications)), ("address", sorted(finding.addresses))):
        for each in touched[:_MOST_SHOWN]:
            say(f"  {noun} {each}")
        if len(touched) > _MOST_SHOWN:
            say(f"  and {len(touched) - _MOST_SHOWN:,} more, which --json lists")


def _sum_up(tally: "Tally", workspace: Path | None) -> None:
    records = f"{counted(tally.records, 'sound record')}, {counted(tally.payloads, 'sound body', 'sound bodies')}"
    checked = [
        workspace and f"the database, {counted(tally.warc_files, 'WARC file')} ({records})",
        tally.labelled and counted(tally.labelled, "labelled copy", "labelled copies"),
        tally.batches and counted(tally.batches, "batch", "batches"),
        tally.catalogs and counted(tally.catalogs, "catalog"),
        tally.bags and counted(tally.bags, "bag"),
    ]
    verdict = "" if tally.faults else " No damage was found."
    say(f"Checked {', '.join(str(each) for each in checked if each)}: {tally.bytes / 1e6:,.1f} MB.{verdict}")
