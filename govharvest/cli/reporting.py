"""`report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.delivering import check_extension
from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption, check_writable
from govharvest.cli.printing import note, print_json, say, warn
from govharvest.errors import WrongCall


class ReportFormat(StrEnum):
    html = "html"
    xlsx = "xlsx"


_BY_EXTENSION = {".html": ReportFormat.html, ".htm": ReportFormat.html, ".xlsx": ReportFormat.xlsx}


def report(
    workspace: WorkspaceOption,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Without it, the findings are only printed.")
    ] = None,
    agency: OnlyAgencyOption = None,
    format: Annotated[
        ReportFormat | None, typer.Option(case_sensitive=False, help="By default, that of the file's extension.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the collection assessment as one HTML file for a manager, or as a workbook."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.assessment.assessing import assess
    from govharvest.reports.assessment.formats import FORMATS
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.saving import replacing

    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        format = _chosen_format(output, format)
        found = assess(opened, agency, Bars())
    if output and format:
        with replacing(output) as out:
            FORMATS[format].write(found, out)
    if as_json:
        print_json(found)
    else:
        for sentence in found["summary"]:
            say(sentence)
    warn(*found["cautions"])
    if output:
        note(f"Wrote the report to {output}.")


def _chosen_format(output: Path | None, given: ReportFormat | None) -> ReportFormat | None:
    if output is None:
        if given:
            raise WrongCall("--format belongs to a file; name one with --output.")
        return None
    if not (chosen := given or _BY_EXTENSION.get(output.suffix.lower())):
        raise WrongCall(f"The name {output} tells no format; end it in .html or .xlsx, or give --format.")
    check_extension(output, chosen)
    return chosen
