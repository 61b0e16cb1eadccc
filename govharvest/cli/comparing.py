"""`compare`: which files are versions of one work, in what order, and what changed between them."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.documents import AgencyOption, Files, ListOption, SettingsOption
from govharvest.cli.options import JsonOption, WorkersOption

_TOP = 20


def compare(
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workspace: SettingsOption = None,
    frequencies: Annotated[
        bool, typer.Option("--frequencies", help="Also list each file's commonest words, numbers and colours.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help=f"How many of each to list: {_TOP} by default, 0 for all.")
    ] = None,
    report: Annotated[
        bool, typer.Option("--report", help="For two files, write a page with the words and images that changed.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where the page goes; by default A-vs-B.html.")
    ] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Sort files into families of versions, and test each step from one version to the next."""
    from govharvest.cli import comparison_pages, comparison_words
    from govharvest.cli.gathering import gather
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.comparing import compare_files

    if report and not (output or listing):
        files, output = comparison_pages.page_among(files or [])
    inputs = gather(files, listing, agency)
    page = comparison_pages.destination(inputs, listing, output) if report or output else None
    listed = top if top is not None else _TOP if frequencies else None
    bench = set_up_bench(workspace, workers)
    results = compare_files(bench, inputs, study_all=listed is not None, for_report=page is not None)
    # The page comes first, since a reader such as `head` may close the output.
    obstacle = comparison_pages.write_page(page, inputs, results) if page else None
    comparison_words.answer(inputs, results, listed, None if obstacle else page, as_json=as_json)
    if bench.tools.tesseract is None:
        comparison_words.advise_on_ocr(results)
    if obstacle:
        raise obstacle
