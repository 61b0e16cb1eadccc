"""Bringing sources into the workspace. Each is harvested in a process of its own, since Scrapy runs once in each."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection as Pipe
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from crawler.archives import import_archive
from crawler.folder import import_folder
from crawler.model import HarvestError, Ledger, Queued
from crawler.plan import Plan
from crawler.urls import canonical
from crawler.warc import cut_torn_tails
from engine.confinement import confine
from govharvest import __version__
from govharvest.errors import GovharvestError
from govharvest.pipeline.progress import Progress, Update
from govharvest.pipeline.sources import Sources
from govharvest.workspace import files, harvests
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger

Collect = Callable[[Path, str, Ledger], None]  # given the folder of WARC files and the prefix of their names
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
            plan = Plan(sources.seeds, hosts, chosen.delay, chosen.contact, f"govharvest/{__version__}", most_bytes)
            yield self._crawl(plan, budget)

    def _import(self, path: Path, collect: Collect) -> Harvested:
        with self.workspace.database.writing() as connection:
            harvest = harvests.begin(connection, self.agency_id, [path.as_uri()])
        fault = self._collect(f"Importing {path.name}", harvest, collect)
        with self.workspace.database.writing() as connection:
            captured = harvests.count_captured(connection, harvest)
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
        harvest = self._resume(plan) or self._begin(plan)
        if fault := self._collect("Crawling", harvest, partial(_crawl, plan), budget):
            raise GovharvestError(f"{fault.rstrip('.')}; the same command goes on from where the crawl stopped.")
        problems = {seed: problem for seed in plan.seeds if (problem := self._problem_with(harvest, seed))}
        faults = {seed: f"The start address {seed} could not be fetched: {why}." for seed, why in problems.items()}
        fruitless = len(faults) == len(plan.seeds)
        if fruitless:  # or a mistyped address would be among the agency's problems for good
            with self.workspace.database.writing() as connection:
                files.forget_unfetched(connection, [harvest])
        captured, waiting = self._counts(harvest)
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
            files.forget_unfetched(connection, harvests.of_sources(connection, self.agency_id, plan.seeds))
            harvest = harvests.begin(connection, self.agency_id, plan.seeds)
            seeds = [Queued(seed, canonical(seed)) for seed in plan.seeds]
            known = [Queued(url, key) for url, key in files.worth_another_look(connection, self.agency_id)]
            queued = [*seeds, *(each for each in known if plan.allows(each.url))]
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
        """Returns a sentence if the source is at fault, and raises if this machine is."""
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        arguments = collect, self.workspace.database.path, self.workspace.archives, harvest, budget, sender
        child = context.Process(target=_collect_in_child, args=arguments)
        with receiver, self.progress.stage(name) as update:
            child.start()
            sender.close()
            try:
                self._watch(harvest, receiver, update)
                result: str | GovharvestError | None = receiver.recv()
            except (EOFError, BrokenPipeError):
                result = GovharvestError("The harvesting process was killed; the same command goes on from there.")
            finally:
                child.kill()
                child.join()
        if isinstance(result, GovharvestError):
            raise result
        return result

    def _watch(self, harvest: Harvest, receiver: "Pipe[object, object]", update: Update) -> None:
        pause, ended = 0.3, False
        while not ended:
            ended, began = receiver.poll(pause), time.monotonic()
            captured, waiting = self._counts(harvest)
            update(captured, captured + waiting if waiting or ended else None)
            pause = max(0.3, 20 * (time.monotonic() - began))  # counting a large crawl takes a while

    def _counts(self, harvest: Harvest) -> tuple[int, int]:
        with self.workspace.database.reading() as connection:
            return harvests.count_captured(connection, harvest), harvests.count_waiting(connection, harvest)


def _crawl(plan: Plan, archives: Path, prefix: str, ledger: Ledger) -> None:
    from crawler.site import crawl

    crawl(plan, archives, prefix, ledger)


def _collect_in_child(
    collect: Collect,
    database_path: Path,
    archives: Path,
    harvest: Harvest,
    budget: int | None,
    sender: "Pipe[object, object]",
) -> None:
    confine()
    result: str | GovharvestError | None = None
    try:
        with closing(Database(database_path)) as database:
            collect(archives, harvests.archive_prefix(harvest.agency_id), DatabaseLedger(database, harvest, budget))
    except HarvestError as error:
        result = str(error)
    except Exception as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        result = GovharvestError(f"The harvest stopped ({type(cause).__name__}: {cause}); what it had fetched is kept.")
    sender.send(result)
