"""`wacz`."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption, check_writable
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted


def wacz(
    workspace: WorkspaceOption,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The package; it must end in .wacz.")],
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write all that was harvested from the web as one WACZ package, for replay or deposit."""
    from govharvest.reports.web_archives import write_wacz
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        if output.suffix != ".wacz":
            raise WrongCall(f"{output} must end in .wacz, which is how replay tools know a package.")
        line = write_wacz(opened, agency, output)
    if as_json:
        print_json(line)
        return
    held = f"{counted(line['captures'], 'capture')} and {counted(line['pages'], 'listed page')}"
    say(f"Wrote {held} to {output} ({line['bytes'] / 1e6:,.1f} MB).")
    if left_out := line["local_records_left_out"]:
        say(f"Left out {counted(left_out, 'record')} of imported folders.")
    if lacking := line["revisits_without_original"]:
        warn(f"The workspace lacks the original of {counted(lacking, 'revisit record')}, which will not replay.")
