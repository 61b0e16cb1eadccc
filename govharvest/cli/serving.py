"""`serve`."""

from contextlib import closing
from typing import Annotated

import typer

from govharvest.cli.options import ByOption, WorkspaceOption, who
from govharvest.cli.printing import warn


def serve(
    workspace: WorkspaceOption,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = 8765,
    by: ByOption = None,
) -> None:
    """Serve the review pages and the JSON API."""
    from govharvest.review.access.people import Person
    from govharvest.review.app import create_app
    from govharvest.review.desk import Desk
    from govharvest.review.serving import listen, server_of
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, listen("127.0.0.1", port) as listener, closing(Desk(opened)) as desk:
        app = create_app(desk, Person(who(by or opened.settings.review.name), "admin"))
        warn(f"The review pages are at http://127.0.0.1:{listener.getsockname()[1]}/ until you press Ctrl-C.")
        server_of(app).run([listener])
