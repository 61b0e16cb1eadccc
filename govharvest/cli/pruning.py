"""`prune`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import DamageFound, WorkspaceBusy, WrongCall
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_MOST_DAYS = 36_500


def register(app: typer.Typer) -> None:
    app.command()(prune)


def prune(
    workspace: WorkspaceOption,
    keep: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Keep this many of each agency's latest crawls whole; two always stay."),
    ] = None,
    older_than: Annotated[
        int | None,
        typer.Option(min=0, max=_MOST_DAYS, metavar="DAYS", help="Prune only crawls that finished so long ago."),
    ] = None,
    agency: OnlyAgencyOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do it. Without this, nothing is changed.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Free space by removing the captures of old crawls that no publication, decision or later crawl needs."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.pruning import prune_lines
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.pruning.ages import Policy

    if keep is None and older_than is None:
        raise WrongCall("Say which crawls are old, with --keep N, --older-than DAYS or both.")
    policy = Policy(keep or 1, None if older_than is None else datetime.now(UTC) - timedelta(days=older_than))
    damaged = 0
    with open_workspace(workspace) as opened:
        for line in prune_lines(opened, agency, policy, Bars(), acts=yes):
            if agency and line.get("busy"):
                raise WorkspaceBusy(f"A run is working on {line['agency']} in {workspace}; try again when it ends.")
            print_json(line) if as_json else _tell(line) if line["type"] == "agency" else _sum_up(line)
            damaged += len(line.get("problems", ()))
    if damaged:
        raise DamageFound(f"Left {counted(damaged, 'damaged WARC file')} unpruned; `verify` tells more.")


def _tell(line: Json) -> None:
    if line["busy"]:
        say(f"{line['agency']}: left as it is, since a run is working on it.")
    elif line["crawls"] or line["captures"] or line["warc_files"]:
        crawls = f"{counted(len(line['crawls']), 'old crawl')}, " if line["crawls"] else ""
        going = f"{counted(line['captures'], 'capture')} and {counted(line['bodies'], 'body', 'bodies')}"
        say(f"{line['agency']}: {crawls}{going}; {_size(line['bytes'])} of {counted(line['warc_files'], 'WARC file')}.")
    warn(*line["problems"])


def _sum_up(line: Json) -> None:
    has_work = line["crawls"] or line["captures"] or line["warc_files"]
    if line["done"] and (has_work or line["removed_bytes"]):
        say(f"Pruned {counted(line['captures'], 'capture')}, and removed files of {_size(line['removed_bytes'])}.")
    elif has_work:
        say(f"This would free about {_size(line['bytes'])}. Nothing was changed; add --yes to prune.")
    else:
        say("There is nothing to prune.")
    if line["waiting_files"]:
        waiting = f"{counted(line['waiting_files'], 'replaced file')} ({_size(line['waiting_bytes'])})"
        say(f"Still to be removed, by a prune that comes an hour later or while no run is going: {waiting}.")


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
