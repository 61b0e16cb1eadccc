"""`catalog load`, `catalog show` and `catalog reference`."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, WorkspaceOption
from govharvest.cli.printing import counted, print_json, say

app = typer.Typer(
    help="Load MARC records to match against, and look at them.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def load(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="MARC, MARCXML, .mrk or JSON records, or GPO's list of deletions."),
    ],
    workspace: WorkspaceOption,
    as_json: JsonOption = False,
) -> None:
    """Add records to the workspace's catalog. A record replaces one with the same 001."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.loading import load_catalog
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace, create=True) as opened:
        report = load_catalog(opened, files, Bars())
    if as_json:
        counts = {"loaded": report.loaded, "unreadable": report.unreadable, "deleted": report.deleted}
        print_json({**counts, "total": report.total, "damage": report.problems})
    else:
        say(f"{counted(report.loaded, 'record')} loaded, {report.unreadable:,} unreadable, {report.deleted:,} deleted.")
        say(f"The catalog holds {counted(report.total, 'record')}.")


@app.command()
def show(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Control numbers (001).")],
    workspace: WorkspaceOption,
    as_json: JsonOption = False,
) -> None:
    """Print records from the workspace's catalog."""
    from govharvest.pipeline.verdicts import open_catalog
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, open_catalog(opened) as catalog:
        missing = "the catalog has no such record" if catalog else "no catalog is loaded"
        for given in ids:
            record = catalog.show(given) if catalog else None
            if as_json:
                print_json(
                    {"id": given} | ({"title": record.title, "mrk": record.text} if record else {"error": missing})
                )
            else:
                for line in [*record.text.splitlines(), ""] if record else [f"{given}: {missing}"]:
                    say(line)


@app.command()
def reference(
    workspace: WorkspaceOption,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, and not to the workspace's metadata/reference.npz.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Learn from the workspace's catalog what titles, names and numbers look like."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.reference import rebuild_reference
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        rebuilt = rebuild_reference(opened, output, Bars())
    if as_json:
        print_json({"file": str(rebuilt.path), "records": rebuilt.records, "examples": rebuilt.examples})
    else:
        say(f"Learned from {counted(rebuilt.records, 'record')}, and wrote {rebuilt.path}.")
