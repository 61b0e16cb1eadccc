"""How each agency stands, whether `due` or a person runs it."""

from dataclasses import dataclass
from datetime import datetime

from crawler.model import Ending
from govharvest.errors import NotFound
from govharvest.pipeline.scheduling.timetable import Histories, Standing, State, standings
from govharvest.reports.entries import CANDIDATE_VERDICTS
from govharvest.reports.monitoring.roster import paired
from govharvest.workspace import harvests, overview
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.overview import PastHarvest
from govharvest.workspace.scheduled_runs import History
from govharvest.workspace.settings import AgencySettings

INTERRUPTED = "interrupted"


@dataclass(frozen=True, slots=True)
class AgencyStatus:
    """The fields are the keys of `status --json`."""

    name: str
    state: str
    every: str | None
    next_at: datetime | None
    waits_for: str | None
    running_since: datetime | None
    paused_by: str | None  # why a crawl that is not running is unfinished
    captured: int | None  # this and the next are of the unfinished crawl
    queued: int | None
    last_outcome: str | None
    last_complete_at: datetime | None
    failures: int
    problem: str | None
    warnings: list[str]
    files_assessed: int
    awaiting_review: int


def agency_statuses(workspace: Workspace, now: datetime, known: Histories, only: str | None) -> list[AgencyStatus]:
    pairs = _chosen(workspace, only)
    scheduled = {each.agency: each for each in standings(workspace, now, known)}
    only_id = (pairs[0][1].id if pairs[0][1] else -1) if only else None
    with workspace.database.reading() as connection:
        latest, complete = overview.latest_harvests(connection), overview.latest_harvests(connection, complete=True)
        files = overview.assessed_files(connection, only_id)
        awaiting = overview.undecided(connection, CANDIDATE_VERDICTS, only_id)
    statuses = []
    for agency, stored in pairs:
        standing = scheduled.get(agency.name) or Standing(agency.name, State.OFF, "", None, None, None, History())
        id = stored.id if stored else 0
        statuses.append(_status(workspace, standing, latest.get(id), complete.get(id), files[id], awaiting[id]))
    return statuses


def _chosen(workspace: Workspace, only: str | None) -> list[tuple[AgencySettings, StoredAgency | None]]:
    pairs = [(agency, stored) for agency, stored in paired(workspace) if only is None or agency.answers_to(only)]
    if only and not pairs:
        raise NotFound(f'{workspace.root} has no agency "{only}"; `agencies list` shows their names.')
    return pairs[:1] if only else pairs


def _status(
    workspace: Workspace,
    standing: Standing,
    latest: PastHarvest | None,
    complete: PastHarvest | None,
    files: int,
    awaiting: int,
) -> AgencyStatus:
    unfinished = latest if latest and not latest.finished_at else None
    captured, queued = _progress(workspace, unfinished) if unfinished else (None, None)
    since = standing.running_since
    if unfinished and not since and workspace.is_worked_on(unfinished.agency_id):  # by hand, and it may be assessing
        since = unfinished.started_at
    completions = filter(None, (standing.last_complete_at, complete.finished_at if complete else None))
    is_scheduled = standing.state != State.OFF and parse_interval(standing.every) is not None
    failures = standing.failures if is_scheduled else 0
    return AgencyStatus(
        name=standing.agency,
        state=State.RUNNING if since else standing.state,
        every=standing.every if is_scheduled else None,
        next_at=None if since else standing.next_at,
        waits_for=None if since else standing.waits_for,
        running_since=since,
        paused_by=_why_unfinished(unfinished) if unfinished and not since else None,
        captured=captured,
        queued=queued,
        last_outcome=standing.last_outcome or (_outcome_by_hand(latest) if latest and not since else None),
        last_complete_at=max(completions, default=None),
        failures=failures,
        problem=standing.problem if failures else None,
        warnings=standing.warnings,
        files_assessed=files,
        awaiting_review=awaiting,
    )


def _progress(workspace: Workspace, of: PastHarvest) -> tuple[int, int]:
    with workspace.database.reading() as connection:
        return harvests.tally(connection, harvests.Harvest(of.id, of.agency_id))


def _why_unfinished(harvest: PastHarvest) -> str:
    return INTERRUPTED if harvest.ending in (None, Ending.COMPLETE, harvests.FAILED) else str(harvest.ending)


def _outcome_by_hand(harvest: PastHarvest) -> str:
    if harvest.finished_at:
        return "failed" if harvest.ending == harvests.FAILED else "complete"
    return INTERRUPTED if _why_unfinished(harvest) == INTERRUPTED else "paused"
