"""The labelled sets that `templates test` and `train` take: lists, and a workspace's accepted publications."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.errors import BadInput, WrongCall

if TYPE_CHECKING:
    from govharvest.pipeline.labelled import Labelled

AcceptedOption = Annotated[
    bool, typer.Option("--accepted", help="Use the workspace's accepted publications, as people left them.")
]
_ACCEPTED = "accepted publications"


def labelled_sets(listings: Sequence[Path], root: Path | None, *, accepted: bool) -> dict[str, list["Labelled"]]:
    from govharvest.pipeline.labelled import read_labelled
    from govharvest.pipeline.templating.fetching import accepted_in
    from govharvest.workspace.folder import open_workspace

    if not (listings or accepted):
        raise WrongCall("Name a labelled list, or give --accepted with a --workspace.")
    sets = {str(listing): read_labelled(listing) for listing in listings}
    if not accepted:
        return sets
    if root is None:
        raise WrongCall("--accepted takes the publications of a workspace; name it with --workspace.")
    with open_workspace(root) as workspace:
        found = accepted_in(workspace)
    if not (found or sets):
        raise BadInput(f"No publication has been accepted in {root} yet.")
    return sets | ({_ACCEPTED: found} if found else {})
