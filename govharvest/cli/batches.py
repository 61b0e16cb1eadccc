"""`batches`, and the part of `export` that makes one."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.delivering import check_destination, deliver
from govharvest.cli.export_options import Encoding, EncodingOption, Format, SplitOption, tidy_batch_name
from govharvest.cli.options import ByOption, JsonOption, OutputOption, WorkspaceOption, who
from govharvest.cli.printing import command, note, print_json, say
from govharvest.errors import GovharvestError
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.layouts import Layout
    from govharvest.reports.orders import Order
    from govharvest.workspace.batches import Batch
    from govharvest.workspace.folder import Workspace

app = typer.Typer(help="The batches that `export --batch` has made.", no_args_is_help=True, rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME", callback=tidy_batch_name)]


@app.command("list")
def list_batches(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the batches, the earliest first."""
    from govharvest.workspace.batches import all_batches
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        made = all_batches(connection)
    for batch in made:
        _show_batch(batch, as_json)
    if not made:
        note("There are no batches; `export --batch NAME` makes one.")


@app.command()
def show(
    name: Name,
    workspace: WorkspaceOption,
    changed: Annotated[bool, typer.Option("--changed", help="Only those that something has happened to.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List a batch's publications, and what has happened to each since."""
    from govharvest.reports.batching import find
    from govharvest.reports.fates import fates
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        batch = find(opened, name)
        if not as_json:
            _show_batch(batch, as_json)
        for line in (each for each in fates(opened, batch) if each["since"] or not changed):
            if as_json:
                print_json(line)
            else:
                say(f"  {line['id']}  {line['title'] or line['head']}")
                for event in line["since"]:
                    say(f"      {event['text']}")


@app.command()
def get(
    name: Name,
    workspace: WorkspaceOption,
    form: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="By default, as the batch was made.")
    ] = None,
    encoding: EncodingOption = None,
    split: SplitOption = None,
    output: OutputOption = None,
) -> None:
    """Write a batch again, unchanged, or its records as they were then in another format."""
    from govharvest.reports.batching import find, layout_for
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        batch = find(opened, name)
        layout = layout_for(batch, form and form.value, encoding is Encoding.marc8 if encoding else None, split)
        check_destination(output, layout, opened)
        _give(opened, batch, layout, output)


@app.command()
def withdraw(name: Name, workspace: WorkspaceOption, by: ByOption = None, as_json: JsonOption = False) -> None:
    """Take back a batch that was never sent, so that its publications and its name are free again."""
    from govharvest.reports import batching
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        _show_batch(batching.withdraw(opened, batching.find(opened, name), who(by, workspace)), as_json)


def export_batch(workspace: "Workspace", name: str, order: "Order", output: Path | None) -> None:
    from govharvest.reports.batching import obtain

    batch, is_new = obtain(workspace, name, order, who(None, workspace.root))
    if batch is None:
        note(f'There is nothing that no earlier batch holds, so "{name}" was not made, and nothing was written.')
    else:
        if not is_new:
            note(f'The batch "{batch.name}" was made on {batch.made_at.date()}; this is the same again.')
        _give(workspace, batch, order.layout, output)
    if is_new:
        _tell_of_earlier(workspace, batch)


def _give(workspace: "Workspace", batch: "Batch", layout: "Layout", output: Path | None) -> None:
    from govharvest.reports.batching import parts_of

    try:
        with parts_of(workspace, batch, layout) as parts:
            place = deliver(parts, output, layout.split, workspace)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GovharvestError(
            f"{output or 'Standard output'} cannot be written ({error.strerror or error}), but the batch "
            f'"{batch.name}" is kept; `batches get` gives it.'
        ) from error
    note(f'Wrote the batch "{batch.name}", {counted(batch.size, "publication")}, to {place}.')


def _tell_of_earlier(workspace: "Workspace", new: "Batch | None") -> None:
    from govharvest.reports.fates import fates
    from govharvest.workspace.batches import all_batches

    with workspace.database.reading() as connection:
        earlier = [each for each in all_batches(connection) if each != new and not each.withdrawn_at]
    for batch in earlier:
        events = Counter(event for line in fates(workspace, batch) for event in {e["event"] for e in line["since"]})
        if events:
            counts = ", ".join(f"{count:,} {event}" for event, count in sorted(events.items()))
            shown = command("batches", "show", batch.name, "--changed", "--workspace", workspace.root)
            note(f'Since the batch "{batch.name}": {counts}. To see which: {shown}')


def _show_batch(batch: "Batch", as_json: bool) -> None:
    from govharvest.reports.review_values import batched

    if as_json:
        print_json(batched(batch))
        return
    made = f"{counted(batch.size, 'publication')} as {batch.options['format']}"
    withdrawn = f"; withdrawn by {batch.withdrawn_by} on {batch.withdrawn_at.date()}" if batch.withdrawn_at else ""
    say(f"{batch.name}: {made}, made by {batch.made_by} on {batch.made_at.date()}{withdrawn}")
