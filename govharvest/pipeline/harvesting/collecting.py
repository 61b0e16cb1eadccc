"""Running one crawl or import in a process of its own: Scrapy runs once in each, and pages are parsed for links."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from crawler.archiving.store import Archives
from crawler.archiving.warc import cut_torn_tails
from crawler.model import Ending, HarvestError, Ledger
from engine.confinement import confine
from govharvest.errors import GovharvestError
from govharvest.pipeline.progress import Progress, Update
from govharvest.workspace import harvests
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger

# Given the folder of WARC files, the prefix of their names, the ledger, and where to send a sentence for the operator.
Collect = Callable[[Archives, str, Ledger, Callable[[str], None]], Ending | None]
OpenLedger = Callable[[Database, Harvest], Ledger]
Meanwhile = Callable[[Callable[[], None]], None]  # is given something to call now and then while it works


@dataclass(frozen=True, slots=True)
class Outcome:
    ending: Ending = Ending.COMPLETE
    fault: str | None = None  # a sentence, if the source is at fault


@dataclass(frozen=True, slots=True)
class Harvested:
    harvest: Harvest
    captured: int
    waiting: int  # left in the queue by a pause
    faults: dict[str, str]  # a sentence for each source that failed
    fruitless: bool
    ending: Ending = Ending.COMPLETE


def mend_archives(workspace: Workspace, agency_id: int) -> None:
    """After a kill. The caller holds the agency's lock."""
    with workspace.database.reading() as connection:
        ends = harvests.committed_ends(connection)
    cut_torn_tails(workspace.archives, harvests.archive_prefix(agency_id), ends)


def collect_in_child(
    workspace: Workspace,
    harvest: Harvest,
    collect: Collect,
    progress: Progress,
    update: Update,
    open_ledger: OpenLedger = DatabaseLedger,
    meanwhile: Meanwhile | None = None,
) -> Outcome:
    """Raises if this machine is at fault. `meanwhile` is called again and again while the child works."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    arguments = collect, open_ledger, workspace.database.address, workspace.archives, harvest, sender.send
    child = context.Process(target=_collect, args=arguments)
    with receiver:
        child.start()
        sender.close()
        try:
            outcome = _Watch(workspace.database, harvest, receiver, progress, update).until_the_end(meanwhile)
        finally:
            child.kill()
            child.join()
    if isinstance(outcome, GovharvestError):
        raise outcome
    return outcome


@dataclass
class _Watch:
    database: Database
    harvest: Harvest
    child: Connection
    progress: Progress
    update: Update
    outcome: Outcome | GovharvestError | None = None
    next_count: float = 0

    def until_the_end(self, meanwhile: Meanwhile | None) -> Outcome | GovharvestError:
        while self.outcome is None:
            self.child.poll(0.3)
            self._look()
            if meanwhile and self.outcome is None:
                meanwhile(self._look)
        return self.outcome

    def _look(self) -> None:
        while self.outcome is None and self.child.poll():
            self._receive()
        if (began := time.monotonic()) >= self.next_count:
            with self.database.reading() as connection:
                captured, waiting = harvests.tally(connection, self.harvest)
            self.update(captured, captured + waiting if waiting or self.outcome else None)
            self.next_count = began + max(0.3, 50 * (time.monotonic() - began))  # counting a large crawl takes a while

    def _receive(self) -> None:
        try:
            message = self.child.recv()
        except (EOFError, BrokenPipeError):
            message = GovharvestError("The harvesting process was killed; the same command goes on from there.")
        if isinstance(message, str):
            self.progress.note(message)
        else:
            self.outcome, self.next_count = message, 0


def _collect(
    collect: Collect,
    open_ledger: OpenLedger,
    database_path: Path,
    archives: Archives,
    harvest: Harvest,
    report: Callable[[Outcome | GovharvestError | str], None],
) -> None:
    confine()
    try:
        with closing(Database(database_path)) as database:
            ledger = open_ledger(database, harvest)
            ending = collect(archives, harvests.archive_prefix(harvest.agency_id), ledger, report)
    except HarvestError as error:
        report(Outcome(fault=str(error)))
    except Exception as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        report(GovharvestError(f"The harvest stopped ({type(cause).__name__}: {cause}); what it had fetched is kept."))
    else:
        report(Outcome(ending or Ending.COMPLETE))
