"""`groups`: seeing how files were put together into publications, and correcting that."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli import grouping_rules
from govharvest.cli.deciding import NoteOption
from govharvest.cli.options import ByOption, JsonOption, OnlyAgencyOption, WorkspaceOption, check_writable, who
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import WrongCall

if TYPE_CHECKING:
    from govharvest.workspace.agencies import StoredAgency
    from govharvest.workspace.folder import Workspace
    from govharvest.workspace.regroupings import Regrouping

app = typer.Typer(
    help="Show, merge and split publications of several files; list versions.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Given = Annotated[
    list[str], typer.Argument(metavar="ID|URL...", help="Ids of publications, addresses, or paths of imported files.")
]


class Trait(StrEnum):
    several_files = "several-files"
    incomplete = "incomplete"
    related = "related"
    changed = "changed"
    suspicious = "suspicious"


class Role(StrEnum):
    part = "part"
    other_format = "format"


@app.command("list")
def list_groups(
    workspace: WorkspaceOption,
    only: Annotated[
        list[Trait] | None, typer.Option(case_sensitive=False, help="Only those that are this. May be repeated.")
    ] = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the publications that have several files, lack a part, have relatives or have changed."""
    from govharvest.cli.group_words import show_outline
    from govharvest.reports.groups import outlines
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        line = None
        for line in outlines(opened, agency, only or list(Trait)):
            print_json(line) if as_json else show_outline(line)
    if line is None:
        warn("No publication is of that kind.")


@app.command()
def show(
    given: Given, workspace: WorkspaceOption, agency: OnlyAgencyOption = None, as_json: JsonOption = False
) -> None:
    """Show a publication's files, the rules that joined them, what it lacks, its relatives and its integrity tests."""
    from govharvest.cli.group_words import show_outline
    from govharvest.pipeline.scoping.tracing import publications_named
    from govharvest.reports.groups import outline
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        for _, owner, publication in publications_named(opened, given, agency, "shown"):
            line = {"agency": owner.real_name} | outline(publication)
            print_json(line) if as_json else show_outline(line, in_full=True)


@app.command()
def report(
    given: Annotated[str, typer.Argument(metavar="ID|URL", help="A publication, or the file that has changed.")],
    workspace: WorkspaceOption,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")],
    step: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="As `groups show` numbers them; by default the latest.")
    ] = None,
    agency: OnlyAgencyOption = None,
) -> None:
    """Write a page with the words and images that changed since the version before, from the stored copies."""
    from govharvest.cli.comparison_pages import check_replaceable, write_page
    from govharvest.pipeline.grouping.revisiting import chosen_transition, compare_stored
    from govharvest.pipeline.scoping.tracing import publications_named
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        check_replaceable(output)
        (named, _, publication), *others = publications_named(opened, [given], agency, "written")
        if others:
            raise WrongCall("Several agencies have this file; say with --agency whose is meant.")
        if obstacle := write_page(output, *compare_stored(opened, chosen_transition(publication, named, step))):
            raise obstacle
    say(f"The report is in {output}")


@app.command()
def merge(
    given: Given,
    workspace: WorkspaceOption,
    role: Annotated[
        Role, typer.Option("--as", case_sensitive=False, help="What the others are to the first.")
    ] = Role.part,
    note: NoteOption = None,
    by: ByOption = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make these one publication, with the first as its head. That outranks the rules."""
    from govharvest.pipeline.grouping import regrouping
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        _apply(
            opened,
            *regrouping.merge(opened, given, agency, role.value, regrouping.Maker(who(by, workspace), note)),
            as_json,
        )


@app.command()
def split(
    given: Given,
    workspace: WorkspaceOption,
    together: Annotated[
        bool, typer.Option("--together", help="Make one publication of them, headed by the first.")
    ] = False,
    note: NoteOption = None,
    by: ByOption = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take these files out of their publication; with an id, part all its files. That outranks the rules."""
    from govharvest.pipeline.grouping import regrouping
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        _apply(
            opened,
            *regrouping.split(opened, given, agency, together, regrouping.Maker(who(by, workspace), note)),
            as_json,
        )


@app.command()
def order(
    given: Annotated[list[str], typer.Argument(metavar="URL...", help="Files of one publication, the head first.")],
    workspace: WorkspaceOption,
    note: NoteOption = None,
    by: ByOption = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a publication's files in this order. Those that are not named follow."""
    from govharvest.pipeline.grouping import regrouping
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        _apply(opened, *regrouping.order(opened, given, agency, regrouping.Maker(who(by, workspace), note)), as_json)


@app.command()
def undo(
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="Of the merge or split.")],
    workspace: WorkspaceOption,
    note: NoteOption = None,
    by: ByOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a merge or a split back."""
    from govharvest.pipeline.grouping import regrouping
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        _apply(opened, *regrouping.undo(opened, number, regrouping.Maker(who(by, workspace), note)), as_json)


@app.command()
def decisions(workspace: WorkspaceOption, agency: OnlyAgencyOption = None, as_json: JsonOption = False) -> None:
    """List every merge and split, with who made it and when."""
    from govharvest.cli.group_words import show_regrouping
    from govharvest.reports import groups
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        line = None
        for line in groups.decisions(opened, agency):
            print_json(line) if as_json else show_regrouping(line)
    if line is None:
        warn("No one has merged or split anything here.")


app.command("rules")(grouping_rules.list_rules)
app.command()(grouping_rules.explain)
app.command()(grouping_rules.diff)


def _apply(workspace: "Workspace", agency: "StoredAgency", decision: "Regrouping", as_json: bool) -> None:
    from govharvest.cli.bars import Bars
    from govharvest.cli.group_words import show_outcome
    from govharvest.pipeline.run import apply_decision
    from govharvest.reports.groups import outcome_of, regrouped

    apply_decision(workspace, [agency], Bars())
    line = regrouped(decision) | outcome_of(workspace, agency.id, decision)
    print_json(line) if as_json else show_outcome(line, workspace.root)
