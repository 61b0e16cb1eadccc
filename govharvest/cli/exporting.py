"""`export`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.batches import export_batch
from govharvest.cli.delivering import check_destination, deliver
from govharvest.cli.export_options import (
    Encoding,
    EncodingOption,
    Format,
    FromYearOption,
    ReviewOption,
    SinceOption,
    SplitOption,
    Status,
    StatusOption,
    ToYearOption,
    UntilOption,
    VerdictOption,
    tidy_batch_name,
)
from govharvest.cli.options import AgainstOption, OnlyAgencyOption, OutputOption, WorkspaceOption
from govharvest.cli.printing import note, warn
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.orders import Order
    from govharvest.workspace.folder import Workspace


def export(
    workspace: WorkspaceOption,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="The last three are MARC records.")],
    status: StatusOption = Status.candidates,
    verdict: VerdictOption = None,
    review: ReviewOption = None,
    agency: OnlyAgencyOption = None,
    against: AgainstOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    from_year: FromYearOption = None,
    to_year: ToYearOption = None,
    batch: Annotated[
        str | None,
        typer.Option(metavar="NAME", callback=tidy_batch_name, help="Only what no batch has held, kept as this batch."),
    ] = None,
    encoding: EncodingOption = None,
    split: SplitOption = None,
    id_field: Annotated[str | None, typer.Option(metavar="TAG", help="Repeat our id in this 9xx field.")] = None,
    local_field: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="Add a field, such as '=949  \\1$aGOVDOC'. May be repeated."),
    ] = None,
    no_local_settings: Annotated[
        bool, typer.Option("--no-local-settings", help="Leave out the id field and local fields of the settings.")
    ] = False,
    output: OutputOption = None,
) -> None:
    """Write the candidates: what is unreported, tangible, possible or unchecked, and no one has turned down."""
    from govharvest.reports.cautions import before_export
    from govharvest.reports.entries import Selection
    from govharvest.reports.layouts import Layout
    from govharvest.reports.orders import Order
    from govharvest.workspace.folder import open_workspace

    layout = Layout(form.value, encoding is Encoding.marc8, split)
    selection = Selection(status is Status.all, verdict or (), review or (), since, until, from_year, to_year)
    order = Order(layout, selection, agency, against or (), id_field, local_field or (), no_local_settings)
    with open_workspace(workspace) as opened:
        check_destination(output, layout, opened)
        warn(*before_export(opened, order))
        export_batch(opened, batch, order, output) if batch else _export(opened, order, output)


def _export(workspace: "Workspace", order: "Order", output: Path | None) -> None:
    from govharvest.reports.export import Item, parts
    from govharvest.reports.orders import ordered

    written = 0
    with ordered(workspace, order) as found:

        def counting() -> Iterator[Item]:
            nonlocal written
            for _, item in found:
                written += 1
                yield item

        place = deliver(parts(counting(), order.layout), output, order.layout.split, workspace)
    if output or not written:
        chosen = order.selection
        noun = "publication" if chosen.everything or chosen.verdicts or chosen.states else "candidate"
        note(f"Wrote {counted(written, noun)} to {place}.")
