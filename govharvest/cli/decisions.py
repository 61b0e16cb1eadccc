"""`decisions`: the record of what people have decided on publications."""

from typing import Annotated

import typer

from govharvest.cli.options import ByOption, JsonOption, OnlyAgencyOption, WorkspaceOption, who
from govharvest.cli.printing import print_json, say, warn
from govharvest.cli.reviewing import tell_of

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
        warn("No one has decided on a publication here.")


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
        decider = Decider(who(by or opened.settings.review.name), "undo")
        tell_of(opened, undoing.undo(opened, number, decider), as_json)
