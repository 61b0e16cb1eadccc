"""`read`: a file as the extractor sees it, for those who write templates."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.documents import SettingsOption
from govharvest.cli.options import OutputOption, check_output, check_writable
from govharvest.cli.printing import TESSERACT_REMEDY, warn
from govharvest.errors import BadInput, WrongCall


class View(StrEnum):
    lines = "lines"
    text = "text"
    xml = "xml"
    json = "json"


def read(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A document in any format that can be read.")],
    view: Annotated[
        View, typer.Option("--format", case_sensitive=False, help="'lines' is what a template reads.")
    ] = View.lines,
    all_pages: Annotated[
        bool, typer.Option("--all-pages", help="Read every page, not just the first and last five.")
    ] = False,
    output: OutputOption = None,
    workspace: SettingsOption = None,
) -> None:
    """Show a file's pages, regions and lines, with their type and place."""
    from engine.reading import ocr
    from engine.runner import Failure
    from govharvest.pipeline.viewing import read_file
    from govharvest.reports.views import VIEWS
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.saving import replacing
    from govharvest.workspace.settings import Settings

    check_output(output)
    if output and output.exists() and file.exists() and output.samefile(file):
        raise WrongCall(f"{output} is the file to be read; name another for the output.")
    settings = Settings()
    if workspace:
        with open_workspace(workspace) as opened:
            check_writable(output, opened)
            settings = opened.settings
    document = read_file(file, settings.reading, whole=all_pages)
    if isinstance(document, Failure):
        if document.reason == ocr.MISSING:
            warn(TESSERACT_REMEDY)
        raise BadInput(f"{file} cannot be read: {document.reason}.")
    if any(page.unread for page in document.pages):
        warn(f"{file}: scanned pages were not read.", TESSERACT_REMEDY)
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as out:
        out.write(VIEWS[view](document))
