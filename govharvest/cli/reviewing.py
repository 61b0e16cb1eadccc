"""`why` and `decide`: asking what became of a publication, and saying what is to become of it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.deciding import Addresses, NoteOption
from govharvest.cli.export_options import State
from govharvest.cli.options import ByOption, JsonOption, OnlyAgencyOption, WorkspaceOption, who
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import WrongCall

if TYPE_CHECKING:
    from govharvest.pipeline.reviewing.recording import Act
    from govharvest.workspace.folder import Workspace


class RecordKind(StrEnum):
    monograph = "monograph"
    multipart = "multipart"
    serial = "serial"
    integrating = "integrating"
    map = "map"
    video = "video"


class Reason(StrEnum):
    not_a_publication = "not-a-publication"
    not_federal = "not-federal"
    duplicate = "duplicate"
    superseded = "superseded"
    restricted = "restricted"
    not_wanted = "not-wanted"


def why(
    given: Addresses, workspace: WorkspaceOption, agency: OnlyAgencyOption = None, as_json: JsonOption = False
) -> None:
    """Tell whether an address was fetched, rejected, grouped, matched, reviewed or sent, and why."""
    from govharvest.cli.explaining import show_trace
    from govharvest.reports.traces import explained
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        for line in explained(opened, given, agency):
            print_json(line) if as_json else show_trace(line)


def decide(
    given: Annotated[
        list[str], typer.Argument(metavar="ID|URL...", help="Ids of publications, or addresses of any of their files.")
    ],
    workspace: WorkspaceOption,
    state: Annotated[
        State | None, typer.Option("--as", case_sensitive=False, help="'unreviewed' takes a decision back.")
    ] = None,
    reason: Annotated[
        Reason | None, typer.Option(case_sensitive=False, help="For a rejection. The first two teach the scope rules.")
    ] = None,
    corrections: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="Correct a field. May be repeated.")
    ] = None,
    serial: Annotated[
        bool, typer.Option("--serial", help="Make the first a serial record that covers the others and later issues.")
    ] = False,
    record_as: Annotated[
        RecordKind | None, typer.Option(case_sensitive=False, help="The kind of record to draft.")
    ] = None,
    note: NoteOption = None,
    by: ByOption = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Accept, reject or correct publications, or mark them as catalogued. Exports follow that."""
    from govharvest.pipeline.reviewing import recording, serials, typed
    from govharvest.pipeline.reviewing.choices import Choice, Decider
    from govharvest.pipeline.scoping.tracing import publications_named
    from govharvest.workspace.folder import open_workspace

    if not (state or record_as or corrections or serial):
        raise WrongCall(f"Give your decision with --as ({', '.join(State)}), or else --set, --serial or --record-as.")
    if serial and record_as not in (None, RecordKind.serial):
        raise WrongCall(f"--serial makes a serial record, so leave out --record-as {record_as}.")
    fields = typed.values_of(dict(map(_correction, corrections or ())))
    choice = Choice(state and state.value, reason and reason.value, record_as and record_as.value, note, fields)
    with open_workspace(workspace) as opened:
        named = {found.id: words for words, _, found in publications_named(opened, given, agency, "decided")}
        decider = Decider(who(by, workspace), "decide")
        if serial:
            act = serials.make_serial(opened, list(named), choice, decider)
        else:
            act = recording.record(opened, [(each, choice) for each in named], decider)
        tell_of(opened, act, as_json, named)


def _correction(given: str) -> tuple[str, str]:
    name, sign, value = given.partition("=")
    if not sign:
        raise WrongCall(f'--set takes a field and its value, as in "year=2019", and "{given}" has no "=".')
    return name, value


def tell_of(workspace: "Workspace", act: "Act", as_json: bool, named: Mapping[str, str] | None = None) -> None:
    """`named` has the words that were given for each id."""
    from govharvest.cli.bars import Bars
    from govharvest.cli.explaining import decision_in_words
    from govharvest.pipeline.run import apply_decision
    from govharvest.reports.review_values import decided
    from govharvest.reports.review_words import cautions_on

    for line in map(decided, act.decided):
        if as_json:
            print_json({"given": (named or {}).get(line["id"]), **line})
        else:
            say(f"{line['id']}  {line['title'] or line['files'][0]['url']}")
            say(f"  {decision_in_words(line)}" + ("" if line["recorded"] else " (nothing new to record)"))
    warn(*cautions_on(act))
    apply_decision(workspace, list(act.to_reassess), Bars())
