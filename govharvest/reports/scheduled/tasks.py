"""Doing one job, in its own process. Each task imports only what it needs."""

from govharvest.errors import BadInput, Regression, Stopped
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.scheduling.catalog_updates import source_name, update_catalog
from govharvest.pipeline.scheduling.jobs import Job, Result
from govharvest.pipeline.scheduling.turns import InTurn, TurnIsOver
from govharvest.reports.plurals import counted
from govharvest.workspace.folder import Workspace
from govharvest.workspace.scheduled_runs import Outcome, ScheduledRun, Task


def perform(workspace: Workspace, job: Job, run: ScheduledRun, progress: Progress) -> Result:
    if job.task == Task.CRAWL:
        from govharvest.reports.scheduled.crawling import crawl

        return crawl(workspace, job, run, progress)
    if job.task == Task.DIGEST:
        from govharvest.reports.scheduled.digests import send_digest

        return send_digest(workspace, job)
    tasks = {Task.CATALOG: _catalog, Task.RULES: _rules, Task.REPORT: _report, Task.BATCH: _batch}
    return tasks.get(job.task, _entities)(workspace, job.name, progress)


def _catalog(workspace: Workspace, name: str, progress: Progress) -> Result:
    source = next((each for each in workspace.settings.catalog_sources if source_name(each) == name), None)
    if source is None:
        raise BadInput("The source is no longer in the settings.")
    update = update_catalog(workspace, source, progress)
    report, changed = update.report, len(update.rematched)
    summary = (
        f"{counted(report.loaded, 'record')} loaded, {report.deleted:,} deleted, {counted(changed, 'verdict')} changed"
    )
    news = [f'The catalog "{update.catalog}": {summary}.'] if changed else []
    counts = {"loaded": report.loaded, "deleted": report.deleted, "total": report.total, "rematched": changed}
    return Result(details=counts | {"summary": summary, "news": news})


def _rules(workspace: Workspace, _name: str, progress: Progress) -> Result:
    from govharvest.pipeline.run import equip
    from govharvest.pipeline.scoping.examiner import examining
    from govharvest.pipeline.scoping.testing import try_rules

    with examining(workspace, equip(workspace, workspace.rule_files), progress) as examiner:
        report, _ = try_rules(examiner)
    if regressed := len(report.having("regressed")):
        raise Regression(
            f"{counted(regressed, 'document')} turned wrong; `rules test` shows which. Mend the rules, or accept that "
            "with `rules accept`."
        )
    documents = len(report.trials)
    return Result(details={"documents": documents, "summary": f"{counted(documents, 'document')}, none turned wrong"})


def _report(workspace: Workspace, name: str, progress: Progress) -> Result:
    from govharvest.reports.assessment.assessing import assess
    from govharvest.reports.assessment.formats import FORMATS
    from govharvest.reports.scheduled.outbox import made_folder
    from govharvest.workspace.saving import replacing

    format = workspace.settings.schedule.report
    path = made_folder(workspace, name) / f"report.{format}"
    found = assess(workspace, name, progress)
    with replacing(path) as out:
        FORMATS[format].write(found, out)
    return Result(details={"files": [str(path)], "summary": str(path)})


def _batch(workspace: Workspace, name: str, _progress: Progress) -> Result:
    from govharvest.reports.scheduled.deliveries import deliver_batches

    files = list(map(str, deliver_batches(workspace, name)))
    return Result(details={"files": files, "summary": ", ".join(files) or "nothing new to send"})


def _entities(workspace: Workspace, name: str, progress: Progress) -> Result:
    from govharvest.pipeline.extracting import STAGE, extract_workspace

    try:
        extract_workspace(workspace, InTurn(progress, STAGE, workspace.settings.schedule.turn_hours), name)
    except TurnIsOver:
        return Result(Outcome.POSTPONED, "Its turn is over.")
    except Stopped as error:
        return Result(Outcome.POSTPONED, str(error))
    return Result()
