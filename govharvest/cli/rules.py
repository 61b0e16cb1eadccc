"""`rules`: listing, comparing and learning scope rules."""

import os
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli import regression, rule_versions
from govharvest.cli.documents import SettingsOption
from govharvest.cli.opening import examiner_of, opened_with
from govharvest.cli.options import (
    JsonOption,
    OnlyAgencyOption,
    RulesOption,
    WorkersOption,
    WorkspaceOption,
    check_writable,
)
from govharvest.cli.printing import command, note, print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

app = typer.Typer(help="List, test, compare, learn and save scope rules.", no_args_is_help=True, rich_markup_mode=None)
app.command("import")(regression.import_list)
app.command("labels")(regression.list_labels)
app.command()(regression.test)
app.command()(regression.accept)
app.command()(rule_versions.save)
app.command()(rule_versions.history)
app.command()(rule_versions.restore)
_SIDE = "A rule file, 'current' (the workspace's rules) or 'shipped'."


@app.command("list")
def list_rules(workspace: SettingsOption = None, rules: RulesOption = None, as_json: JsonOption = False) -> None:
    """List the rules that are switched on. A faulty rule file is refused here as it would be by a run."""
    from govharvest.cli.showing import weight_of
    from govharvest.reports.rule_values import rule_line
    from scope_rules.loading import load_rules
    from scope_rules.slips import slips_in

    files = list(rules or ())
    if workspace:
        with opened_with(workspace, None) as opened:
            files = [*opened.rule_files, *files]
    loaded = load_rules(files)
    for line in map(rule_line, loaded.rules):
        kind = f" [{line['kind']}]" if line["kind"] else ""
        print_json(line) if as_json else say(
            f"{weight_of(line):>5}  {line['sign_of']:12} {line['rule']}: {line['text']}{kind}"
        )
    warn(*slips_in(loaded))


@app.command()
def agencies(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A name, an abbreviation or a host.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the federal agencies that the rules know; with a name, that one and those under it."""
    from scope_rules.agencies import agency_at, all_agencies, find_agency, sub_agencies

    found = (find_agency(name) or agency_at(name)) if name else None
    if name and not found:
        raise WrongCall(f'No one agency is listed as "{name}"; an unlisted one works too, by its name and aliases.')
    for each in (found, *sub_agencies(found)) if found else all_agencies():
        lists = {"names": each.names[1:], "abbreviations": each.abbreviations, "domains": each.domains}
        line = {"name": each.name, "parent": each.parent} | {key: list(value) for key, value in lists.items()}
        print_json(line) if as_json else say(
            "; ".join([each.name, *(", ".join(value) for value in lists.values() if value)])
        )


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=f"{_SIDE} Or 'applied': what the last run decided.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_SIDE)],
    workspace: WorkspaceOption,
    agency: OnlyAgencyOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the harvested and labelled documents whose outcome differs between two rule sets. Nothing is changed."""
    from govharvest.cli.bars import Bars
    from govharvest.cli.rule_reports import show_flip
    from govharvest.pipeline.scoping.comparing import Comparison, equip_both
    from govharvest.pipeline.scoping.examiner import examining
    from govharvest.reports.rule_values import flipped

    turns = Counter[str]()
    with opened_with(workspace, workers) as opened, examining(opened, equip_both(opened, old, new), Bars()) as examiner:
        comparison = Comparison(examiner, opened.agencies(agency), labelled_too=agency is None)
        for flip in comparison:
            turns[f"{flip.old.scope} > {flip.new.scope}"] += 1
            print_json(flipped(flip)) if as_json else show_flip(flipped(flip))
    kinds = "".join(f"; {count:,} {turn}" for turn, count in turns.most_common())
    failed = f"; {comparison.failed:,} could not be compared" if comparison.failed else ""
    note(f"{turns.total():,} of {counted(comparison.compared, 'document')} flip{kinds}{failed}.")


@app.command()
def learn(
    workspace: WorkspaceOption,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, learned-N.toml in the workspace.")
    ] = None,
    rules: RulesOption = None,
    no_phrases: Annotated[bool, typer.Option("--no-phrases", help="Only refit the weights.")] = False,
    afresh: Annotated[bool, typer.Option("--afresh", help="Start from the weights' signs alone.")] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Refit the weights to the regression set, and propose phrase rules. Nothing changes until you use its file."""
    from govharvest.cli.rule_reports import show_learning
    from govharvest.pipeline.scoping.testing import learn_rules
    from govharvest.reports.rule_values import learned
    from govharvest.workspace.saving import replacing
    from scope_rules.learning.writing import rule_file

    with opened_with(workspace, workers) as opened:
        output = output or next(path for n in count(1) if not (path := workspace / f"learned-{n}.toml").exists())
        check_writable(output, opened)
        with examiner_of(opened, rules) as examiner:
            if output.resolve() in examiner.equipment.rules.files:
                raise WrongCall(f"{output} is among the rules that are being refitted; name another file.")
            result, grouped_by = learn_rules(examiner, phrases=not no_phrases, afresh=afresh)
    with replacing(output) as out:
        out.write(rule_file(result).encode())
    line = learned(result, grouped_by) | {"file": str(output)}
    print_json(line) if as_json else show_learning(line)
    if not result.is_better:
        warn("On these labels the rules in use do as well or better, so keep them.")
    warn(
        f"Wrote {output}. To see what it changes: {command('rules', 'diff', 'current', output, '-w', workspace)}",
        f"To use it, add {Path(os.path.relpath(output, workspace)).as_posix()!r} last to `rules` under [scope] "
        f"in {opened.settings_path}.",
    )
