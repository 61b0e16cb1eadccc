"""`rules save`, `history` and `restore`: the versions of the workspace's rules."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.opening import opened_with
from govharvest.cli.options import ByOption, JsonOption, WorkersOption, WorkspaceOption, who
from govharvest.cli.printing import print_json, say, warn

if TYPE_CHECKING:
    from govharvest.pipeline.scoping.saving import Saved
    from govharvest.workspace.folder import Workspace

NoteOption = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Why; it is kept with the version.")]


def save(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new text of the workspace's rule file.")],
    workspace: WorkspaceOption,
    into: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of the workspace's rule files; by default the last.")
    ] = None,
    note: NoteOption = None,
    by: ByOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replace the workspace's rule file, keep that as a new version, and apply it."""
    from engine.typed_files import read_typed
    from govharvest.pipeline.scoping.drafts import Draft
    from govharvest.pipeline.scoping.saving import save_draft

    with opened_with(workspace, workers) as opened:
        draft = Draft(read_typed(file), into, trusted=True)
        _tell_and_apply(opened, save_draft(opened, draft, who(by, workspace), note), as_json)


def restore(
    number: Annotated[int, typer.Argument(metavar="N", help="A version, as `rules history` numbers them.")],
    workspace: WorkspaceOption,
    note: NoteOption = None,
    by: ByOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Go back to an earlier version of the rules, as a new version, and apply it."""
    from govharvest.pipeline.scoping.saving import draft_of_version, save_draft

    with opened_with(workspace, workers) as opened:
        draft = replace(draft_of_version(opened, number), trusted=True)
        saved = save_draft(opened, draft, who(by, workspace), note, restores=number)
        _tell_and_apply(opened, saved, as_json)


def history(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the versions of the rules, the latest first, each with its difference from the one before."""
    from govharvest.reports import rule_changes

    with opened_with(workspace, None) as opened:
        lines, _ = rule_changes.history(opened)
    for line in lines:
        if as_json:
            print_json(line)
            continue
        say(f"Version {line['version']} of {line['file']}, {line['at']}: {rule_changes.what_happened(line)}")
        for each in filter(None, (line["note"], *line["difference"])):
            say(f"    {each}")
    if not lines:
        warn("No version of the rules has been saved yet; `rules save` makes the first.")


def _tell_and_apply(workspace: "Workspace", saved: "Saved", as_json: bool) -> None:
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.run import apply_to_all
    from govharvest.reports.rule_changes import saved_in_words, saved_line

    print_json(saved_line(workspace, saved)) if as_json else say(saved_in_words(saved))
    apply_to_all(workspace, Bars())
