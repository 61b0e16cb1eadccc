"""Slow work that changes nothing: done in turn on threads of its own, so that it holds up no job, and remembered."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock, Thread
from typing import Generic, TypeVar

from govharvest.errors import WorkspaceBusy
from govharvest.pipeline.progress import Progress
from govharvest.review.jobs import Job

Result = TypeVar("Result")
_MOST_WAITING = 6


class Memos(Generic[Result]):
    """A failure, or a result that is not `whole`, is kept only long enough to be shown: it may be a timeout's."""

    def __init__(self, most: int, whole: Callable[[Result], bool], seconds_for_flawed: float = 60) -> None:
        self._most, self._whole, self._seconds_for_flawed = most, whole, seconds_for_flawed
        self._jobs: OrderedDict[Hashable, Job[Result]] = OrderedDict()
        self._flawed_since: dict[Hashable, float] = {}  # from when it was first asked for as finished
        self._lock, self._turn = Lock(), Lock()

    def job(self, key: Hashable, title: str, work: Callable[[Progress], Result]) -> Job[Result]:
        """The one under this key, which is started if there is none."""
        with self._lock:
            if key in self._jobs and self._is_stale(key):
                self._forget(key)
            if key not in self._jobs:
                self._make_room()
                self._jobs[key] = Job(title, work)
                Thread(target=self._run, args=(self._jobs[key],), name="memo", daemon=True).start()
            self._jobs.move_to_end(key)
            return self._jobs[key]

    def results(self) -> list[Result]:
        with self._lock:
            return [result for job in self._jobs.values() if (result := job.result_if_any()) is not None]

    def _run(self, job: Job[Result]) -> None:
        with self._turn:
            job.run()

    def _is_stale(self, key: Hashable) -> bool:
        job, now = self._jobs[key], time.monotonic()
        if not job.finished.is_set() or ((result := job.result_if_any()) is not None and self._whole(result)):
            return False
        return now - self._flawed_since.setdefault(key, now) > self._seconds_for_flawed

    def _make_room(self) -> None:
        finished = [key for key, job in self._jobs.items() if job.finished.is_set()]
        if len(self._jobs) - len(finished) >= _MOST_WAITING:
            raise WorkspaceBusy(f"{_MOST_WAITING} comparisons are waiting, which is the limit; try again shortly.")
        for key in finished[: max(len(self._jobs) + 1 - self._most, 0)]:
            self._forget(key)

    def _forget(self, key: Hashable) -> None:
        del self._jobs[key]
        self._flawed_since.pop(key, None)
