"""`catalog`, and those of its commands that only look: `show`, `search`, `info` and `reference`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli import catalog_loading, catalog_reports
from govharvest.cli.options import AgainstOption, JsonOption, WorkspaceOption
from govharvest.cli.printing import command, print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.values import Json

app = typer.Typer(
    help="Load MARC records to match against, and look at them.", no_args_is_help=True, rich_markup_mode=None
)
catalog_loading.add_commands(app)
catalog_reports.add_commands(app)


@app.command()
def show(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Control numbers (001).")],
    workspace: WorkspaceOption,
    against: AgainstOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print records, each from the first of the workspace's catalogs that has it."""
    from govharvest.pipeline.catalogs import open_catalogs
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, open_catalogs(opened, against or ()) as catalogs:
        missing = "the catalog has no such record" if catalogs else "no catalog is loaded"
        for given in ids:
            name, record = next(((each.name, found) for each in catalogs if (found := each.show(given))), (None, None))
            if as_json:
                shown = {"title": record.title, "mrk": record.text, "catalog": name} if record else {"error": missing}
                print_json({"id": given} | shown)
            else:
                for line in [*record.text.splitlines(), ""] if record else [f"{given}: {missing}"]:
                    say(line)


@app.command()
def search(
    workspace: WorkspaceOption,
    text: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TEXT]...", help="Words of a title; or a URL, DOI, ISBN, ISSN, or a report, SuDoc or OCLC number."
        ),
    ] = None,
    year: Annotated[
        int | None, typer.Option(min=1700, max=2199, metavar="YEAR", help="Only records of this year.")
    ] = None,
    issuer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only records of this body, named in full.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="At most N from each catalog.")] = 20,
    against: AgainstOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find records by title, address or number."""
    from catalog_match import searching
    from govharvest.pipeline.catalogs import open_catalogs
    from govharvest.reports.holdings import listed
    from govharvest.workspace.folder import open_workspace

    wanted = searching.Search(" ".join(text or ()).strip(), year, issuer)
    if not (wanted.text or year or issuer):
        raise WrongCall("Say what to search for: words of a title, an address or a number, --year or --issuer.")
    with open_workspace(workspace) as opened, open_catalogs(opened, against or ()) as catalogs:
        lines = [listed(entry, each) for each in catalogs for entry in searching.search(each, wanted, limit)]
    for line in lines:
        if as_json:
            print_json(line)
        else:
            say(f"{line['id']:12} {line['title']}")
            facts = (
                line["kind"],
                line["year"],
                line["issuer"],
                *line["report_numbers"],
                len(catalogs) > 1 and line["catalog"],
            )
            say(f"{'':12} {'; '.join(map(str, filter(None, facts)))}")
    if not lines:
        warn("No record was found." if catalogs else _none_loaded(workspace))


@app.command()
def info(workspace: WorkspaceOption, against: AgainstOption = None, as_json: JsonOption = False) -> None:
    """Tell what each catalog holds, how new it is, and what was loaded into it."""
    from govharvest.pipeline.catalogs import open_catalogs
    from govharvest.reports import cautions
    from govharvest.reports.holdings import described
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, open_catalogs(opened, against or ()) as catalogs:
        for line in map(described, catalogs):
            print_json(line) if as_json else _show_catalog(line)
        warn(
            *cautions.missing_catalog(opened),
            *(cautions.stale_catalogs(opened, catalogs) if catalogs else [_none_loaded(workspace)]),
        )


def _show_catalog(line: "Json") -> None:
    say(f"{line['catalog']}: {counted(line['records'], 'record')}, {line['bytes'] / 1e6:,.1f} MB in {line['path']}")
    for kind, count in line["kinds"].items():
        say(f"  {count:9,}  {kind}")
    say(f"  The newest record is of {line['newest']}." if line["newest"] else "  No record has a date of change (005).")
    for each in line["loads"]:
        files = ", ".join(each["files"][:3]) + ", ..." * (len(each["files"]) > 3)
        counts = ", ".join(f"{each[name]:,} {name}" for name in ("loaded", "unreadable", "deleted"))
        say(f"  {each['at'][:10]}  {counts}{files and ': '}{files}")


def _none_loaded(workspace: Path) -> str:
    return f"No catalog is loaded; to load one: {command('catalog', 'load', 'FILE', '--workspace', workspace)}"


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
