"""`overrule` and `add`: having the last word on the scope of a file."""

from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import ByOption, JsonOption, OnlyAgencyOption, WorkspaceOption, agency_option, who
from govharvest.cli.printing import print_json, say
from govharvest.errors import SourceFailed

if TYPE_CHECKING:
    from govharvest.pipeline.scoping.deciding import Recorded
    from govharvest.workspace.folder import Workspace

Addresses = Annotated[
    list[str], typer.Argument(metavar="URL...", help="Addresses, paths of imported files, or ids of publications.")
]
KindOption = Annotated[str | None, typer.Option("--kind", metavar="KIND", help="The sort of document, in free words.")]
NoteOption = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Your reason.")]


class Ruling(StrEnum):
    IN = "in"
    PART = "part"
    OUT = "out"
    SPECIAL = "special"
    RULES = "rules"


def overrule(
    given: Addresses,
    workspace: WorkspaceOption,
    ruling: Annotated[Ruling, typer.Option("--as", case_sensitive=False, help="'rules' takes your decision back.")],
    kind: KindOption = None,
    note: NoteOption = None,
    by: ByOption = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide the scope of harvested files yourself. That outranks the rules, and joins the regression set."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.scoping import deciding
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.labels import Label

    label = Label(None if ruling is Ruling.RULES else ruling.value, "overrule", who(by, workspace), kind, note)
    with open_workspace(workspace) as opened:
        _tell(opened, deciding.overrule(opened, given, agency, label, Bars()), agency, as_json)


def add(
    given: Annotated[list[str], typer.Argument(metavar="URL|FILE...", help="Publications that were missed.")],
    workspace: WorkspaceOption,
    agency: Annotated[str | None, agency_option("Whose it is, if the workspace has several.")] = None,
    kind: KindOption = None,
    note: NoteOption = None,
    by: ByOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enter a publication that was missed: fetch or import it, describe it and match it, whatever the rules say."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.scoping import deciding
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.labels import Label

    with open_workspace(workspace) as opened:
        recorded, faults = deciding.add(
            opened, given, agency, Label("in", "add", who(by, workspace), kind, note), Bars()
        )
        _tell(opened, recorded, agency, as_json)
    if faults:
        raise SourceFailed(" ".join(faults))


def _tell(workspace: "Workspace", recorded: Sequence["Recorded"], agency: str | None, as_json: bool) -> None:
    """What has become of each file, as `why` would say it."""
    from govharvest.reports.traces import explained

    new = {each.specimen.sha256 for each in recorded if each.is_new}
    is_new = {each.specimen.url: each.specimen.sha256 in new for each in recorded}
    for line in explained(workspace, is_new, agency):
        url = line["given"]
        if as_json:
            print_json(line | {"recorded": is_new[url]})
        else:
            say(f"{line['state']:8} {url}" + ("" if is_new[url] else " (nothing new to record)"))
            say(f"{'':8} {line['because']}")
