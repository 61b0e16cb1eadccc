"""`serve`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import ByOption, WorkspaceOption, who
from govharvest.cli.printing import command, note, warn
from govharvest.errors import WrongCall

if TYPE_CHECKING:
    from govharvest.workspace.users import Users

Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen. On any but loopback, everyone must sign in.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")]
Names = Annotated[
    list[str] | None, typer.Option("--name", metavar="HOST", help="A further name to answer to. May be repeated.")
]
PublicUrl = Annotated[str | None, typer.Option(metavar="URL", help="The address of a proxy in front of it.")]
Certificate = Annotated[Path | None, typer.Option(metavar="FILE", help="Serve HTTPS, with this PEM certificate.")]
Key = Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key, unless its file holds that.")]


def serve(
    workspace: WorkspaceOption,
    host: Host = "127.0.0.1",
    port: Port = 8765,
    sign_in: Annotated[bool, typer.Option("--sign-in", help="Have everyone sign in, on loopback too.")] = False,
    names: Names = None,
    public_url: PublicUrl = None,
    certificate: Certificate = None,
    key: Key = None,
    by: ByOption = None,
) -> None:
    """Serve the review pages and the JSON API."""
    from govharvest.review.access.exposure import exposure_of
    from govharvest.review.access.people import Person
    from govharvest.review.access.sign_in import SignIn
    from govharvest.review.app import create_app
    from govharvest.review.desk import Desk
    from govharvest.review.serving import check_certificate, listen, server_of, stopped_by_signals
    from govharvest.workspace.folder import open_workspace

    exposure = exposure_of(host, names or (), public_url, tls=certificate is not None)
    check_certificate(certificate, key)
    with open_workspace(workspace) as opened:
        users = _users_to_admit(workspace, by) if sign_in or exposure.reaches_others else None
        with listen(exposure.host, port) as listener, closing(Desk(opened)) as desk:
            port = listener.getsockname()[1]
            owner = Person(who(by, workspace), "admin")
            admitted = SignIn(users, port, exposure.is_encrypted) if users else owner
            server = server_of(create_app(desk, admitted, exposure), certificate, key)
            with stopped_by_signals(server):
                note(f"The review pages are at {exposure.address(port)} until you press Ctrl-C.")
                if users:
                    note(f"It listens on port {port} of {exposure.host}, and everyone must sign in.")
                warn(*exposure.cautions())
                server.run([listener])


def _users_to_admit(workspace: Path, by: str | None) -> "Users":
    from govharvest.workspace.users import Users

    if by:
        raise WrongCall("--by cannot be used where people sign in, since each decides under their own name.")
    if not (users := Users(workspace)).all():
        adding = command("users", "add", "NAME", "--role", "admin", "--workspace", workspace)
        raise WrongCall(f"Everyone would have to sign in, and there are no users; add one with: {adding}")
    return users
