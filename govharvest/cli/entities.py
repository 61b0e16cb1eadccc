"""`entities`: what is inside each document, by the extractors that are switched on."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.documents import ListOption
from govharvest.cli.options import GrobidOption, JsonOption, WorkersOption, agency_option

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Documents, folders, or ids of publications. With none, all the workspace's publications.",
    ),
]
KeepingOption = Annotated[
    Path | None,
    typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's settings, and keep the results there."),
]
SettingsFileOption = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A settings file, in place of a workspace's.")
]


def entities(
    files: Sources = None,
    listing: ListOption = None,
    workspace: KeepingOption = None,
    agency: Annotated[str | None, agency_option("Only this agency's publications; or the owner of the files.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write a folder for each: JSON, text, pictures and CSV."),
    ] = None,
    settings: SettingsFileOption = None,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="NAME", help="Run this extractor and what it needs. May be repeated."),
    ] = None,
    only_scholarly: Annotated[
        bool, typer.Option("--only-scholarly", help="Skip the files that the scholarly filter does not pass.")
    ] = False,
    grobid: GrobidOption = None,
    stop: Annotated[
        bool, typer.Option("--stop", help="Ask the batch that works on this workspace or output to stop.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Take these files, or the results of --only, out of the workspace.")
    ] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Extract each document's header, text, references, figures, tables and algorithms."""
    from govharvest.cli import extracting

    names = tuple(name.strip().lower() for given in only or () for name in given.split(","))
    if stop:
        extracting.stop(workspace, output)
    elif forget:
        extracting.forget(workspace, files or [], names)
    else:
        places = extracting.Places(workspace, settings, output)
        request = extracting.Request(files or [], listing, agency, names, only_scholarly, grobid, workers)
        extracting.extract(places, request, as_json=as_json)


def extractors(
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="By this workspace's settings and results.")
    ] = None,
    settings: SettingsFileOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the extractors and installed plug-ins, with the time and failures of each in a workspace."""
    from govharvest.cli.entity_words import show_extractors
    from govharvest.cli.extracting import Places, opened
    from govharvest.cli.printing import print_json
    from govharvest.reports.entities.extractors import extractor_lines

    with opened(Places(workspace, settings)) as (setup, kept):
        lines = extractor_lines(setup, kept)
    if as_json:
        for line in lines:
            print_json(line)
    else:
        show_extractors(lines)
