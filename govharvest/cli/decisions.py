"""`decisions`: the record of what people have decided on publications."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.delivering import check_extension, deliver
from govharvest.cli.options import (
    ByOption,
    JsonOption,
    OnlyAgencyOption,
    OutputOption,
    WorkspaceOption,
    check_writable,
    who,
)
from govharvest.cli.printing import command, note, print_json, say, warn
from govharvest.cli.queueing import OneVerdictOption, SearchOption, ViewOption
from govharvest.cli.reviewing import tell_of
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.pipeline.reviewing.sheets.importing import Findings

app = typer.Typer(
    help="List and undo decisions on publications, or make them in a spreadsheet.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command("list")
def list_decisions(workspace: WorkspaceOption, agency: OnlyAgencyOption = None, as_json: JsonOption = False) -> None:
    """List every decision, the earliest first, with who made it and when."""
    from govharvest.cli.explaining import decision_in_words
    from govharvest.reports.review_values import logged
    from govharvest.workspace import reviews
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        line = None
        for line in map(logged, reviews.of_agencies(connection, [each.id for each in opened.agencies(agency)])):
            if as_json:
                print_json(line)
            else:
                say(f"{line['act'] or '':>6}  {line['id']}  {line['title'] or line['files'][0]['url']}")
                say(f"{'':8}{decision_in_words(line)}")
    if line is None:
        note("No one has decided on a publication here.")


@app.command()
def undo(
    workspace: WorkspaceOption,
    number: Annotated[
        int | None, typer.Argument(min=1, max=10**15, metavar="[NUMBER]", help="By default, your latest that stands.")
    ] = None,
    by: ByOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take back all that one action decided or corrected."""
    from govharvest.pipeline.reviewing import undoing
    from govharvest.pipeline.reviewing.choices import Decider
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        decider = Decider(who(by, workspace), "undo")
        tell_of(opened, undoing.undo(opened, number, decider), as_json)


@app.command()
def sheet(
    workspace: WorkspaceOption,
    output: OutputOption = None,
    view: ViewOption = "open",
    agency: OnlyAgencyOption = None,
    verdict: OneVerdictOption = None,
    search: SearchOption = "",
) -> None:
    """Write the queue as CSV, to decide on it and correct it in a spreadsheet."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.decision_sheet import ids_in, sheet_of
    from govharvest.reports.queue.filling import catch_up
    from govharvest.reports.queue.searching import Query
    from govharvest.workspace.folder import open_workspace

    query = Query(view.lower(), {"agency": agency, "verdict": verdict and verdict.value}, search)
    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        check_extension(output, "csv")
        catch_up(opened, Bars())
        ids = ids_in(opened, query)
        place = deliver([lambda out: out.writelines(sheet_of(opened, ids))], output, None, opened)
    note(f"Wrote {counted(len(ids), 'publication')} to {place}; `decisions import` takes the sheet back.")


@app.command("import")
def import_sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A sheet from `decisions sheet`, saved as CSV.")],
    workspace: WorkspaceOption,
    by: ByOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only tell what would be recorded.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Record what was changed in a sheet: all of it, as one action, or nothing."""
    from engine.typed_files import read_within
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.reviewing.sheets import importing
    from govharvest.pipeline.reviewing.sheets.reading import MOST_BYTES, ReturnedSheet
    from govharvest.pipeline.run import apply_decision
    from govharvest.reports.review_words import cautions_on
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        name = who(by, workspace)
        found = importing.examine(opened, ReturnedSheet(read_within(file, MOST_BYTES), str(file)), name)
        _refuse_faults(found, as_json)
        act = importing.record(opened, found, name) if found.changes and not dry_run else None
        _tell_of_changes(found, as_json, recorded=act is not None)
        if act:
            undoing = command("decisions", "undo", str(act.number), "--workspace", workspace)
            warn(*cautions_on(act), f"To take it all back: {undoing}")
            apply_decision(opened, list(act.to_reassess), Bars())


def _refuse_faults(found: "Findings", as_json: bool) -> None:
    from govharvest.reports.decision_sheet import faulty

    for line in map(faulty, found.faults):
        print_json(line) if as_json else warn(f"Line {line['line']} ({line['id'] or 'no id'}): {line['error']}")
    if refusal := found.refusal():
        raise refusal


def _tell_of_changes(found: "Findings", as_json: bool, *, recorded: bool) -> None:
    from govharvest.reports.decision_sheet import changed, remarks_on

    for change in found.changes.values():
        if as_json:
            print_json(changed(change, recorded=recorded))
        else:
            say(f"{change.id}  {change.title or '(no title)'}")
            for column, text in change.cells.items():
                say(f"  {column}: {text or '(emptied)'}")
    deed = "Recorded" if recorded else "Nothing was recorded; there are"
    warn(*remarks_on(found), f"{deed} changes to {len(found.changes):,} of {counted(found.rows, 'row')}.")
