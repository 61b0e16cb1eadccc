"""`crawler`: lending this machine to the crawls that runs have open."""

import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from crawler.archiving.store import probe
from crawler.model import Ending
from engine.runner import Limits
from govharvest.errors import BadInput, GovharvestError, Stopped
from govharvest.pipeline import faults
from govharvest.pipeline.harvesting import orders
from govharvest.pipeline.harvesting.collecting import Harvester
from govharvest.pipeline.harvesting.crawl_job import CrawlJob
from govharvest.pipeline.harvesting.hosting import store_id
from govharvest.pipeline.harvesting.leasing import LeaseTerms
from govharvest.pipeline.harvesting.mending import clear_spool
from govharvest.pipeline.progress import Progress
from govharvest.workspace import fleet, harvests, leases
from govharvest.workspace.fleet import Sitting
from govharvest.workspace.folder import Workspace
from govharvest.workspace.frontier import Frontier
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.revisits import Revisits

_LOOKS_A_LEASE, _REPORTS_A_LEASE = 30, 4
_LEASES_AWAY = 10  # from a crawl where it could not get on
_TROUBLES = {
    Ending.DISK: "this machine is short of disk (min_free_mb)",
    Ending.OUTAGE: "its hosts are not answering, or have asked for a long wait",
}


@dataclass(frozen=True, slots=True)
class _Claim:
    sitting: Sitting
    given: orders.Orders
    terms: LeaseTerms
    holder: str
    host: str


class Lender:
    def __init__(self, workspace: Workspace, most_crawls: int, progress: Progress, stop: threading.Event) -> None:
        if not (workspace.settings.database.url and workspace.settings.storage.url):
            raise BadInput(
                f"A crawler needs url under both [database] and [storage] in {workspace.settings_path}, "
                "as the machine that runs the crawls has them."
            )
        probe(workspace.archives)
        self._workspace, self._most_crawls, self._note, self._stop = workspace, most_crawls, progress.note, stop
        self._machine, self._seconds = socket.gethostname(), workspace.settings.cluster.lease_seconds
        self.name = f"{self._machine}-{secrets.token_hex(2)}"
        self._at_work: dict[str, threading.Thread] = {}  # by the token of a sitting, as is the next
        self._away_until: dict[str, float] = {}
        self._next_report, self._fault = 0.0, ""

    def serve(self) -> None:
        """Until it is stopped. A database or a store that is away is waited for."""
        try:
            # The busier it is, the less often it looks, so that new crawls go to the idle.
            while not self._stop.wait(self._seconds / _LOOKS_A_LEASE * (1 + len(self._at_work) / self._most_crawls)):
                self._outlasting(self._look)
        finally:
            self._stop.set()
            for thread in self._at_work.values():
                thread.join()
        with self._workspace.database.writing() as connection:
            fleet.retire(connection, self.name)

    def _outlasting(self, action: Callable[[], None]) -> None:
        try:
            action()
            self._fault = ""
        except (GovharvestError, *faults.EXPECTED) as error:
            if (fault := str(faults.translated(error))) != self._fault:
                self._note(f"{fault} The crawler keeps trying.")
            self._fault = fault

    def _look(self) -> None:
        if time.monotonic() >= self._next_report:
            with self._workspace.database.writing() as connection:
                fleet.report(connection, self.name, self._machine, self._seconds)
            self._next_report = time.monotonic() + self._seconds / _REPORTS_A_LEASE
        self._at_work = {token: thread for token, thread in self._at_work.items() if thread.is_alive()}
        with self._workspace.database.reading() as connection:
            sittings = fleet.open_sittings(connection) if len(self._at_work) < self._most_crawls else []
        now = time.monotonic()
        eligible = (each for each in sittings if self._away_until.get(each.token, 0) <= now)
        if claim := next(
            filter(None, (self._claim(each) for each in eligible if each.token not in self._at_work)), None
        ):
            self._at_work[claim.sitting.token] = thread = threading.Thread(target=self._take_part, args=(claim,))
            thread.start()

    def _claim(self, sitting: Sitting) -> _Claim | None:
        """A host is leased before a process is started for it, so that only one crawler goes to that trouble."""
        if (given := orders.read(sitting.orders)) is None:
            self._stay_away(sitting, "its run has another version of govharvest; upgrade them together")
            return None
        with self._workspace.database.reading() as connection:
            hosts = [host for host in Frontier(sitting.harvest.id).hosts(connection) if host]
            free = leases.free_among(connection, hosts, sitting.harvest.id)
        most_pages = given.plan["max_pages"]
        if not free or (most_pages is not None and sitting.spent >= most_pages):
            return None
        if store_id(self._workspace.archives) != given.store:
            self._stay_away(sitting, f"its WARC files are not kept in {self._workspace.archives}; check [storage]")
            return None
        terms = LeaseTerms(given.lease_seconds, sitting.token, self.name, has_budget=most_pages is not None)
        holder = harvests.guest_prefix(sitting.harvest.agency_id)
        with self._workspace.database.writing() as connection:
            for host in leases.free_among(connection, free, sitting.harvest.id)[:1]:
                leases.grant(connection, [terms.lease(host, holder, sitting.harvest, leases.clock(connection))])
                return _Claim(sitting, given, terms, holder, host)
        return None

    def _take_part(self, claim: _Claim) -> None:
        self._note(f"Joined the crawl of {claim.sitting.agency}, at {claim.host}.")
        try:
            trouble = self._crawl(claim)
        except Stopped:
            trouble = None
        except Exception as error:
            trouble = str(faults.translated(error)).rstrip(".")
        if trouble:
            self._stay_away(claim.sitting, trouble)
        # Or else they lapse.
        with suppress(GovharvestError, *faults.EXPECTED), self._workspace.database.writing() as connection:
            leases.release_all(connection, claim.holder, claim.given.plan["delay"])

    def _crawl(self, claim: _Claim) -> str | None:
        """What kept it from getting on, if anything did."""
        settings, harvest, given = self._workspace.settings, claim.sitting.harvest, claim.given
        plan = replace(orders.plan_from(given.plan), min_free_bytes=settings.crawl.min_free_mb * 1_000_000)
        job = CrawlJob(plan, claim.terms, Limits(settings.reading.seconds_per_file, settings.reading.memory_mb))
        revisits = Revisits(harvest, conditional=given.conditional, skips_unwanted=given.skips_unwanted)
        ledger = partial(DatabaseLedger, revisits=revisits, guest_of=claim.sitting.token)
        harvester = Harvester(self._workspace, harvest, job, ledger, claim.holder)
        clear_spool(self._workspace)
        outcome = harvester.run(self._note, meanwhile=self._unless_stopped)
        return outcome.fault or _TROUBLES.get(outcome.ending)

    def _unless_stopped(self, _tick: Callable[[], None]) -> None:
        if self._stop.is_set():
            raise Stopped

    def _stay_away(self, sitting: Sitting, why: str) -> None:
        now = time.monotonic()
        still = {token: until for token, until in self._away_until.items() if until > now}
        self._away_until = still | {sitting.token: now + _LEASES_AWAY * self._seconds}
        self._note(f"Leaving the crawl of {sitting.agency} to others for a while: {why.rstrip('.')}.")
