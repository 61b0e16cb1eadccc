"""`crawler`."""

import signal
import threading
from typing import Annotated

import typer

from govharvest.cli.options import WorkspaceOption
from govharvest.cli.printing import note


def register(app: typer.Typer) -> None:
    app.command()(crawler)


def crawler(
    workspace: WorkspaceOption,
    crawls: Annotated[
        int, typer.Option(min=1, max=256, metavar="N", help="How many agencies' crawls to take part in at once.")
    ] = 4,
) -> None:
    """Lend this machine to the crawls of a PostgreSQL workspace, until it is stopped."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.harvesting.lending import Lender
    from govharvest.workspace.folder import open_workspace

    stop, progress = threading.Event(), Bars()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with open_workspace(workspace) as opened:
        lender = Lender(opened, crawls, progress, stop)
        note(f"The crawler {lender.name} is waiting for crawls to join.")
        lender.serve()
