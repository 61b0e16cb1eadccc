"""`status`, `doctor` and `metrics`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, OnlyAgencyOption, OutputOption, WorkspaceOption
from govharvest.cli.printing import print_json, say
from govharvest.errors import Unhealthy, WrongCall

Check = Annotated[bool, typer.Option("--check", help="End with status 13 if anything is overdue or failing.")]
AnyWorkspace = Annotated[
    Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Check it too, and all that its settings need.")
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve them until stopped.")]
Host = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where to listen; by default 127.0.0.1.")]


def register(app: typer.Typer) -> None:
    for command in (status, doctor, metrics):
        app.command()(command)


def status(
    workspace: WorkspaceOption, agency: OnlyAgencyOption = None, check: Check = False, as_json: JsonOption = False
) -> None:
    """Tell what is running, due, overdue, failing or awaiting review."""
    from govharvest.cli.status_words import print_status, trouble
    from govharvest.reports.monitoring.status import status_of, status_value
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        found = status_of(opened, datetime.now(UTC), agency)
    print_json(status_value(found)) if as_json else print_status(found)
    if check and not found.is_healthy:
        raise Unhealthy(trouble(found))


def doctor(workspace: AnyWorkspace = None, as_json: JsonOption = False) -> None:
    """Check that the installation has all that it needs, and say how to mend it."""
    from govharvest.reports.monitoring.doctor import examine
    from govharvest.reports.monitoring.doctor.findings import MISSING

    failed = []
    for each in examine(workspace):
        failed += [each.check] * (each.result == MISSING)
        if as_json:
            print_json({"check": each.check, "result": each.result, "message": each.message, "remedy": each.remedy})
        else:
            say(f"{each.result:8} {each.check:11} {each.message}")
            if each.remedy:
                say(f"{'':20} {each.remedy}")
    if failed:
        raise Unhealthy(f"Something needed is missing or faulty: {', '.join(dict.fromkeys(failed))}.")


def metrics(workspace: WorkspaceOption, output: OutputOption = None, port: Port = None, host: Host = None) -> None:
    """Print, write or serve the status as metrics for Prometheus."""
    from govharvest.cli.metrics import serve, write

    if port is not None and output:
        raise WrongCall("Give either --output or --port.")
    if host is not None and (port is None or not host.strip()):
        raise WrongCall("--host needs an address, and --port.")
    write(workspace, output) if port is None else serve(workspace, (host or "127.0.0.1").strip(" []"), port)
