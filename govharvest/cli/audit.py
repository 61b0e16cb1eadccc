"""`audit`: a random sample for people to review, and what it says of the whole harvest."""

import secrets
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import ByOption, JsonOption, OnlyAgencyOption, WorkspaceOption, check_writable, who
from govharvest.cli.printing import command, note, print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.values import Json
    from govharvest.workspace.audits import Audit
    from govharvest.workspace.folder import Workspace

app = typer.Typer(help="Measure the scope decisions on a random sample.", no_args_is_help=True, rich_markup_mode=None)
SheetOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The CSV to fill in; by default audit-N.csv.")
]
AuditOption = Annotated[
    int | None, typer.Option("--audit", min=1, metavar="N", help="By default the sheet's own, or else the latest.")
]
_MISTAKES_SHOWN = 20


@app.command()
def draw(
    workspace: WorkspaceOption,
    margin: Annotated[
        float, typer.Option(metavar="PERCENT", help="How far each of the two rates may be off, from 0.5 to 25.")
    ] = 5,
    size: Annotated[
        int | None, typer.Option(min=1, max=50_000, metavar="N", help="Draw N accepted and N rejected instead.")
    ] = None,
    confidence: Annotated[float, typer.Option(metavar="PERCENT", help="Of the intervals, from 50 to 99.9.")] = 95,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="The same seed draws the same sample.")
    ] = None,
    agency: OnlyAgencyOption = None,
    output: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw accepted and rejected documents at random, and write a sheet for their review."""
    from govharvest.pipeline.scoping import auditing
    from govharvest.reports import audits, cautions
    from govharvest.workspace.folder import open_workspace

    if not (0.5 <= margin <= 25 and 50 <= confidence <= 99.9):
        raise WrongCall(
            "--margin is a percentage from 0.5 to 25, and --confidence one from 50 to 99.9, such as 5 and 95."
        )
    design = auditing.Design(
        secrets.randbelow(1_000_000) if seed is None else seed, margin / 100, confidence / 100, size
    )
    with open_workspace(workspace) as opened:
        _check_sheet(output, opened)
        warn(*cautions.unfinished_crawls(opened, opened.agencies(agency)))
        audit = auditing.draw(opened, agency, design)
        line = audits.drawn(audit) | {"sheet": str(_write_sheet(opened, audit, output))}
    if as_json:
        print_json(line)
        return
    _show_sample(line)
    say(f"Fill in the column 'scope' of {line['sheet']} with in, part, out or special. Then:")
    say("  " + command("audit", "review", line["sheet"], "--workspace", workspace))


@app.command()
def sheet(workspace: WorkspaceOption, number: AuditOption = None, output: SheetOption = None) -> None:
    """Write an audit's sheet again, with the decisions that have been entered."""
    from govharvest.pipeline.scoping.auditing import find_audit
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        note(f"Wrote {_write_sheet(opened, find_audit(opened, number), output)}.")


@app.command()
def review(
    filled: Annotated[Path, typer.Argument(metavar="SHEET", help="The sheet, filled in wholly or in part.")],
    workspace: WorkspaceOption,
    number: AuditOption = None,
    by: ByOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enter a reviewed sheet's decisions, and report."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.scoping import auditing
    from govharvest.pipeline.scoping.label_lists import read_labels
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.labels import AUDITED

    given = read_labels(filled, AUDITED, who(by, workspace))
    with open_workspace(workspace) as opened:
        audit = auditing.audit_of_sheet(opened, given, number)
        recorded = auditing.review(opened, audit, given.rows, Bars())
    note(f"Recorded {counted(sum(each.is_new for each in recorded), 'new decision')}.")
    report(workspace, audit.id, as_json)


@app.command()
def report(workspace: WorkspaceOption, number: AuditOption = None, as_json: JsonOption = False) -> None:
    """Estimate the accuracy, and the number of missed publications, from what has been reviewed."""
    from govharvest.pipeline.scoping import auditing
    from govharvest.reports import audits
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        line = audits.found(auditing.estimate(opened, auditing.find_audit(opened, number)))
    if waiting := sum(line["drawn"].values()) - sum(line["reviewed"].values()):
        warn(f"Still to be reviewed: {waiting:,}. The figures hold only if none was skipped for being hard.")
    print_json(line) if as_json else _show_findings(line)


def _check_sheet(output: Path | None, workspace: "Workspace") -> None:
    check_writable(output, workspace)
    if output and output.is_file():
        raise WrongCall(f"{output} exists, and may hold someone's review; name another file with --output.")


def _write_sheet(workspace: "Workspace", audit: "Audit", output: Path | None) -> Path:
    from govharvest.pipeline.scoping.auditing import reviews_of
    from govharvest.reports.audits import write_audit_sheet
    from govharvest.workspace.saving import replacing

    names = (Path(f"audit-{audit.id}{f'-{again}' if again else ''}.csv") for again in count())
    output = output or next(name for name in names if not name.exists())
    _check_sheet(output, workspace)
    with replacing(output) as out:
        write_audit_sheet(audit, reviews_of(workspace, audit), out)
    return output


def _show_sample(line: "Json") -> None:
    population = line["population"]
    whose = line["agency"] or "all agencies"
    say(f"Audit {line['audit']} of {whose}, drawn on {line['drawn_at'][:10]} with seed {line['seed']}")
    for name, drawn in line["drawn"].items():
        reviewed = f", {line['reviewed'][name]:,} reviewed" if "reviewed" in line else ""
        say(f"  {name:9} {drawn:,} drawn of {population[name]:,}{reviewed}")
    if population["special"] or population["decided"]:
        say(f"  Not sampled: {population['special']:,} special, and {population['decided']:,} already decided on")


def _show_findings(line: "Json") -> None:
    from govharvest.cli.rule_reports import percentage

    _show_sample(line)
    say()
    say(f"With {line['confidence'] * 100:g}% intervals")
    rates = {"accepted_right": "Accepted that are right", "rejected_right": "Rejected that are right"}
    for key, name in (rates | {"accuracy": "All that are right", "recall": "In-scope files found"}).items():
        say(f"  {name:26}{percentage(line[key])}")
    for key, name in (("missed_publications", "Missed publications"), ("missed_parts", "Missed parts")):
        each = line[key]
        say(
            f"  {name:26}" + (f"about {each['value']:,} ({each['low']:,} to {each['high']:,})" if each else "not known")
        )
    if mistakes := line["mistakes"]:
        say()
        say("Mistakes")
        for each in mistakes[:_MISTAKES_SHOWN]:
            say(f"  {each['was']}, and is {each['scope']}: {each['url']}")
        if len(mistakes) > _MISTAKES_SHOWN:
            say(f"  and {len(mistakes) - _MISTAKES_SHOWN:,} more, which --json lists")
