"""`due`."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption, WorkspaceOption
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import GovharvestError, Unhealthy, WrongCall

if TYPE_CHECKING:
    from govharvest.pipeline.scheduling.agenda import Wishes
    from govharvest.workspace.folder import Workspace

_FAILURES_NAMED = 3


def due(
    workspace: WorkspaceOption,
    agency: Annotated[
        list[str] | None, typer.Option("--agency", metavar="NAME", help="Only this agency's tasks. May be repeated.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run now, whatever the interval, hours or failures.")] = False,
    forever: Annotated[bool, typer.Option("--forever", help="Do not end, but wait for what falls due.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what is due.")] = False,
    test_digest: Annotated[bool, typer.Option("--test-digest", help="Only send a test by each channel.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run what the schedule says is due: catalog updates, crawls, the rules' test, reports, batches and the digest."""
    from govharvest.cli.due_words import print_agenda
    from govharvest.pipeline.scheduling.agenda import Agenda, Wishes
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.settings import FILE_NAME

    if forever + dry_run + test_digest > 1:
        raise WrongCall("Give only one of --forever, --dry-run and --test-digest.")
    wishes = Wishes(datetime.now(UTC), tuple(agency or ()), force)
    with open_workspace(workspace, create=(workspace / FILE_NAME).is_file()) as opened:
        wishes.check(opened.settings)
        if test_digest:
            _test_digest(opened, as_json)
        elif dry_run:
            print_agenda(Agenda(opened, wishes, wishes.began), as_json)
        else:
            _run(opened, wishes, forever=forever, as_json=as_json)


def _run(workspace: "Workspace", wishes: "Wishes", *, forever: bool, as_json: bool) -> None:
    from govharvest.cli.due_words import Teller, tell_of_the_rest
    from govharvest.pipeline.scheduling.agenda import Agenda
    from govharvest.pipeline.scheduling.dispatching import Dispatcher
    from govharvest.pipeline.scheduling.jobs import title_of
    from govharvest.reports.scheduled.tasks import perform

    teller = Teller(as_json)
    with _stopped_by_sigterm() as is_stopped:
        Dispatcher(workspace, wishes, perform, teller).run(is_stopped, forever=forever)
    if is_stopped() and forever:  # or a service would count as failed for a site that was down last month
        return
    if failed := [title_of(*key) for key in teller.failed]:
        named = "; ".join(f"t{title[1:]}" for title in failed[:_FAILURES_NAMED])
        more = f"; and {len(failed) - _FAILURES_NAMED:,} more" if failed[_FAILURES_NAMED:] else ""
        raise Unhealthy(f"Failed: {named}{more}. A later `due` tries again.")
    if not (teller.has_started or is_stopped()):
        tell_of_the_rest(Agenda(workspace, wishes, datetime.now(UTC)))


@contextmanager
def _stopped_by_sigterm() -> Iterator[Callable[[], bool]]:
    received: list[int] = []
    before = signal.signal(signal.SIGTERM, lambda number, _frame: received.append(number))
    try:
        yield lambda: bool(received)
    finally:
        signal.signal(signal.SIGTERM, before)


def _test_digest(workspace: "Workspace", as_json: bool) -> None:
    from govharvest.pipeline.faults import translated
    from govharvest.reports.scheduled.digests import send_test

    if not workspace.settings.digest.channels:
        raise WrongCall(f"{workspace.settings_path} has neither `to` nor a webhook under [digest]; add one.")
    problems = []
    for channel in workspace.settings.digest.channels:
        problem = None
        try:
            warn(*send_test(workspace, channel))
        except (GovharvestError, OSError) as error:
            problems.append(problem := str(translated(error)))
        if as_json:
            print_json({"channel": channel, "sent": problem is None, "problem": problem})
        elif problem is None:
            say(f"Sent a test by {channel}.")
    if problems:
        raise Unhealthy(" ".join(problems))


def register(app: typer.Typer) -> None:
    app.command()(due)
