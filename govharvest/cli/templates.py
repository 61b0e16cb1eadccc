"""`templates list`, `try`, `test`, `suggest` and `make`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.documents import Files, ListOption
from govharvest.cli.labelled_sets import AcceptedOption, labelled_sets
from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkersOption
from govharvest.cli.printing import note
from govharvest.cli.template_making import make
from govharvest.errors import BadInput, GreedyTemplate, WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from engine.metadata.templates import Template

app = typer.Typer(help="Write and check templates for covers.", no_args_is_help=True, rich_markup_mode=None)
OwnOption = Annotated[
    Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's templates and settings.")
]


@app.command("list")
def list_templates(workspace: OwnOption = None, as_json: JsonOption = False) -> None:
    """List the templates: a workspace's own, and the shipped ones."""
    from engine.metadata.templates import all_templates
    from govharvest.cli.template_reports import print_templates

    folder = None
    if workspace:
        from govharvest.pipeline.templating.own_files import folder_of
        from govharvest.workspace.folder import open_workspace

        with open_workspace(workspace) as opened:
            folder = folder_of(opened)
    print_templates(all_templates(folder), as_json=as_json)


@app.command("try")
def try_template(
    template: Annotated[str, typer.Argument(metavar="TEMPLATE", help="A .toml or .xml file, or a template's id.")],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The documents to try it on.")],
    lines: Annotated[bool, typer.Option("--lines", help="Also print the lines that the template reads.")] = False,
    workspace: OwnOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what each rule of one template locates in each file, or why the template does not fit."""
    from govharvest.cli.template_reports import print_tried
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.inputs import file_input
    from govharvest.pipeline.templating.trying import try_file

    bench = set_up_bench(workspace, workers)
    bench = bench.with_templates([_named(template, bench.tools.resources.templates)])
    for given, result in bench.each_file(try_file, list(map(file_input, files))):
        print_tried(given.label, result, with_lines=lines, as_json=as_json)


@app.command("test")
def replay_labelled(
    listing: Annotated[
        Path | None, typer.Argument(metavar="[LIST]", help="JSON Lines or CSV: 'file' and its expected fields.")
    ] = None,
    accepted: AcceptedOption = False,
    drafts: Annotated[
        list[Path] | None, typer.Option("--template", metavar="FILE", help="A template to add. May be repeated.")
    ] = None,
    workspace: OwnOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replay a labelled set, and name any template that steals another's documents or spoils a field."""
    from engine.metadata.templates import read_template
    from govharvest.cli.template_reports import print_records, print_unread
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.templating.testing import replay_all

    sets = labelled_sets([listing] if listing else [], workspace, accepted=accepted)
    labelled, bench = [each for one in sets.values() for each in one], set_up_bench(workspace, workers)
    added = {template.id: template for template in map(read_template, drafts or [])}
    templates = [*added.values(), *(each for each in bench.tools.resources.templates if each.id not in added)]
    records, unread = replay_all(bench.with_templates(each for each in templates if each.enabled), labelled)
    print_unread(unread, as_json=as_json)
    if len(unread) == len(labelled):
        raise BadInput(f"No file of the list {' or the '.join(sets)} could be read, so nothing was tested.")
    print_records(records, len(labelled) - len(unread), as_json=as_json)
    if greedy := [record.template for record in records if record.is_greedy]:
        remedy = "require wording that only its own documents have"
        raise GreedyTemplate(f"{', '.join(greedy)} stole a document or spoiled a field; {remedy}.")


@app.command()
def suggest(
    files: Files = None,
    listing: ListOption = None,
    workspace: OwnOption = None,
    agency: OnlyAgencyOption = None,
    trusted_too: Annotated[bool, typer.Option("--all", help="Cluster trusted documents too.")] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cluster untrusted documents by their layout. With no files and no list, they are the workspace's."""
    from engine.runner import Failure
    from govharvest.cli.template_reports import print_suggestions, print_unread
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.inputs import file_input, read_list
    from govharvest.pipeline.templating import suggesting
    from govharvest.workspace.folder import open_workspace

    if files or listing:
        if agency:
            raise WrongCall("--agency chooses among a workspace's documents, so it goes with no files and no list.")
        inputs = [*map(file_input, dict.fromkeys(files or [])), *(read_list(listing) if listing else [])]
        results = list(suggesting.sample_files(set_up_bench(workspace, workers), inputs))
    elif workspace:
        bench = set_up_bench(workspace, workers)
        with open_workspace(workspace) as opened:
            results = list(suggesting.sample_workspace(bench, opened, agency, trusted_too=trusted_too))
    else:
        raise WrongCall("Name some files, a list of them with --list, or a workspace with --workspace.")
    print_unread([(file, each.reason) for file, each in results if isinstance(each, Failure)], as_json=as_json)
    samples = [each for _, each in results if not isinstance(each, Failure) and (trusted_too or not each.trusted)]
    suggestions = suggesting.suggest(samples)
    print_suggestions(suggestions, as_json=as_json)
    documents = counted(len(samples), "document" if trusted_too else "untrusted document")
    note(f"{counted(len(suggestions), 'cluster')} among {documents}.")


app.command()(make)


def _named(name: str, templates: "Sequence[Template]") -> "Template":
    from engine.metadata.templates import read_template
    from engine.tables import nearest

    known = {template.id: template for template in templates}
    if name in known and not Path(name).is_file():
        return known[name]
    if not Path(name).suffix and not Path(name).exists():
        hint = f"; the nearest is {near!r}" if (near := nearest(name, known)) else ""
        raise WrongCall(f"{name} is neither a file nor the id of a template{hint}.")
    return read_template(Path(name))
