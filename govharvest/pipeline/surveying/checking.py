"""Trying a catalog's addresses on the agency's own hosts, with the crawler's manners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from crawler.bounds import Bounds
from crawler.model import Queued
from crawler.urls import canonical
from govharvest.errors import GovharvestError
from govharvest.pipeline.catalogs import open_catalogs
from govharvest.pipeline.harvesting.collecting import Harvester
from govharvest.pipeline.harvesting.crawl_job import CrawlJob
from govharvest.pipeline.harvesting.leasing import LeaseTerms
from govharvest.pipeline.harvesting.mending import mend_archives
from govharvest.pipeline.harvesting.planning import single_plan
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.surveying.answers import Answer, Answers, place_of
from govharvest.pipeline.surveying.owners import Owner
from govharvest.pipeline.surveying.records import Holding
from govharvest.workspace import agencies, harvests
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.link_checks import CheckLedger

_MOST_BYTES = 1_000_000  # only the answer is wanted, and not the file
_GOOD_FOR = timedelta(days=90)
_RETRY_AFTER = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Checked:
    owner: Owner
    tried: int
    left: int


def check_links(workspace: Workspace, owner: Owner, catalogs: Sequence[str], limit: int, progress: Progress) -> Checked:
    due = _due(workspace, owner, catalogs)
    if not due:
        return Checked(owner, 0, 0)
    with workspace.database.writing() as connection:
        agency = owner.stored or agencies.enrol(connection, owner.settings, (), workspace.settings)
    with workspace.working_on(agency.id, agency.name):
        _fetch(workspace, agency, owner.bounds, due[:limit], progress)
    return Checked(replace(owner, stored=agency), len(due[:limit]), len(due[limit:]))


def _due(workspace: Workspace, owner: Owner, names: Sequence[str]) -> list[str]:
    """Those never tried, and then those that failed or were tried long ago, the oldest first."""
    with open_catalogs(workspace, names) as catalogs:
        records = (Holding.of(entry) for catalog in catalogs for entry in owner.holder().records_in(catalog))
        urls = {place_of(canonical(url)): url for each in records for url in each.urls if owner.bounds.allows(url)}
    with workspace.database.reading() as connection:
        answers = Answers(connection, owner.id, urls.values())
        due = [(answer.at, url) for url in urls.values() if _is_due(answer := answers.to(url))]
    return [url for _, url in sorted(due, key=lambda pair: pair[0].timestamp() if pair[0] else 0)]


def _is_due(answer: Answer) -> bool:
    lasts = _RETRY_AFTER if answer.state == "failed" else _GOOD_FOR
    return answer.at is None or datetime.now(UTC) - answer.at > lasts


def _fetch(workspace: Workspace, agency: StoredAgency, bounds: Bounds, urls: Sequence[str], progress: Progress) -> None:
    plan = replace(single_plan(workspace.settings.crawl, bounds), max_file_bytes=_MOST_BYTES)
    with workspace.database.writing() as connection:
        harvest = harvests.begin(connection, agency.id, bounds.seeds, added=True)
        CheckLedger(workspace.database, harvest).queue(connection, [Queued(url, canonical(url)) for url in urls])
    try:
        mend_archives(workspace, agency.id)
        with progress.stage("Checking links") as update:
            job = CrawlJob(plan, LeaseTerms(workspace.settings.cluster.lease_seconds))
            fault = Harvester(workspace, harvest, job, CheckLedger).run(progress.note, update).fault
    finally:  # a check is never resumed: the next one finds for itself what is still untried
        with workspace.database.writing() as connection:
            harvests.finish(connection, harvest)
    if fault:
        raise GovharvestError(f"{fault.rstrip('.')}; the answers so far are kept, and the same command goes on.")
