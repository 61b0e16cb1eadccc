"""What `run` does once its options are read, and how it ends."""

from crawler.model import Ending
from govharvest.cli.bars import Bars
from govharvest.cli.closing_words import print_summary
from govharvest.cli.crawl_words import print_survey
from govharvest.cli.printing import print_json, warn
from govharvest.errors import CrawlHalted, SourceFailed, Stopped, WorkspaceBusy
from govharvest.pipeline import run as pipeline
from govharvest.pipeline.harvesting import sampling
from govharvest.reports.crawls import survey_value
from govharvest.reports.summary import summarise
from govharvest.workspace.folder import Workspace


def run(workspace: Workspace, request: pipeline.Request, *, no_fetch: bool, as_json: bool) -> None:
    results = pipeline.reassess(workspace, request, Bars()) if no_fetch else [pipeline.run(workspace, request, Bars())]
    several = len(workspace.agencies()) > 1
    warnings: list[str] = []
    for result in results:
        summary = summarise(workspace, result)
        warnings += summary["warnings"]
        if as_json:
            print_json(summary)
        else:
            print_summary(summary, workspace.root, *(["--agency", result.agency.name] if several else []))
    warn(*dict.fromkeys(warnings))
    if workspace.settings.entities.after_run:
        _extract_entities(workspace, results)
    if faults := results[0].faults:
        raise SourceFailed(" ".join(faults))
    if results[0].ending == Ending.OUTAGE:
        raise CrawlHalted(
            "The crawl has paused, since a host is not answering or has asked for a long wait; "
            "later, the same command goes on."
        )


def _extract_entities(workspace: Workspace, results: list[pipeline.RunResult]) -> None:
    from govharvest.cli.entity_words import report
    from govharvest.pipeline.extracting import extract_workspace

    try:
        for result in results:
            report(extract_workspace(workspace, Bars(), result.agency.name), with_table=False)
    except (WorkspaceBusy, Stopped) as error:
        warn(f"{str(error).partition(';')[0]}, so the other entities are left to the next `run` or `entities`.")


def survey(workspace: Workspace, request: pipeline.Request, *, as_json: bool) -> None:
    found = sampling.survey(workspace, request, Bars())
    (print_json if as_json else print_survey)(survey_value(found))
    if found.faults:
        raise SourceFailed(" ".join(found.faults))
