"""Bringing sources into the workspace: beginning or resuming each harvest, and judging how it went."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crawler.archives import import_archive
from crawler.folder import import_folder
from crawler.model import Ledger, Queued
from crawler.plan import Plan
from crawler.urls import canonical
from crawler.warc import cut_torn_tails
from govharvest import __version__
from govharvest.errors import GovharvestError
from govharvest.pipeline.collecting import Collect, collect_in_child
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.sources import Sources
from govharvest.workspace import files, harvests
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger

_MOST_REDIRECTS = 30


@dataclass(frozen=True, slots=True)
class Harvested:
    harvest: Harvest
    captured: int
    waiting: int  # left in the queue by the budget
    faults: dict[str, str]  # a sentence for each source that failed
    fruitless: bool


@dataclass(frozen=True)
class Harvester:
    workspace: Workspace
    agency_id: int
    progress: Progress
    adding: bool = False  # only the sources themselves are wanted, and nothing that they link to

    def harvest(self, sources: Sources, hosts: tuple[str, ...], budget: int | None) -> Iterator[Harvested]:
        with self.workspace.database.reading() as connection:
            ends = harvests.committed_ends(connection)
        cut_torn_tails(self.workspace.archives, harvests.archive_prefix(self.agency_id), ends)
        most_bytes = self.workspace.settings.crawl.max_file_mb * 1_000_000
        for path in sources.archives:
            yield self._import(path, partial(import_archive, path, max_file_bytes=most_bytes))
        for path in sources.folders:
            yield self._import(
                path, partial(import_folder, path, max_file_bytes=most_bytes, skip=(self.workspace.root.resolve(),))
            )
        if sources.seeds:
            chosen = self.workspace.settings.crawl
            manners = chosen.delay, chosen.contact, f"govharvest/{__version__}"
            plan = Plan(sources.seeds, hosts, *manners, most_bytes, follows_links=not self.adding)
            yield self._crawl(plan, budget)

    def _import(self, path: Path, collect: Collect) -> Harvested:
        with self.workspace.database.writing() as connection:
            harvest = harvests.begin(connection, self.agency_id, [path.as_uri()], added=self.adding)
        fault = self._collect(f"Importing {path.name}", harvest, collect)
        with self.workspace.database.writing() as connection:
            captured, _ = harvests.tally(connection, harvest)
            passed_over = files.count_passed_over(connection, harvest)
            if not captured:
                fault = fault or f"{path} holds no files."
            if not fault:
                files.forget_missing(connection, harvest, canonical(path.as_uri()))
        if passed_over:
            self.progress.note(
                f"{passed_over:,} of the files in {path.name} are older than the workspace's copies, "
                "and are not assessed; to assess them, import it into a workspace of its own."
            )
        return Harvested(harvest, captured, 0, {str(path): fault} if fault else {}, fruitless=not captured)

    def _crawl(self, plan: Plan, budget: int | None) -> Harvested:
        harvest = self._begin(plan) if self.adding else self._resume(plan) or self._begin(plan)
        if fault := self._collect("Crawling", harvest, partial(_crawl, plan), budget):
            raise GovharvestError(f"{fault.rstrip('.')}; the same command goes on from where the crawl stopped.")
        problems = {seed: problem for seed in plan.seeds if (problem := self._problem_with(harvest, seed))}
        what = "address" if self.adding else "start address"
        faults = {seed: f"The {what} {seed} could not be fetched: {why}." for seed, why in problems.items()}
        fruitless = len(faults) == len(plan.seeds)
        if fruitless:  # or a mistyped address would be among the agency's problems for good
            with self.workspace.database.writing() as connection:
                files.forget_unfetched(connection, [harvest])
        with self.workspace.database.reading() as connection:
            captured, waiting = harvests.tally(connection, harvest)
        return Harvested(harvest, captured, 0 if fruitless else waiting, faults, fruitless)

    def _resume(self, plan: Plan) -> Harvest | None:
        with self.workspace.database.reading() as connection:
            earlier = harvests.of_sources(connection, self.agency_id, plan.seeds)
        harvest = next((each for each, finished in earlier.items() if not finished), None)
        if harvest:
            self.progress.note("Resuming the crawl that was left unfinished.")
            with self.workspace.database.writing() as connection:
                harvests.queue_failures_again(connection, harvest)
        return harvest

    def _begin(self, plan: Plan) -> Harvest:
        with self.workspace.database.writing() as connection:
            queued = [Queued(seed, canonical(seed)) for seed in plan.seeds]
            if not self.adding:
                files.forget_unfetched(connection, harvests.of_sources(connection, self.agency_id, plan.seeds))
                known = files.worth_another_look(connection, self.agency_id)
                queued += [Queued(url, key) for url, key in known if plan.allows(url)]
            harvest = harvests.begin(connection, self.agency_id, plan.seeds, added=self.adding)
            DatabaseLedger(self.workspace.database, harvest).queue(connection, queued)
        return harvest

    def _problem_with(self, harvest: Harvest, seed: str) -> str | None:
        key: str | None = canonical(seed)
        with self.workspace.database.reading() as connection:
            for _ in range(_MOST_REDIRECTS):
                if key is None or (answer := harvests.answer_to(connection, harvest, key)) is None:
                    return None
                if answer.problem:
                    return answer.problem
                key = answer.redirect_key
        return "it redirects in a loop"

    def _collect(self, name: str, harvest: Harvest, collect: Collect, budget: int | None = None) -> str | None:
        with self.progress.stage(name) as update:
            return collect_in_child(self.workspace, harvest, collect, update, budget)


def _crawl(plan: Plan, archives: Path, prefix: str, ledger: Ledger) -> None:
    from crawler.site import crawl

    crawl(plan, archives, prefix, ledger)
