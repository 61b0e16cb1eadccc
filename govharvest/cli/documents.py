"""`extract`, `scope` and `match`: one stage at a time, on files outside any harvest."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, WorkersOption, WorkspaceOption, agency_option
from govharvest.cli.printing import warn

Files = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="PDF, HTML or plain text files.")]
ListOption = Annotated[
    Path | None,
    typer.Option("--list", metavar="LIST", help="JSON Lines or CSV with 'file' and, where known, 'url' and 'agency'."),
]
AgencyOption = Annotated[str | None, agency_option("The site's owner, for inputs that name none.")]
SettingsOption = Annotated[
    Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's settings and rules.")
]


def extract(
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workspace: SettingsOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print each file's title, authors, year, report numbers and publisher."""
    from govharvest.cli import answering
    from govharvest.reports import values

    batch = answering.prepare(files, listing, agency, workspace, workers)
    answering.answer(batch, lambda examined, _: values.described(examined.metadata), as_json=as_json)


def scope(
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workspace: SettingsOption = None,
    rules: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A rule file to apply last. May be repeated.")
    ] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide whether each file is a publication in scope, and say why."""
    from govharvest.cli import answering
    from govharvest.reports import values

    batch = answering.prepare(files, listing, agency, workspace, workers)
    batch.rule_files += rules or []
    answering.answer(batch, lambda examined, _: values.decided(examined.decision), as_json=as_json)


def match(
    workspace: WorkspaceOption,
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Look each file up in the catalog. A line of the list may be a citation: 'id', 'title', 'year' and so on."""
    from catalog_match import matching
    from engine.metadata.model import Metadata
    from govharvest.cli import answering
    from govharvest.pipeline.inputs import Input
    from govharvest.pipeline.verdicts import open_catalog
    from govharvest.reports import cautions, values
    from govharvest.workspace.folder import open_workspace

    def verdict(metadata: Metadata, given: Input) -> values.Json:
        return values.matched(matching.match(catalog, metadata, [given.url] if given.url else [], given.agency))

    batch = answering.prepare(files, listing, agency, workspace, workers)
    with open_workspace(workspace) as opened, open_catalog(opened) as catalog:
        warn(*cautions.missing_catalog(opened))
        answering.answer(batch, lambda examined, given: verdict(examined.metadata, given), verdict, as_json=as_json)
