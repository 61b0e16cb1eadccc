"""Running one crawl or import in a process of its own: Scrapy runs once in each, and pages are parsed for links."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from crawler.archiving.store import Archives, StoreUnavailable
from crawler.model import Ending, HarvestError
from engine.confinement import confine
from govharvest.errors import GovharvestError
from govharvest.pipeline import faults
from govharvest.pipeline.progress import Update
from govharvest.workspace import harvests
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger, SittingEnded

Note = Callable[[str], None]  # takes a sentence for the operator
# Given the folder of WARC files, the prefix of their names, and the ledger.
Collect = Callable[[Archives, str, DatabaseLedger, Note], Ending | None]
OpenLedger = Callable[[Database, Harvest], DatabaseLedger]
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


@dataclass(frozen=True)
class Harvester:
    workspace: Workspace
    harvest: Harvest
    collect: Collect
    open_ledger: OpenLedger = DatabaseLedger
    prefix: str = ""  # of its WARC files, if not the agency's own

    def run(self, note: Note, update: Update | None = None, meanwhile: Meanwhile | None = None) -> Outcome:
        """Raises if this machine is at fault. `meanwhile` is called again and again while the child works."""
        context, workspace = multiprocessing.get_context("spawn"), self.workspace
        receiver, sender = context.Pipe(duplex=False)
        place = workspace.database.address, workspace.archives, self.prefix
        child = context.Process(
            target=_collect, args=(self.collect, self.open_ledger, *place, self.harvest, sender.send)
        )
        with receiver:
            child.start()
            sender.close()
            try:
                outcome = _Watch(workspace.database, self.harvest, receiver, note, update).until_the_end(meanwhile)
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
    note: Note
    update: Update | None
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
        if self.update and (began := time.monotonic()) >= self.next_count:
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
            self.note(message)
        else:
            self.outcome, self.next_count = message, 0


def _collect(
    collect: Collect,
    open_ledger: OpenLedger,
    address: Path | str,
    archives: Archives,
    prefix: str,
    harvest: Harvest,
    report: Callable[[Outcome | GovharvestError | str], None],
) -> None:
    confine()
    try:
        with closing(Database(address, has_answered=True)) as database:
            ledger = open_ledger(database, harvest)
            ending = collect(archives, prefix or harvests.archive_prefix(harvest.agency_id), ledger, report)
    except SittingEnded:
        report(Outcome())
    except StoreUnavailable as error:
        report(GovharvestError(str(error)))
    except HarvestError as error:
        report(Outcome(fault=str(error)))
    except Exception as error:
        report(_stopped_by(error))
    else:
        report(Outcome(ending or Ending.COMPLETE))


def _stopped_by(error: Exception) -> GovharvestError:
    if isinstance(error, (GovharvestError, *faults.EXPECTED)):
        return faults.translated(error)
    return GovharvestError(f"The harvest stopped ({type(error).__name__}: {error}); what it had fetched is kept.")
