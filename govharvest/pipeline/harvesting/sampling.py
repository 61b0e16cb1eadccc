"""`run --survey`: a short crawl of every section in turn, into a scratch workspace."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.obstacles import Obstacle
from govharvest.errors import SourceFailed, WrongCall
from govharvest.pipeline.harvesting.crawling import Crawl
from govharvest.pipeline.harvesting.estimating import Estimate, estimate
from govharvest.pipeline.harvesting.planning import crawl_plan
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import Request, agency_and_sources
from govharvest.workspace import agencies, crawls, samples
from govharvest.workspace.folder import Workspace, open_workspace
from govharvest.workspace.settings import DatabaseSettings, Storage

_USUAL_SAMPLE = 300
_OVERHEAD_BYTES = 33_000  # for an address: its links, reading and assessment; see docs/long-crawls.md


@dataclass(frozen=True, slots=True)
class Survey:
    sections: list[Estimate]
    obstacles: dict[Obstacle, int]
    faults: list[str]


def survey(workspace: Workspace, request: Request, progress: Progress) -> Survey:
    chosen, sources = agency_and_sources(workspace, request)
    if sources.folders or sources.archives or request.catalog_sources:
        raise WrongCall("--survey takes start addresses only, and no folder, archive or catalog.")
    options = replace(request.options, max_pages=request.options.max_pages or _USUAL_SAMPLE)
    plan = replace(crawl_plan(workspace, sources.seeds, chosen, options), samples=True, patience=None)
    with (
        tempfile.TemporaryDirectory(prefix="govharvest-survey-", ignore_cleanup_errors=True) as folder,
        open_workspace(Path(folder), create=True) as scratch,
    ):
        scratch.settings = replace(workspace.settings, database=DatabaseSettings(), storage=Storage())
        with scratch.database.writing() as connection:
            agency = agencies.enrol(connection, None, sources.origins, scratch.settings)
        harvested = Crawl(scratch, agency.id, plan, options, progress).run()
        if harvested.fruitless:
            raise SourceFailed(" ".join(harvested.faults.values()))
        with scratch.database.reading() as connection:
            sections = estimate(samples.met(connection, harvested.harvest), plan.delay, _OVERHEAD_BYTES)
            return Survey(sections, crawls.count_obstacles(connection, harvested.harvest), [*harvested.faults.values()])
