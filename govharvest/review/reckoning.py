"""Figures that cost a pass over the workspace: worked out on a thread of their own, and kept until it changes."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from threading import Lock
from typing import Any, Generic, TypeVar

from govharvest.pipeline.catalogs import open_catalogs
from govharvest.pipeline.progress import Progress
from govharvest.reports.assessment.assessing import assess
from govharvest.reports.assessment.one_crawl import CrawlAccount, account_of
from govharvest.reports.values import Json
from govharvest.review.desk import Desk
from govharvest.review.jobs import Job, Lane
from govharvest.review.recent import Recent

Value = TypeVar("Value")
_MOST_KEPT = 16


@dataclass(slots=True)
class Reckoning(Generic[Value]):
    job: Job[Value]
    basis: object  # the state of the workspace when it was asked for; None if it must not be used again
    earlier: Value | None = None  # until the job is done

    def awaited(self) -> Value:
        try:
            return self.job.awaited()
        except Exception:
            self.basis = None
            raise

    def within(self, seconds: float) -> Value | None:
        return self.awaited() if self.job.finished.wait(seconds) else None


class Reckoner:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._lock = desk, Lock()
        self._quick = Lane()  # for what takes seconds, so that no page waits for a regrouping
        self._kept: OrderedDict[object, Reckoning[Any]] = OrderedDict()
        self.reports = Recent[Json](_MOST_KEPT)  # assessments both ways, for their downloads

    def assessment(self, agency: str | None, *, both_ways: bool | None = None) -> Reckoning[Json]:
        work = partial(assess, self._desk.workspace, agency, both_ways=both_ways)
        return self._of((agency, both_ways), work, is_slow=bool(both_ways))

    def crawl(self, number: int) -> Reckoning[CrawlAccount]:
        workspace = self._desk.workspace
        return self._of(number, lambda _progress: account_of(workspace, number))

    def _of(self, key: object, work: Callable[[Progress], Value], *, is_slow: bool = False) -> Reckoning[Value]:
        """One that is under way is not begun again, since a running crawl changes the workspace all the time."""
        basis = self._basis()
        with self._lock:
            kept = self._kept.get(key)
            if kept is None or (kept.job.finished.is_set() and kept.basis != basis):
                start = partial(self._desk.jobs.start, aside=True) if is_slow else self._quick.start
                earlier = kept.job.result_if_any() if kept else None
                kept = self._kept[key] = Reckoning(start("Counting", work), basis, earlier)
            self._kept.move_to_end(key)
            while len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
            return kept

    def _basis(self) -> object:
        workspace = self._desk.workspace
        with open_catalogs(workspace) as catalogs:
            generations = [(each.name, each.generation) for each in catalogs]
        today = datetime.now(UTC).date()  # catalogs go stale
        return workspace.database.version(), generations, workspace.settings, today


def reckoner(desk: Desk) -> Reckoner:
    return desk.kept(_open)


@contextmanager
def _open(desk: Desk) -> Iterator[Reckoner]:
    yield Reckoner(desk)
