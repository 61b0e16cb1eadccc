"""Starting what is due and recording what ends, until nothing is left or for ever."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import wait
from typing import Protocol

from govharvest.errors import BadInput, GovharvestError, WorkspaceBusy, WorkspaceUnusable
from govharvest.pipeline.faults import EXPECTED, translated
from govharvest.pipeline.scheduling import claims
from govharvest.pipeline.scheduling.agenda import Agenda, Wishes
from govharvest.pipeline.scheduling.children import Child, Perform
from govharvest.pipeline.scheduling.claims import Claim, NoSlot
from govharvest.pipeline.scheduling.jobs import Job, Result
from govharvest.pipeline.scheduling.terms import Terms, terms_of
from govharvest.pipeline.scheduling.timetable import note_a_look
from govharvest.workspace.folder import Workspace
from govharvest.workspace.scheduled_runs import FAILURES, Outcome, ScheduledRun, Task
from govharvest.workspace.settings_file import read_settings

_TICK = 0.2  # seconds
_SECONDS_BETWEEN_LOOKS = 2
_REST = 100  # times the CPU time of a look, which grows with the agencies
_PATIENCE = 120  # seconds, with a database that does not answer while nothing runs
_WAIT_FOR_THE_CATALOG = timedelta(minutes=10)  # so that a first crawl has verdicts, and a slow source holds up none
_NEWS_SETTLES, _NEWS_KEEPS = timedelta(seconds=3), timedelta(hours=1)
_LONGEST_DIGEST = 20  # times the limit for one answer, since a server may send a byte at a time


class Listener(Protocol):
    def started(self, job: Job) -> None: ...

    def noted(self, job: Job, message: str) -> None: ...

    def ended(self, run: ScheduledRun) -> None: ...

    def troubled(self, message: str) -> None: ...


@dataclass(frozen=True, slots=True)
class _InHand:
    claim: Claim
    child: Child
    terms: Terms | None


class Dispatcher:
    def __init__(self, workspace: Workspace, wishes: Wishes, perform: Perform, listener: Listener) -> None:
        self._workspace, self._wishes, self._perform, self._listener = workspace, wishes, perform, listener
        self._left: list[Job] = []  # due, and waiting for a slot or for the catalog
        self._in_hand: list[_InHand] = []
        self._next_look = self._last_good_look = time.monotonic()
        self._settings_seen: bytes | None = None
        self._trouble: GovharvestError | None = None

    def run(self, is_stopped: Callable[[], bool], *, forever: bool) -> None:
        try:
            while not is_stopped():
                if time.monotonic() >= self._next_look:
                    self._look_or_bear_it()
                    if not forever and self._is_finished():
                        return
                self._listen()
        finally:
            self._stop_all()

    def _is_finished(self) -> bool:
        if any(each.child.result is None for each in self._in_hand):
            return False
        if isinstance(self._trouble, WorkspaceUnusable) and time.monotonic() - self._last_good_look < _PATIENCE:
            return False
        if self._trouble:
            raise self._trouble
        return not self._in_hand and not any(job.forced for job in self._left)  # another `due` takes what is not forced

    def _listen(self) -> None:
        running = [each for each in self._in_hand if each.child.result is None]
        wait([each.child.receiver for each in running], _TICK) if running else time.sleep(_TICK)
        for each in running:
            for message in each.child.notes():
                self._listener.noted(each.claim.job, message)
            if each.child.result:
                self._next_look = 0

    def _look_or_bear_it(self) -> None:
        """Faulty settings and a database that is away stop nothing that is running."""
        began, database = time.process_time(), self._workspace.settings.database
        try:
            self._record_the_ended()
            self._reread_settings()
            if self._workspace.settings.database == database:
                self._look()
        except WorkspaceBusy as error:  # a restart freed its locks, and a `due` on another machine took one
            self._listener.troubled(str(error))
            self._stop_all()
        except (GovharvestError, *EXPECTED) as error:
            if str(trouble := translated(error)) != str(self._trouble):
                self._listener.troubled(str(trouble))
            self._trouble = trouble
        else:
            self._trouble, self._last_good_look = None, time.monotonic()
        if self._workspace.settings.database != database:
            raise BadInput("The settings now name another database; start `due` again.")
        self._next_look = time.monotonic() + max(_SECONDS_BETWEEN_LOOKS, min(60, _REST * (time.process_time() - began)))

    def _reread_settings(self) -> None:
        path = self._workspace.settings_path
        if (seen := path.read_bytes() if path.exists() else b"") != self._settings_seen:
            if self._settings_seen and not seen:  # as an editor leaves it for a moment
                raise BadInput(f"{path} is empty or gone; put it back.")
            self._workspace.settings, self._settings_seen = read_settings(path), seen

    def _look(self) -> None:
        note_a_look(self._workspace)
        if self._in_hand and self._workspace.settings.database.url:
            with self._workspace.database.writing():  # takes again the locks that a restart has freed
                pass
        self._stop_the_outdated()
        self._record_the_ended()
        claims.end_the_abandoned(self._workspace, [each.claim.run.id for each in self._in_hand])
        now, self._left = datetime.now(UTC), []
        agenda, full = Agenda(self._workspace, self._wishes, now), set[Task]()
        updating = agenda.running(Task.CATALOG)
        for job in agenda.jobs():
            if any(each.claim.job.key == job.key for each in self._in_hand):
                continue
            if job.task in full or self._must_wait(job, updating, now):
                self._left.append(job)
                continue
            try:
                if self._start(job) and job.task == Task.CATALOG:
                    updating.append(now)
            except NoSlot:
                full.add(job.task)
                self._left.append(job)

    def _must_wait(self, job: Job, updating: list[datetime], now: datetime) -> bool:
        if job.task == Task.CRAWL:
            return any(now - since < _WAIT_FOR_THE_CATALOG for since in updating)
        if job.task == Task.BATCH:  # candidates that no one has looked at are only as good as the catalog
            return bool(updating) and self._workspace.settings.schedule.batch == "candidates"
        if job.task == Task.DIGEST:  # what ends together is told together
            in_hand = {each.claim.job.task for each in self._in_hand} - {Task.DIGEST}
            more_soon = any(each.task != Task.DIGEST for each in self._left) or in_hand & {Task.REPORT, Task.BATCH}
            return now - job.due_at < (_NEWS_KEEPS if more_soon else _NEWS_SETTLES if in_hand else timedelta.min)
        return False

    def _start(self, job: Job) -> bool:
        if claim := claims.claim(self._workspace, job):
            with claim.locks as locks:
                child = Child(self._perform, self._workspace.root.resolve(), job, claim.run)
                self._in_hand.append(_InHand(Claim(job, claim.run, locks.pop_all()), child, self._terms(job)))
            self._listener.started(job)
        return claim is not None

    def _terms(self, job: Job) -> Terms | None:
        agency = self._workspace.settings.agency(job.name) if job.task == Task.CRAWL else None
        return terms_of(self._workspace.settings.schedule, agency) if agency else None

    def _stop_the_outdated(self) -> None:
        """A crawl whose terms have changed goes on under the new ones."""
        longest = timedelta(seconds=_LONGEST_DIGEST * self._workspace.settings.digest.seconds)
        for each in (each for each in self._in_hand if each.child.result is None):
            job = each.claim.job
            if not job.forced and each.terms != self._terms(job):
                each.child.stop(Result(Outcome.INTERRUPTED, "Its schedule was changed."))
            elif job.task == Task.DIGEST and datetime.now(UTC) - each.claim.run.started_at > longest:
                each.child.stop(Result(Outcome.FAILED, "The server did not finish its answer."))

    def _record_the_ended(self) -> None:
        for each in list(self._in_hand):
            if result := each.child.result:
                run = claims.record(self._workspace, each.claim, result)
                self._in_hand.remove(each)
                with each.claim.locks:
                    self._listener.ended(run)

    def _stop_all(self) -> None:
        """A service manager signals the children too, so what has just failed was interrupted."""
        for each in self._in_hand:
            if each.child.result is None or each.child.result.outcome in FAILURES:
                each.child.stop(Result(Outcome.INTERRUPTED))
        try:
            self._record_the_ended()
        except (GovharvestError, *EXPECTED) as error:  # the next `due` finds them abandoned
            self._listener.troubled(str(translated(error)))
        finally:
            while self._in_hand:
                self._in_hand.pop().claim.locks.close()
