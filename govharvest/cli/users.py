"""`users`."""

import sys
from enum import StrEnum
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption, WorkspaceOption
from govharvest.cli.printing import note, print_json, say
from govharvest.errors import WrongCall

if TYPE_CHECKING:
    from govharvest.workspace.users import User, Users

app = typer.Typer(help="The people who may sign in to the review pages.", no_args_is_help=True, rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME")]


class Role(StrEnum):
    reader = "reader"
    cataloguer = "cataloguer"
    admin = "admin"


@app.command()
def add(
    name: Name,
    workspace: WorkspaceOption,
    role: Annotated[Role, typer.Option(case_sensitive=False, help="Each may do all that those before it may.")],
    as_json: JsonOption = False,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    users = _users_of(workspace)
    _show(users.add(users.unused_name(name), role.value, _new_password()), as_json)


@app.command("list")
def list_users(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the users and their roles."""
    found = _users_of(workspace).all()
    for user in found:
        _show(user, as_json)
    if not found:
        note("There are no users; `users add NAME --role ROLE` adds one.")


@app.command()
def change(
    name: Name,
    workspace: WorkspaceOption,
    role: Annotated[Role | None, typer.Option(case_sensitive=False, help="The new role.")] = None,
    password: Annotated[
        bool, typer.Option("--password", help="Ask for a new password, or read it from standard input.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Give a user another role or password. A running server follows at once."""
    if not (role or password):
        raise WrongCall("Nothing was asked for; give --role, --password or both.")
    users = _users_of(workspace)
    user = users.named(name)
    _show(users.change(user.name, role.value if role else None, _new_password() if password else None), as_json)


@app.command()
def remove(name: Name, workspace: WorkspaceOption) -> None:
    """Remove a user, who is signed out at once."""
    note(f"Removed {_users_of(workspace).remove(name).name}, whose decisions are kept.")


@app.command()
def token(
    name: Name,
    workspace: WorkspaceOption,
    revoke: Annotated[bool, typer.Option("--revoke", help="End the user's token, and make no other.")] = False,
) -> None:
    """Print a new token for the API, in place of the user's earlier one."""
    users = _users_of(workspace)
    if revoke:
        note(f"{users.revoke_token(name).name} has no token now.")
    else:
        say(users.issue_token(name))
        note('It cannot be shown again. Send it in the header "Authorization: Bearer TOKEN".')


def _users_of(workspace: Path) -> "Users":
    from govharvest.workspace.folder import check_is_workspace
    from govharvest.workspace.users import Users

    check_is_workspace(workspace)
    return Users(workspace)


def _new_password() -> str:
    """It is never an argument, which other accounts and the shell's history would see."""
    from govharvest.workspace.passwords import LONGEST, SHORTEST

    if not sys.stdin.isatty():
        return sys.stdin.buffer.readline(8 * LONGEST).decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    try:
        password, again = getpass(f"New password ({SHORTEST} characters or more): "), getpass("The same again: ")
    except EOFError:
        raise WrongCall("No password was given, so nothing was changed.") from None
    if password != again:
        raise WrongCall("The two passwords differ, so nothing was changed.")
    return password


def _show(user: "User", as_json: bool) -> None:
    from govharvest.reports.user_values import listed_user

    if as_json:
        print_json(listed_user(user))
    else:
        say(f"{user.name}: {user.role}{', with a token' if user.token_hash else ''}")
