"""Options that several commands share."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.errors import WrongCall

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace


def _tidy_name(name: str | None) -> str | None:
    if name is not None and not (name.strip() and " ".join(name.split()).isprintable()):
        raise typer.BadParameter("it must be the agency's name, on one line")
    return name and " ".join(name.split())


def _checked_server(url: str | None) -> str | None:
    from govharvest.workspace.settings import Grobid

    try:
        return url and Grobid(url.strip()).url
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def agency_option(explanation: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option("--agency", metavar="NAME", callback=_tidy_name, help=explanation)
    return option


def check_output(output: Path | None) -> None:
    if output and output.is_dir():
        raise WrongCall(f"{output} is a folder; name a file in it.")
    if output and not output.parent.is_dir():
        raise WrongCall(f"{output} cannot be written, since there is no folder {output.parent}.")


def check_writable(output: Path | None, workspace: "Workspace") -> None:
    check_output(output)
    if output and workspace.owns(output):
        raise WrongCall(f"{output} belongs to the workspace; name another file.")


def who(given: str | None, workspace: Path) -> str:
    from govharvest.workspace.settings import FILE_NAME
    from govharvest.workspace.settings_file import read_settings

    if name := " ".join((given or "").split() or read_settings(workspace / FILE_NAME).review.name.split()):
        return name
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # an account with no name, as in a container
        return "unknown"


WorkspaceOption = Annotated[
    Path, typer.Option("--workspace", "-w", metavar="DIR", help="The folder that holds settings, copies and results.")
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=256, metavar="N", help="Worker processes; by default one for each core.")
]
OnlyAgencyOption = Annotated[str | None, agency_option("Only this agency's.")]
RulesOption = Annotated[
    list[Path] | None, typer.Option("--rules", metavar="FILE", help="A rule file to apply last. May be repeated.")
]
ByOption = Annotated[
    str | None,
    typer.Option("--by", metavar="NAME", help="Who decides; by default the name in the settings, or your login."),
]
AgainstOption = Annotated[
    list[str] | None, typer.Option("--against", metavar="NAME", help="Use only this catalog. May be repeated.")
]
GrobidOption = Annotated[
    str | None,
    typer.Option("--grobid", metavar="URL", callback=_checked_server, help="A GROBID server to send PDF files to."),
]
