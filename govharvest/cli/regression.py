"""`rules import`, `labels`, `test` and `accept`: the regression set."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.documents import AgencyOption
from govharvest.cli.opening import examiner_of, opened_with
from govharvest.cli.options import (
    ByOption,
    JsonOption,
    RulesOption,
    WorkersOption,
    WorkspaceOption,
    check_writable,
    who,
)
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import BadInput, Regression
from govharvest.reports.plurals import counted

_EMPTY = "The regression set is empty; `rules import`, `overrule` and `audit review` add to it."


def import_list(
    listing: Annotated[Path, typer.Argument(metavar="LIST", help="JSON Lines or CSV: 'file' or 'url', and 'scope'.")],
    workspace: WorkspaceOption,
    agency: AgencyOption = None,
    by: ByOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add labelled documents to the regression set. They test the rules, and overrule nothing."""
    from govharvest.pipeline.scoping.importing import import_labels
    from govharvest.pipeline.scoping.label_lists import read_labels
    from govharvest.workspace.labels import IMPORTED

    given = read_labels(listing, IMPORTED, who(by, workspace))
    with opened_with(workspace, workers, create=True) as opened, examiner_of(opened) as examiner:
        done = import_labels(examiner, given.rows, agency)
    warn(*done.left_out)
    if as_json:
        print_json({"added": done.added, "unchanged": done.unchanged, "blank": given.blank, "left_out": done.left_out})
    else:
        others = {"already there": done.unchanged, "with no scope": given.blank, "left out": len(done.left_out)}
        say(
            "; ".join([f"{counted(done.added, 'label')} added", *(f"{n:,} {what}" for what, n in others.items() if n)])
            + "."
        )
    if not (done.added or done.unchanged):
        raise BadInput(f"No label of the list {listing} could be used.")


def list_labels(
    workspace: WorkspaceOption,
    history: Annotated[bool, typer.Option("--history", help="Also those that were replaced or taken back.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the regression set: people's decisions and imported labels."""
    from govharvest.cli.explaining import label_in_words
    from govharvest.reports.values import labelled
    from govharvest.workspace import labels

    with opened_with(workspace, None) as opened, opened.database.reading() as connection:
        for line in map(labelled, labels.history(connection) if history else labels.in_force(connection).values()):
            print_json(line) if as_json else say(f"{line['url']}: {label_in_words(line)}")


def test(
    workspace: WorkspaceOption,
    rules: RulesOption = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try the rules on the regression set. It fails if a right document turns wrong, or if the set is empty."""
    from govharvest.cli.rule_reports import show_test
    from govharvest.pipeline.scoping.testing import try_rules
    from govharvest.reports.junit import write_junit, write_junit_error
    from govharvest.reports.rule_values import tested
    from govharvest.workspace.saving import replacing

    with opened_with(workspace, workers) as opened:
        check_writable(junit, opened)
        if junit:
            with replacing(junit) as out:
                write_junit_error("The test did not run to its end; see its standard error.", out)
        with examiner_of(opened, rules) as examiner:
            report, baseline = try_rules(examiner)
    if junit:
        with replacing(junit) as out:
            write_junit(report, out) if report.trials else write_junit_error(_EMPTY, out)
    if not report.trials:
        raise Regression(_EMPTY)
    print_json(tested(report, baseline)) if as_json else show_test(tested(report, baseline))
    if regressed := len(report.having("regressed")):
        raise Regression(
            f"{counted(regressed, 'document')} turned wrong; mend the rules, or accept that with `rules accept`."
        )


def accept(
    workspace: WorkspaceOption, by: ByOption = None, workers: WorkersOption = None, as_json: JsonOption = False
) -> None:
    """Store what the workspace's rules say of the regression set, as the baseline for `rules test`."""
    from govharvest.cli.rule_reports import show_trials
    from govharvest.pipeline.scoping.testing import accept_rules
    from govharvest.reports.rule_values import tested

    with opened_with(workspace, workers) as opened, examiner_of(opened) as examiner:
        report, baseline = accept_rules(examiner, who(by, workspace))
    if not report.trials:
        raise Regression(_EMPTY)
    line = tested(report, baseline)
    if as_json:
        print_json(line)
    else:
        say(f"The baseline is stored: {line['right']['count']:,} of {counted(line['documents'], 'document')} right.")
        show_trials("Right before, and now accepted as wrong", line["regressed"])
