"""`train`: fit the labeller and the confidences to labelled documents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.labelled_sets import AcceptedOption, labelled_sets
from govharvest.cli.options import JsonOption, WorkersOption, check_output
from govharvest.cli.printing import note, print_json, say
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from engine.metadata.learning.measuring import Figures, Tally


def train(
    listings: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LIST...]", help="JSON Lines or CSV: 'file', 'source' and the right fields."),
    ] = None,
    accepted: AcceptedOption = False,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Write this workspace's metadata/model.npz.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here instead.")] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn from labelled documents, and show how the new model does on sources that it has not seen."""
    from engine.metadata.learning.storing import save_model
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.training import retrain
    from govharvest.reports.values import measured
    from govharvest.workspace.folder import RESOURCES_NAME
    from govharvest.workspace.saving import replacing

    check_output(output)
    if output and output.suffix != ".npz":
        raise WrongCall(f"The name of a model ends in .npz, and {output} does not.")
    lists = labelled_sets(listings or [], workspace, accepted=accepted)
    retrained = retrain(set_up_bench(workspace, workers), lists, Bars())
    if workspace and not output:
        output = workspace / RESOURCES_NAME / "model.npz"
        output.parent.mkdir(exist_ok=True)
    if output:
        with replacing(output) as out:
            save_model(retrained.model, out)
    for name in lists:
        new, in_use = retrained.held_out[name], retrained.in_use[name]
        if as_json:
            print_json({"list": name, "held_out": measured(new), "in_use": measured(in_use)})
        else:
            _show(name, new, in_use)
    note(f"Wrote {output}." if output else "Nothing was written; --workspace or --output keeps the model.")


def _show(name: str, new: "Figures", in_use: "Figures") -> None:
    say(f"{name}: {counted(new.documents, 'document')}")
    say(f"  {'right':30}{'new, source unseen':22}model in use")
    for field, tally in new.fields.items():
        say(f"  {field.replace('_', ' '):30}{_share(tally):22}{_share(in_use.fields.get(field))}")
    say(f"  {'trusted':30}{_share(new.trusted):22}{_share(in_use.trusted)}")
    for band in new.calibration:
        say(f"  {f'confidence about {band.confidence:.0%}':30}{_share(band.tally)}")


def _share(tally: "Tally | None") -> str:
    return f"{tally.right / tally.of:.1%} of {tally.of:,}" if tally and tally.of else "none"
