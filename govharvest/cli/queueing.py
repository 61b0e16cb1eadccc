"""`queue`."""

from itertools import islice
from typing import Annotated

import typer

from govharvest.cli.export_options import Verdict
from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption
from govharvest.cli.printing import note, print_json, say

ViewOption = Annotated[
    str, typer.Option(metavar="NAME", help="open, accepted, rejected, catalogued, covered, matched or all.")
]
OneVerdictOption = Annotated[Verdict | None, typer.Option(case_sensitive=False, help="Only this verdict.")]
SearchOption = Annotated[
    str, typer.Option(metavar="WORDS", help="Only those with these words in a field or their text.")
]


def queue(
    workspace: WorkspaceOption,
    view: ViewOption = "open",
    agency: OnlyAgencyOption = None,
    verdict: OneVerdictOption = None,
    search: SearchOption = "",
    sort: Annotated[str, typer.Option(metavar="ORDER", help="priority, title, year or found.")] = "priority",
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="Only the first N.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the candidates that wait for review, the doubtful and the valuable first."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.queue.filling import catch_up
    from govharvest.reports.queue.searching import Query, open_queue
    from govharvest.workspace.folder import open_workspace

    query = Query(view.lower(), {"agency": agency, "verdict": verdict and verdict.value}, search, sort.lower())
    with open_workspace(workspace) as opened:
        catch_up(opened, Bars())
        with open_queue(opened, query) as found:
            line = None
            for line in islice(found.every_line(), limit):
                if as_json:
                    print_json(line)
                else:
                    say(f"{line['id']}  {line['title'] or line['head']}")
                    say(f"  {'; '.join((line['verdict'], line['review'], *line['signals']))}")
    if line is None:
        note("There is nothing in this part of the queue.")
