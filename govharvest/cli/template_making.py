"""`templates make`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from govharvest.cli.options import JsonOption, OutputOption, WorkersOption, check_output
from govharvest.cli.printing import note, print_json, say, warn
from govharvest.errors import Conflict, WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from engine.metadata.templates.making.marks import Mark
    from engine.metadata.templates.making.proposing import Proposal
    from govharvest.pipeline.templating.making import Maker


def make(
    sample: Annotated[str, typer.Argument(metavar="FILE", help="The sample, or its id in the --workspace.")],
    fields: Annotated[
        list[str], typer.Option("--field", metavar="NAME=TEXT", help="A field as it is printed. May be repeated.")
    ],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The template's name.")],
    like: Annotated[
        list[str] | None, typer.Option("--like", metavar="FILE", help="Another of the series. May be repeated.")
    ] = None,
    output: OutputOption = None,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Save it in this workspace, and apply it.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a template or a file of that name.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Save it even if it spoils accepted publications.")] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose a template from the fields of one document."""
    from govharvest.pipeline.templating.own_files import check_name
    from govharvest.reports.template_values import proposed

    check_name(name)
    marks, saving = list(map(_mark, fields)), _Saving(name, replace, anyway)
    if workspace and output:
        raise WrongCall("A template goes either to --output or into a --workspace; name one of them.")
    if workspace:
        proposal, trial = _make_in(workspace, _Sample(sample, marks, like or []), saving, workers)
    else:
        proposal, trial = _make_alone(output, _Sample(sample, marks, like or []), saving, workers), {}
    if as_json:
        print_json({"template": name} | proposed(proposal) | trial)
    elif not (output or workspace):
        for line in proposal.text.splitlines():
            say(line)
    warn(*proposal.notes)


class _Sample(NamedTuple):
    name: str
    marks: list["Mark"]
    like: list[str]


class _Saving(NamedTuple):
    name: str
    replace: bool
    anyway: bool


def _mark(given: str) -> "Mark":
    from govharvest.pipeline.templating.marking import checked_mark

    field, _, text = given.partition("=")
    if not text.strip():
        raise WrongCall(f'--field {given[:60]!r} has no text; write it as title="Slack water".')
    return checked_mark(field.strip(), text)


def _make_alone(output: Path | None, sample: _Sample, saving: _Saving, workers: int | None) -> "Proposal":
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.templating.making import open_maker
    from govharvest.workspace.saving import replacing

    check_output(output)
    if output and output.is_file() and not saving.replace:
        raise Conflict(f"{output} is there already; name another file, or give --replace.")
    with open_maker(set_up_bench(None, workers), Bars()) as maker:
        proposal = _from_files(maker, sample)
    proposal = dataclasses.replace(proposal, text=f'id = "{saving.name}"\n{proposal.text}')
    if output:
        with replacing(output) as out:
            out.write(proposal.text.encode())
        note(f"Wrote {output}.")
    return proposal


def _make_in(root: Path, sample: _Sample, saving: _Saving, workers: int | None) -> tuple["Proposal", dict[str, Any]]:
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.run import apply_to_all
    from govharvest.pipeline.templating.drafts import Draft
    from govharvest.pipeline.templating.own_files import templates_of
    from govharvest.pipeline.templating.workshop import open_workshop
    from govharvest.reports.template_values import tried
    from govharvest.workspace.folder import open_workspace

    is_id = sample.name.startswith("gh-") and not Path(sample.name).exists()
    if is_id and sample.like:
        raise WrongCall("--like goes with a file; a publication's like are found in the workspace.")
    with open_workspace(root) as workspace:
        version = next((each.version for each in templates_of(workspace) if each.template.id == saving.name), None)
        if version and not saving.replace:
            raise Conflict(f"There is already a template {saving.name!r}; choose another name, or give --replace.")
        with open_workshop(workspace, sample.name if is_id else None, Bars(), workers) as workshop:
            proposal = workshop.propose(sample.marks) if is_id else _from_files(workshop.maker, sample)
            effects = workshop.save(Draft(saving.name, proposal.text), version, anyway=saving.anyway)
        note(f"Saved {saving.name}, after trying it on {counted(len(effects.accepted), 'accepted publication')}.")
        apply_to_all(workspace, Bars())
    return proposal, tried(effects)


def _from_files(maker: "Maker", sample: _Sample) -> "Proposal":
    from govharvest.pipeline.contexts import local_context
    from govharvest.pipeline.examining import LocalFile

    paths = enumerate(map(Path, [sample.name, *sample.like]))
    first, *like = (LocalFile(position, path, local_context(path, None, None)) for position, path in paths)
    return maker.propose(first, sample.marks, like, ())
