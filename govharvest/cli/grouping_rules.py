"""`groups rules`, `groups explain` and `groups diff`: the grouping rules, and what they make of a workspace."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.documents import SettingsOption
from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption
from govharvest.cli.printing import note, print_json, say
from govharvest.reports.plurals import counted

MoreRules = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="FILE", help="A file of grouping rules to apply last. May be repeated."),
]


def list_rules(workspace: SettingsOption = None, rules: MoreRules = None, as_json: JsonOption = False) -> None:
    """List the grouping rules that are switched on. A faulty file is refused here as it would be by a run."""
    from govharvest.cli.showing import weight_of
    from govharvest.pipeline.grouping.trying import rules_in_force
    from govharvest.workspace.folder import open_workspace
    from grouping.rules.ruleset import load_grouping_rules

    if workspace:
        with open_workspace(workspace) as opened:
            loaded = rules_in_force(opened, rules)
    else:
        loaded = load_grouping_rules(rules or ())
    for each in loaded.enabled:
        line = {"rule": each.id, "weight": each.weight, "text": each.means, "veto": each.veto}
        print_json(line) if as_json else say(f"{weight_of(line):>5}  {each.id}: {each.means}")
    note(f"Files are joined from a total of {loaded.threshold:+g}.")


def explain(
    given: Annotated[str, typer.Argument(metavar="ID|URL", help="A publication, a file, or a page that lists files.")],
    workspace: WorkspaceOption,
    rules: MoreRules = None,
    fields: Annotated[bool, typer.Option("--fields", help="Also show all that a rule could look at.")] = False,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each proposal to join this file with others, accepted or not, and how it was weighed. Nothing is changed."""
    from govharvest.cli.group_words import show_trial
    from govharvest.pipeline.grouping.trying import rules_in_force, trials_of
    from govharvest.reports.groups import tried
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        loaded = rules_in_force(opened, rules)
        trials = trials_of(opened, given, agency, loaded)
    for line in map(tried, trials):
        print_json(line) if as_json else show_trial(line, loaded.threshold, with_fields=fields)
    if not trials:
        note("Nothing suggests that it is a part of anything; `groups merge` joins files all the same.")


def diff(
    rules: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Grouping rules to apply after the workspace's.")
    ],
    workspace: WorkspaceOption,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the publications that these rules would dissolve (-) and make (+). Nothing is changed."""
    from govharvest.pipeline.grouping.trying import differences, rules_in_force
    from govharvest.reports.groups import differing
    from govharvest.workspace.folder import open_workspace

    counts = {"old": 0, "new": 0}
    with open_workspace(workspace) as opened:
        for side, group in differences(opened, agency, rules_in_force(opened, rules)):
            counts[side] += 1
            line = differing(side, group)
            about = f"{line['files'][0]}: {line['title'] or '(no title)'} ({counted(len(line['files']), 'file')})"
            print_json(line) if as_json else say(f"{'-' if side == 'old' else '+'} {about}")
    note(f"{counted(counts['old'], 'publication')} would give way to {counts['new']:,}.")
