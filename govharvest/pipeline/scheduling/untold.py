"""The runs whose news a digest's channel has not had."""

from datetime import datetime, timedelta

from govharvest.workspace import scheduled_runs
from govharvest.workspace.folder import Workspace
from govharvest.workspace.scheduled_runs import History, ScheduledRun, Task

_LOOKING_BACK = timedelta(days=7)  # so a new channel is not sent the news of years


def untold(workspace: Workspace, channel: str, digests: History, now: datetime) -> list[ScheduledRun]:
    since = (digests.runs[0].started_at if digests.runs else now) - _LOOKING_BACK
    with workspace.database.reading() as connection:
        runs = scheduled_runs.ended_since(connection, since)
    return [
        run
        for run in runs
        if (run.details.get("news") or run.details.get("attention"))
        and channel not in run.told
        and (run.task, run.agency) != (Task.DIGEST, channel)
    ]
