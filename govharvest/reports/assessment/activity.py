"""What each crawl is doing now, and how far it has come."""

from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import Connection

from crawler.model import Ending
from govharvest.errors import NotFound
from govharvest.reports.assessment.tallies import standing
from govharvest.reports.crawls import all_crawls, crawl_line
from govharvest.reports.values import Json
from govharvest.workspace import census, crawls
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.census import Visit
from govharvest.workspace.crawls import StoredCrawl
from govharvest.workspace.folder import Workspace

RUNNING, INTERRUPTED = "running", "interrupted"
_LATEST = 8
_Choice = Callable[[list[StoredCrawl]], Sequence[StoredCrawl]]


def find_crawl(workspace: Workspace, number: int) -> tuple[StoredAgency, StoredCrawl]:
    for owner, crawl in all_crawls(workspace, None):
        if crawl.harvest.id == number:
            return owner, crawl
    raise NotFound(f"There is no crawl {number}.")


def crawl_lines(workspace: Workspace, wanted: Sequence[tuple[StoredAgency, StoredCrawl]]) -> list[Json]:
    numbers = {crawl.harvest.id for _, crawl in wanted}
    lines = {
        line["crawl"]: line
        for owner in {owner for owner, _ in wanted}
        for line in _lines(workspace, owner, lambda every: [each for each in every if each.harvest.id in numbers])
    }
    return [lines[crawl.harvest.id] for _, crawl in wanted]


def progress_of(workspace: Workspace, number: int) -> Json:
    owner, crawl = find_crawl(workspace, number)
    (line,) = crawl_lines(workspace, [(owner, crawl)])
    return line | _stages(workspace, crawl)


def under_way(workspace: Workspace, agency: str | None, since: datetime) -> list[Json]:
    """The crawls that are unfinished, or were so at that time. A running one comes with its progress."""

    def were_open(every: list[StoredCrawl]) -> list[StoredCrawl]:
        stands = standing(every)
        return [each for each in stands if not each.finished_at or each.finished_at > since]

    lines = [line for owner in workspace.agencies(agency) for line in _lines(workspace, owner, were_open)]
    return [
        line | _stages(workspace, find_crawl(workspace, line["crawl"])[1]) if line["activity"] == RUNNING else line
        for line in lines
    ]


def _lines(workspace: Workspace, owner: StoredAgency, chosen: _Choice) -> list[Json]:
    # Asked before and after, or a run that ends or begins in between would seem to have been interrupted.
    was_worked_on = workspace.is_worked_on(owner.id)
    with workspace.database.reading() as connection:
        every = crawls.of_agency(connection, owner.id)
        unended = [each for each in every if not each.finished_at and each.ending in (None, Ending.COMPLETE)]
        if unended and (was_worked_on or workspace.is_worked_on(owner.id)):
            activities = {_last_active(connection, unended): RUNNING}
        else:
            activities = dict.fromkeys(unended, INTERRUPTED)
        return [crawl_line(connection, owner, each) | {"activity": activities.get(each)} for each in chosen(every)]


def _last_active(connection: Connection, unended: Sequence[StoredCrawl]) -> StoredCrawl:
    """A run works on one crawl at a time. The others were left by runs on other sources."""

    def last_sign(crawl: StoredCrawl) -> datetime:
        return max([crawl.started_at, *(it.captured_at for it in census.latest_visits(connection, crawl.harvest, 1))])

    return max(unended, key=last_sign) if len(unended) > 1 else unended[0]


def _stages(workspace: Workspace, crawl: StoredCrawl) -> Json:
    with workspace.database.reading() as connection:
        fetched, read, assessed = census.count_stages(connection, crawl.harvest)
        latest = census.latest_visits(connection, crawl.harvest, _LATEST)
    return {"fetched": fetched, "read": read, "assessed": assessed, "latest": list(map(_visit, latest))}


def _visit(visit: Visit) -> Json:
    stage = "assessed" if visit.outcome else "read" if visit.is_read else "fetched" if visit.sha256 else "tried"
    redirect = visit.redirect_key and f"it redirects to {visit.redirect_key}"
    return {
        "url": visit.url,
        "at": visit.captured_at.isoformat(timespec="seconds"),
        "role": visit.role,
        "file": visit.file_id,
        "stage": stage,
        "outcome": visit.outcome,
        "reason": visit.problem or visit.file_problem or redirect,
    }
