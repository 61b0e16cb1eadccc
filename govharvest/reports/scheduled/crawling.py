"""A scheduled crawl, and what there is to say of it."""

from itertools import islice

from crawler.model import Ending
from govharvest.errors import BadInput, CrawlHalted
from govharvest.pipeline import run as pipeline
from govharvest.pipeline.assessing import READING
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.scheduling import yields
from govharvest.pipeline.scheduling.jobs import Job, Result
from govharvest.pipeline.scheduling.sittings import BUDGET, HOURS, TURN, Allowance, finished_meanwhile
from govharvest.pipeline.scheduling.terms import Spent, schedule_of
from govharvest.pipeline.scheduling.turns import InTurn, TurnIsOver
from govharvest.pipeline.sources import Sources
from govharvest.reports.entries import CANDIDATE_VERDICTS
from govharvest.reports.plurals import counted
from govharvest.reports.summary import summarise
from govharvest.reports.values import Json
from govharvest.workspace import harvests, publications
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.scheduled_runs import Outcome, ScheduledRun
from govharvest.workspace.settings import AgencySettings

_PAUSES = {BUDGET: "its budget is spent", HOURS: "its hours are over", TURN: "its turn is over"}
_TITLES_TOLD = 5


def crawl(workspace: Workspace, job: Job, run: ScheduledRun, progress: Progress) -> Result:
    hours = 0 if job.forced else workspace.settings.schedule.turn_hours
    try:
        return _crawl(workspace, job, run, InTurn(progress, READING, hours))
    except TurnIsOver:
        return Result(Outcome.PAUSED, details={"paused_by": TURN, "summary": f"{_PAUSES[TURN]}, with files to read"})


def _crawl(workspace: Workspace, job: Job, run: ScheduledRun, progress: Progress) -> Result:
    if (agency := workspace.settings.agency(job.name)) is None:
        raise BadInput("The agency is no longer in the settings.")
    if not job.forced and (harvest := finished_meanwhile(workspace, agency, job.history)):
        (result,) = pipeline.reassess(workspace, pipeline.Request(Sources(), agency.name), progress)
        return Result(details=_of_a_complete_crawl(workspace, agency, job, result, harvest))
    sitting = Allowance.of(
        workspace.settings, agency, Spent.of(run.details) or Spent(run.started_at), forced=job.forced
    )
    if sitting.is_over:
        return Result(Outcome.INTERRUPTED, "Its hours ended as it began.")
    result = pipeline.run(workspace, pipeline.Request(Sources(), agency.name, options=sitting.options), progress)
    if result.ending == Ending.OUTAGE:
        raise CrawlHalted("A host is not answering, or has asked for a long wait; the next try goes on from here.")
    if cause := sitting.paused_by(result.ending):
        queued = result.harvested[-1].waiting
        allowed = {"pages": sitting.pages} if result.ending == Ending.PAGES else {"seconds": sitting.seconds}
        summary = f"{_PAUSES[cause]}, with {counted(queued, 'address', 'addresses')} in the queue"
        details = {
            "paused_by": cause,
            "queued": queued,
            "allowed": allowed if cause == BUDGET else {},
            "summary": summary,
        }
        return Result(Outcome.PAUSED, details=details)
    return Result(details=_of_a_complete_crawl(workspace, agency, job, result, result.harvested[-1].harvest))


def _of_a_complete_crawl(
    workspace: Workspace, agency: AgencySettings, job: Job, result: pipeline.RunResult, harvest: Harvest
) -> Json:
    summary = summarise(workspace, result)
    with workspace.database.reading() as connection:
        began, _ = harvests.times(connection, harvest)
        files, earlier = yields.files_of(connection, harvest.id), yields.earlier_yields(connection, agency, harvest.id)
    found = {"files": files, "publications": summary["publications"] - summary["changes"]["vanished"]}
    percent = schedule_of(workspace.settings.schedule, agency).fall_percent
    warnings = [*yields.falls(found, earlier, percent), *result.faults]
    before = job.history.last_complete.details if job.history.last_complete else {}
    new_cautions = [each for each in summary["warnings"] if each not in before.get("cautions", ())]
    return {
        "began": began.isoformat(),
        "yield": found,
        "changes": summary["changes"],
        "candidates": summary["candidates"],
        "warnings": warnings,
        "cautions": summary["warnings"],
        "summary": f"{counted(files, 'file')}, {counted(found['publications'], 'publication')}, "
        f"{summary['changes']['new']:,} new",
        "attention": [f"{agency.name}: {each}" for each in (*warnings, *new_cautions)],
        "news": _news(workspace, result, summary, before),
    }


def _news(workspace: Workspace, result: pipeline.RunResult, summary: Json, before: Json) -> list[str]:
    """A publication stays vanished from crawl to crawl, so only a rise in their number is news."""
    changes = {name: summary["changes"][name] for name in ("new", "revised", "moved")}
    changes["vanished"] = summary["changes"]["vanished"] - before.get("changes", {}).get("vanished", 0)
    told = ", ".join(f"{count:,} {name}" for name, count in changes.items() if count > 0)
    if before and not told:
        return []
    totals = f"{counted(summary['publications'], 'publication')}, of which {summary['candidates']:,} may need a record"
    titles = _new_titles(workspace, result.agency.id) if changes["new"] else []
    return [f"{result.agency.name}: {told or 'nothing new'}. It has {totals}.", *(f"  {each}" for each in titles)]


def _new_titles(workspace: Workspace, agency_id: int) -> list[str]:
    with workspace.database.reading() as connection:
        new = (each for each in publications.of_agency(connection, agency_id) if each.listed and each.change == "new")
        titles = (each.metadata.title for each in new if each.verdict.verdict in CANDIDATE_VERDICTS)
        return list(islice(filter(None, titles), _TITLES_TOLD))
