"""One crawl of an agency's seeds: beginning or resuming it, running it, and judging how it went."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from crawler import steps
from crawler.model import Ending, Queued
from crawler.plan import Plan
from crawler.steering import following
from crawler.steering.ranking import Priority
from crawler.urls import is_loopback
from engine.runner import Limits
from govharvest.errors import CrawlHalted, GovharvestError
from govharvest.pipeline.harvesting import hosting, reach
from govharvest.pipeline.harvesting.collecting import Harvested, Harvester, Meanwhile
from govharvest.pipeline.harvesting.crawl_job import CrawlJob
from govharvest.pipeline.harvesting.planning import CrawlOptions
from govharvest.pipeline.progress import Progress
from govharvest.workspace import differences, files, harvests
from govharvest.workspace.folder import Workspace
from govharvest.workspace.frontier import Frontier
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.revisits import Revisits

_MOST_REDIRECTS = 30
_QUEUED_AT_A_TIME = 2000
_LONGEST_STALL = timedelta(days=7)  # then a host is taken to be gone for good, and the crawl may end without it
_WORTH_A_SECOND_TRY_AFTER = 600  # seconds


class Crawl:
    """With a plan that follows no links, it is a fetch of single addresses, and is never resumed."""

    def __init__(
        self, workspace: Workspace, agency_id: int, plan: Plan, options: CrawlOptions, progress: Progress
    ) -> None:
        self._workspace, self._plan, self._options, self._progress = workspace, plan, options, progress
        self._seeds, self._began = plan.bounds.seeds, time.monotonic()
        self._queued_requisites: set[str] = set()
        with workspace.database.writing() as connection:
            self.harvest = self._resume(connection, agency_id) or self._begin(connection, agency_id)
            self.started_at, stalled_since = harvests.times(connection, self.harvest)
            self._queue(connection, steps.first_steps(plan.recipes))
            self._captured_before, _ = harvests.tally(connection, self.harvest)
        if plan.follows_links:
            reach.adopt(workspace.database, self.harvest, plan)
        if stalled_since and datetime.now(UTC) - stalled_since > _LONGEST_STALL:
            self._plan = replace(plan, patience=None)

    def run(self, meanwhile: Meanwhile | None = None) -> Harvested:
        if not self._workspace.settings.crawl.contact and not all(map(is_loopback, self._seeds)):
            self._progress.note(
                "No contact is set, so the site's webmaster cannot reach you; put yours under [crawl] in the settings."
            )
        ending = self._fetch("Crawling", self._plan, meanwhile)
        if ending == Ending.COMPLETE and time.monotonic() - self._began >= _WORTH_A_SECOND_TRY_AFTER:
            with self._workspace.database.writing() as connection:
                harvests.queue_failures_again(connection, self.harvest)
            ending = self._fetch_what_is_left("Trying failures again", meanwhile)
        if reach.shuts_out_the_site(self._workspace.database, self.harvest, self._plan.bounds):
            self._progress.note(
                "`paths` and `exclude` leave out every link of the start pages. Check the options, and the agency's "
                f"entry in {self._workspace.settings_path}, where its first run saves them."
            )
        problems = {seed: problem for seed in self._seeds if (problem := self._problem_with(seed))}
        what = "start address" if self._plan.follows_links else "address"
        faults = {seed: f"The {what} {seed} could not be fetched: {why}." for seed, why in problems.items()}
        with self._workspace.database.reading() as connection:  # a sitemap or a known address may have served
            is_fruitless = len(faults) == len(self._seeds) and not harvests.has_or_awaits_files(
                connection, self.harvest
            )
        if faults and self._plan.optional_seeds and not is_fruitless:
            self._progress.note(
                f"{len(faults):,} of the {len(self._seeds):,} start addresses gave nothing; `crawls report` says why."
            )
            faults = {}
        return self._judged(ending, faults, fruitless=is_fruitless)

    def queue_requisites(self) -> None:
        """Of the pages that are in publications by now."""
        with self._workspace.database.reading() as connection:
            urls = dict.fromkeys(files.requisites_of_publications(connection, self.harvest.agency_id))
        found = following.requisites(self._plan, (url for url in urls if url not in self._queued_requisites))
        for start in range(0, len(found), _QUEUED_AT_A_TIME):  # the crawl's own commits wait meanwhile
            with self._workspace.database.writing() as connection:
                self._queue(connection, found[start : start + _QUEUED_AT_A_TIME])
        self._queued_requisites.update(urls)

    def fetch_requisites(self, so_far: Harvested) -> Harvested:
        self.queue_requisites()
        is_paused = so_far.ending != Ending.COMPLETE
        ending = so_far.ending if is_paused else self._fetch_what_is_left("Fetching page requisites")
        return self._judged(ending, so_far.faults, fruitless=False)

    def _fetch_what_is_left(self, stage: str, meanwhile: Meanwhile | None = None) -> Ending:
        """Within what is left of the run's budgets."""
        with self._workspace.database.reading() as connection:
            captured, waiting = harvests.tally(connection, self.harvest)
        pages = self._plan.max_pages and max(0, self._plan.max_pages - (captured - self._captured_before))
        seconds = self._plan.max_seconds and self._plan.max_seconds - (time.monotonic() - self._began)
        if not waiting:
            return Ending.COMPLETE
        return self._fetch(stage, replace(self._plan, max_pages=pages, max_seconds=seconds), meanwhile)

    def _fetch(self, stage: str, plan: Plan, meanwhile: Meanwhile | None) -> Ending:
        workspace, reading = self._workspace, self._workspace.settings.reading
        if self._options.stop_at:
            left = (self._options.stop_at - datetime.now(UTC)).total_seconds()
            plan = replace(plan, max_seconds=left if plan.max_seconds is None else min(left, plan.max_seconds))
        skips = self._options.skip_out_of_scope or workspace.settings.crawl.skip_out_of_scope
        revisits = Revisits(self.harvest, conditional=not self._options.refetch, skips_unwanted=skips)
        ledger = partial(DatabaseLedger, revisits=revisits if plan.follows_links else None)
        with self._progress.stage(stage) as update, hosting.sitting(workspace, plan, revisits) as terms:
            job = CrawlJob(plan, terms, Limits(reading.seconds_per_file, reading.memory_mb))
            outcome = Harvester(workspace, self.harvest, job, ledger).run(self._progress.note, update, meanwhile)
        if outcome.fault:
            raise GovharvestError(
                f"{outcome.fault.rstrip('.')}; the same command goes on from where the crawl stopped."
            )
        if outcome.ending == Ending.DISK:  # at once, since assessing takes room too
            with workspace.database.writing() as connection:
                harvests.note_ending(connection, self.harvest, Ending.DISK)
            raise CrawlHalted(
                f"The crawl has paused, since it would leave less than {workspace.settings.crawl.min_free_mb:,} MB "
                f"(min_free_mb) on the disk of {workspace.root}; make room, and the same command goes on."
            )
        return outcome.ending

    def _judged(self, ending: Ending, faults: dict[str, str], *, fruitless: bool) -> Harvested:
        with self._workspace.database.writing() as connection:
            if fruitless:  # or a mistyped address would be among the agency's problems for good
                files.forget_unfetched(connection, [self.harvest])
            has_failed = fruitless or (faults and ending == Ending.COMPLETE)
            harvests.note_ending(connection, self.harvest, harvests.FAILED if has_failed else ending)
            captured, waiting = harvests.tally(connection, self.harvest)
        return Harvested(self.harvest, captured, 0 if fruitless else waiting, faults, fruitless, ending)

    def _resume(self, connection: Connection, agency_id: int) -> Harvest | None:
        earlier = harvests.of_sources(connection, agency_id, self._seeds) if self._plan.follows_links else {}
        harvest = next((each for each, finished in earlier.items() if not finished), None)
        if harvest and self._options.restart:
            harvests.finish(connection, harvest)
            return None
        if harvest:
            self._progress.note("Resuming the crawl that was left unfinished.")
            harvests.queue_failures_again(connection, harvest)
            harvests.note_ending(connection, harvest, None)
        return harvest

    def _begin(self, connection: Connection, agency_id: int) -> Harvest:
        queued = [Queued(seed, self._plan.spelling.key(seed)) for seed in self._seeds]
        if self._plan.follows_links:
            files.forget_unfetched(connection, harvests.of_sources(connection, agency_id, self._seeds))
            queued += filter(None, (self._again(*each) for each in files.worth_another_look(connection, agency_id)))
        self.harvest = harvests.begin(connection, agency_id, self._seeds, added=not self._plan.follows_links)
        self._queue(connection, queued)
        return self.harvest

    def _again(self, url: str, key: str) -> Queued | None:
        bounds = self._plan.bounds
        hops = 0 if bounds.has_host(url) else bounds.document_hops
        if url.startswith("file:") or bounds.objection(url, hops):
            return None
        return Queued(url, key, depth=1, hops=hops, priority=Priority.DOCUMENT)

    def _queue(self, connection: Connection, found: list[Queued]) -> None:
        Frontier(self.harvest.id).add(connection, found)

    def _problem_with(self, seed: str) -> str | None:
        key: str | None = self._plan.spelling.key(seed)
        with self._workspace.database.reading() as connection:
            for _ in range(_MOST_REDIRECTS):
                if key is None or (answer := differences.got(connection, self.harvest, key)) is None:
                    return None
                if answer.problem:
                    return answer.problem
                key = answer.redirect_key
        return "it redirects in a loop"
