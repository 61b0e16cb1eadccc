"""`package`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.export_options import (
    FromYearOption,
    ReviewOption,
    SinceOption,
    Status,
    StatusOption,
    ToYearOption,
    UntilOption,
    VerdictOption,
)
from govharvest.cli.opening import opened_with
from govharvest.cli.options import AgainstOption, JsonOption, OnlyAgencyOption, WorkersOption, WorkspaceOption
from govharvest.cli.printing import note, print_json, say, warn
from govharvest.errors import DamageFound, GovharvestError, WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.values import Json

_MOST_SHOWN = 5


def package(
    workspace: WorkspaceOption,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to put the bags in.")],
    given: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Ids of publications, or addresses of their files.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="All that `export` lists, with the same filters.")] = False,
    status: StatusOption = Status.candidates,
    verdict: VerdictOption = None,
    review: ReviewOption = None,
    agency: OnlyAgencyOption = None,
    against: AgainstOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    from_year: FromYearOption = None,
    to_year: ToYearOption = None,
    as_zip: Annotated[bool, typer.Option("--zip", help="Write each bag as a ZIP file.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Make a bag anew if it is already there.")] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write publications as BagIt bags: originals, a copy to browse offline, sources and a MARC record."""
    from govharvest.reports import cautions
    from govharvest.reports.bags.packing import Destination, named, pack
    from govharvest.reports.entries import Selection
    from govharvest.reports.layouts import Layout
    from govharvest.reports.orders import Order

    selection = Selection(status is Status.all, verdict or (), review or (), since, until, from_year, to_year)
    if bool(given) == every:
        raise WrongCall("Either name the publications to package, or give --all for the candidates.")
    if given and selection != Selection():
        raise WrongCall("Filters such as --verdict go with --all; publications that are named need none.")
    if output.exists() and not output.is_dir():
        raise WrongCall(f"{output} is a file; name a folder for the bags.")
    results = Counter[str]()
    with opened_with(workspace, workers) as opened:
        if opened.owns(output):
            raise WrongCall(f"{output} belongs to the workspace; name another folder.")
        order = Order(Layout("marc"), named(opened, given, agency) if given else selection, agency, against or ())
        warn(*cautions.unfinished_crawls(opened, opened.agencies(agency)))
        for line in pack(opened, order, Destination(output, as_zip, replace)):
            results[line["result"]] += 1
            print_json(line) if as_json else _tell(line)
    _conclude(results)


def _tell(line: "Json") -> None:
    if line["error"]:
        warn(f"{line['id']} was not packaged: {line['error']}.")
    if line["bytes"] is None:
        return
    held = f"{counted(line['files'], 'file')}, {counted(line['requisites'], 'requisite')}"
    say(f"Wrote {line['bag']} ({held}, {line['bytes'] / 1e6:,.1f} MB): {line['title'] or 'no title'}")
    for gap in line["incomplete"]:
        say(f"  {gap}")
    lacking = sorted(line["missing_requisites"], key=lambda each: each["use"] == "script")
    for each in lacking[:_MOST_SHOWN]:
        say(f"  Lacks {each['url']}: {each['reason']}")
    if (more := len(lacking) - _MOST_SHOWN) > 0:
        say(f"  and {more:,} more, which the bag lists")


def _conclude(results: Counter[str]) -> None:
    from govharvest.reports.bags.packing import DAMAGED, IN_THE_WAY, KEPT

    if not results:
        warn("There is no such publication, so no bag was written.")
    if results[KEPT]:
        note(f"Left {counted(results[KEPT], 'earlier bag')} unchanged; --replace makes a bag anew.")
    if results[DAMAGED]:
        raise DamageFound(f"Damaged copies kept {counted(results[DAMAGED], 'bag')} from being written; run `verify`.")
    if results[IN_THE_WAY]:
        raise GovharvestError(
            f"Other files are in the way of {counted(results[IN_THE_WAY], 'bag')}; move them, or name another folder."
        )
