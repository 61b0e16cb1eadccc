"""What `due` prints and logs."""

import sys
from typing import Any

from govharvest.cli.logs import event, is_json
from govharvest.cli.printing import note, print_json, say
from govharvest.pipeline.scheduling.agenda import Agenda
from govharvest.pipeline.scheduling.jobs import Job, title_of
from govharvest.pipeline.scheduling.timetable import AGENCY_TASKS, State
from govharvest.reports.plurals import counted
from govharvest.reports.review_values import moment
from govharvest.workspace.scheduled_runs import FAILURES, Outcome, ScheduledRun

_PUBLIC_DETAILS = (
    *("pages", "paused_by", "queued", "yield", "changes", "candidates"),
    *("files", "loaded", "deleted", "total", "rematched", "documents"),
)
_ENDINGS: dict[str | None, str] = {
    Outcome.COMPLETE: "is done",
    Outcome.PAUSED: "has paused",
    Outcome.POSTPONED: "is put off",
    Outcome.INTERRUPTED: "was interrupted",
}


class Teller:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.has_started = False
        self.failed: dict[tuple[str, str], None] = {}

    def started(self, job: Job) -> None:
        self.has_started = True
        event("task_started", message=f"{title_of(*job.key)} begins.", **_named(*job.key))

    def noted(self, job: Job, message: str) -> None:
        event("note", message=f"{job.name or job.task}: {message}", **_named(*job.key))

    def ended(self, run: ScheduledRun) -> None:
        line, words = _ended(run), _in_words(run)
        if run.outcome in FAILURES:
            self.failed[run.task, run.agency] = None
            event("task_failed", "error", message=words, **line)
        elif is_json():
            event("task_ended", message=words, **line)
        for warning in (*run.details.get("warnings", ()), *run.details.get("cautions", ())):
            event("warning", "warning", message=f"{run.agency}: {warning}", **_named(run.task, run.agency))
        if self._as_json:
            print_json(line)
        elif run.outcome not in FAILURES and not is_json():
            say(words)
            sys.stdout.flush()

    def troubled(self, message: str) -> None:
        event("warning", "warning", message=f"Nothing can be started for now: {message}")


def print_agenda(agenda: Agenda, as_json: bool) -> None:
    jobs = agenda.jobs()
    for job in jobs:
        if as_json:
            print_json(_named(*job.key) | {"due_at": moment(job.due_at), "forced": job.forced})
        else:
            say(f"{title_of(*job.key)} {'would be forced' if job.forced else 'is due'}.")
    if not jobs:
        tell_of_the_rest(agenda)


def tell_of_the_rest(agenda: Agenda) -> None:
    """When there was nothing to start."""
    coming = [
        (each.next_at, each.agency) for each in agenda.standings if each.state in (State.WAITING, State.OUTSIDE_HOURS)
    ]
    running = sum(each.state == State.RUNNING for each in agenda.standings)
    if left := agenda.jobs():
        note(f"{counted(len(left), 'task is', 'tasks are')} due, and left to the `due` that is running.")
    elif running:
        note(f"Nothing else is due; {counted(running, 'crawl is', 'crawls are')} running.")
    elif coming:
        when, name = min((when, name) for when, name in coming if when)
        note(f"Nothing is due. Next is {name}, at {when.astimezone():%Y-%m-%d %H:%M %Z}.")
    elif all(each.state == State.OFF for each in agenda.standings):
        note('No crawl is scheduled; give an agency seeds, and set every = "monthly" for it or under [schedule].')
    else:
        note("Nothing can begin outside its hours.")


def _named(task: str, name: str) -> dict[str, Any]:
    return {"task": task, "agency": name if task in AGENCY_TASKS else None, "subject": name or None}


def _ended(run: ScheduledRun) -> dict[str, Any]:
    return _named(run.task, run.agency) | {
        "outcome": run.outcome,
        "started_at": moment(run.started_at),
        "ended_at": run.ended_at and moment(run.ended_at),
        "problem": run.problem,
        "warnings": run.details.get("warnings", []),
        "details": {key: run.details[key] for key in _PUBLIC_DETAILS if key in run.details},
    }


def _in_words(run: ScheduledRun) -> str:
    more = run.problem or run.details.get("summary")
    return (
        f"{title_of(run.task, run.agency)} {_ENDINGS.get(run.outcome, 'failed')}{f': {more}' if more else ''}".rstrip(
            "."
        )
        + "."
    )
