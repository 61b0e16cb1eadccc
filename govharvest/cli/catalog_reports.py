"""`catalog coverage` and `catalog agreement`."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.delivering import check_extension
from govharvest.cli.options import AgainstOption, JsonOption, OnlyAgencyOption, WorkspaceOption, check_writable
from govharvest.cli.printing import note, print_json, warn
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.pipeline.surveying.owners import Owner
    from govharvest.reports.values import Json
    from govharvest.workspace.folder import Workspace

_USUAL_LIMIT = 200


class Listed(StrEnum):
    found = "found"
    missing = "missing"
    dead = "dead"
    moved = "moved"
    duplicates = "duplicates"


def add_commands(app: typer.Typer) -> None:
    app.command()(coverage)
    app.command()(agreement)


def coverage(
    workspace: WorkspaceOption,
    agency: OnlyAgencyOption = None,
    against: AgainstOption = None,
    listed: Annotated[
        list[Listed] | None,
        typer.Option("--list", case_sensitive=False, help="These records, in place of the figures. May be repeated."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write the lists here; by default all.")
    ] = None,
    check_links: Annotated[
        bool, typer.Option("--check-links", help="First try the catalog's untried addresses on the agency's own hosts.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Check at most N addresses of an agency ({_USUAL_LIMIT}).")
    ] = None,
    delay: Annotated[
        float | None, typer.Option(min=0, max=3600, metavar="SECONDS", help="Pause between the check's requests (1).")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare site and catalog both ways: what each lacks, dead and moved links, and duplicate records."""
    from govharvest.cli import coverage_words
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.surveying.coverage import survey
    from govharvest.pipeline.surveying.matches import catalog_names, one_catalog
    from govharvest.pipeline.surveying.owners import owners
    from govharvest.reports import cautions
    from govharvest.reports import coverage as values
    from govharvest.workspace.folder import open_workspace

    if not check_links and (limit or delay is not None):
        raise WrongCall("--limit and --delay belong to --check-links; add that, or leave them out.")
    lists = [each.value for each in dict.fromkeys(listed or (Listed if output else ()))]

    def surveyed(opened: "Workspace", chosen: Sequence["Owner"], names: Sequence[str]) -> Iterator["Json"]:
        for name in names:
            with one_catalog(opened, name) as one:
                warn(*cautions.stale_catalogs(opened, [one.catalog]))
                for owner in chosen:
                    found = survey(opened, owner, one, Bars())
                    if (output or not listed) and as_json:
                        print_json(values.figures(found))
                    elif output or not listed:
                        coverage_words.show_figures(values.figures(found), workspace)
                    yield from (item for each in lists for item in values.items(found, each))

    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        check_extension(output, "csv")
        opened.settings = opened.settings.overridden(delay=delay)
        names, chosen = catalog_names(opened, against or ()), owners(opened, agency)
        if check_links:
            chosen = [_checked(opened, owner, names, limit or _USUAL_LIMIT) for owner in chosen]
        if output:
            _write(surveyed(opened, chosen, names), output)
        elif as_json:
            for item in surveyed(opened, chosen, names):
                print_json(item)
        elif not coverage_words.show_items(surveyed(opened, chosen, names)) and listed:
            note("There is nothing to list.")


def agreement(
    workspace: WorkspaceOption,
    agency: OnlyAgencyOption = None,
    against: AgainstOption = None,
    misses: Annotated[
        bool, typer.Option("--misses", help="List each field that is wrong or missing, in place of the figures.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure how often extraction agreed with the records that publications were surely matched with."""
    from govharvest.cli import agreement_words
    from govharvest.pipeline.surveying.agreement import disagreements, measure
    from govharvest.pipeline.surveying.matches import catalog_names, one_catalog
    from govharvest.pipeline.surveying.owners import owners
    from govharvest.reports import agreement as values
    from govharvest.workspace.folder import open_workspace

    show_miss = print_json if as_json else agreement_words.show_miss
    show_figures = print_json if as_json else agreement_words.show_figures
    with open_workspace(workspace) as opened:
        names = catalog_names(opened, against or ())
        if not (chosen := [each for each in owners(opened, agency) if each.sources]):
            whose = f' for "{agency}"' if agency else ""
            raise WrongCall(f"Nothing has been harvested into {workspace}{whose}, so nothing is matched; use `run`.")
        for name in names:
            with one_catalog(opened, name) as one, opened.database.reading() as connection:
                for owner in chosen:
                    place: Json = {"agency": owner.name, "catalog": name}
                    matched = one.publications(connection, owner.stored)
                    if misses:
                        for each in disagreements(matched, one.catalog):
                            show_miss(place | values.miss(each))
                    else:
                        show_figures(place | values.figures(measure(matched, one.catalog)))


def _checked(workspace: "Workspace", owner: "Owner", catalogs: Sequence[str], limit: int) -> "Owner":
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.surveying.checking import check_links

    if not (owner.bounds.seeds or owner.bounds.hosts):
        warn(
            f"No link of {owner.name} was checked, as it has no seeds or hosts; add them in {workspace.settings_path}."
        )
        return owner
    done = check_links(workspace, owner, catalogs, limit, Bars())
    more = f"; the same command goes on with the other {done.left:,}" if done.left else ""
    note(f"Checked {counted(done.tried, 'address', 'addresses')} of {owner.name}{more}.")
    return done.owner


def _write(items: Iterator["Json"], output: Path) -> None:
    from govharvest.reports.coverage import COLUMNS
    from govharvest.reports.sheets import write_sheet
    from govharvest.workspace.saving import replacing

    with replacing(output) as out:
        write_sheet(COLUMNS, items, out)
    note(f"Wrote the lists to {output}.")
