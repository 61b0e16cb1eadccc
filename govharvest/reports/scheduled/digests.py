"""The digest: what needs a person, and what is new."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from govharvest.pipeline.scheduling.jobs import Job, Result
from govharvest.pipeline.scheduling.timetable import State, standings
from govharvest.pipeline.scheduling.untold import untold
from govharvest.reports.plurals import counted
from govharvest.reports.scheduled.channels import send
from govharvest.workspace import scheduled_runs
from govharvest.workspace.folder import Workspace
from govharvest.workspace.schedule_settings import MAIL, WEBHOOK

_MOST_LINES = {MAIL: 2000, WEBHOOK: 30}  # of each part; chat services refuse long messages
_MOST_IN_A_LINE = 400
_OVERDUE_NAMED = 5


def send_digest(workspace: Workspace, job: Job) -> Result:
    now = datetime.now(UTC)
    if not (runs := untold(workspace, job.name, job.history, now)):
        return Result(details={"summary": "nothing to tell"})
    attention = [*(line for run in runs for line in run.details.get("attention", ())), *_overdue(workspace, now)]
    news = [line for run in runs for line in run.details.get("news", ())]
    parts = {"Needs a person": attention, "New": news}
    body = [line for heading, lines in parts.items() for line in _part(heading, lines, _MOST_LINES[job.name])]
    needs = f"{counted(len(attention), 'thing needs', 'things need')} a person" if attention else "news"
    warnings = send(workspace, job.name, f"govharvest: {needs}", "\n".join([*body, _signature(workspace)]))
    with workspace.database.writing() as connection:
        scheduled_runs.note_told(connection, (run.id for run in runs), job.name)
    return Result(details={"warnings": warnings, "summary": f"the news of {counted(len(runs), 'task')}"})


def send_test(workspace: Workspace, channel: str) -> list[str]:
    return send(workspace, channel, "govharvest: a test", f"Digests will come this way.\n\n{_signature(workspace)}")


def _overdue(workspace: Workspace, now: datetime) -> Iterator[str]:
    if late := [each.agency for each in standings(workspace, now) if each.state == State.OVERDUE]:
        named = ", ".join(late[:_OVERDUE_NAMED])
        yield f"{counted(len(late), 'crawl is', 'crawls are')} overdue, among them {named}; `status` lists them."


def _part(heading: str, lines: Sequence[str], most: int) -> list[str]:
    """A line that begins with spaces belongs to the one before it. Such lines are the first to be left out."""
    if len(lines) > most:
        lines = [line for line in lines if not line.startswith(" ")]
    shown = [f"{'    ' if line.startswith(' ') else '- '}{_one_line(line)}" for line in lines[:most]]
    more = [f"- and {len(lines) - most:,} more; see `govharvest status`"] if len(lines) > most else []
    return [f"{heading}:", *shown, *more, ""] if lines else []


def _one_line(text: str) -> str:
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return line if len(line) <= _MOST_IN_A_LINE else f"{line[:_MOST_IN_A_LINE]}..."


def _signature(workspace: Workspace) -> str:
    return _one_line(f"From the workspace {workspace.root.resolve()}")
