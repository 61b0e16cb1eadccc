"""Work that may outlast a request, such as regrouping an agency. Each lane does it in turn, on one thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from govharvest.errors import WorkspaceBusy
from govharvest.pipeline.progress import Progress, Update
from govharvest.review.recent import Recent

Result = TypeVar("Result")
_MOST_WAITING = 20


class Job(Generic[Result]):
    """It is also the `Progress` of its work."""

    def __init__(self, title: str, work: Callable[[Progress], Result]) -> None:
        self.title, self.key, self._work = title, "", work
        self.doing, self.done = "Waiting for earlier work", 0
        self.total: int | None = None
        self.notes: list[str] = []
        self.finished = Event()
        self._result: Result
        self._error: Exception | None = None

    @contextmanager
    def stage(self, name: str) -> Iterator[Update]:
        def update(done: int, total: int | None) -> None:
            self.done, self.total = done, total

        self.doing, self.done, self.total = name, 0, None
        yield update

    def note(self, message: str) -> None:
        self.notes.append(message)

    def run(self) -> None:
        self.doing = "Starting"
        try:
            self._result = self._work(self)
        except Exception as error:
            self._error = error
        self.finished.set()

    def result(self) -> Result:
        """Once it is finished. Raises what its work raised."""
        if self._error:
            raise self._error
        return self._result

    def result_if_any(self) -> Result | None:
        """None while it runs, and if it has failed."""
        return self._result if self.finished.is_set() and self._error is None else None

    def awaited(self) -> Result:
        self.finished.wait()
        return self.result()


class Lane:
    def __init__(self) -> None:
        self._waiting: SimpleQueue[Job[Any]] = SimpleQueue()
        # The server may stop in the midst of a job, as a run may be killed.
        Thread(target=self._work, name="jobs", daemon=True).start()

    def start(self, title: str, work: Callable[[Progress], Result]) -> Job[Result]:
        if self._waiting.qsize() >= _MOST_WAITING:
            raise WorkspaceBusy(f"{_MOST_WAITING} jobs are waiting, which is the limit; try again when they are done.")
        self._waiting.put(job := Job(title, work))
        return job

    def _work(self) -> None:
        while True:
            self._waiting.get().run()


class Jobs:
    """Work that changes nothing goes `aside`, where it holds up no decision."""

    def __init__(self) -> None:
        self._known, self._lanes = Recent[Job[Any]](10 * _MOST_WAITING), (Lane(), Lane())

    def start(
        self, title: str, work: Callable[[Progress], Result], *, aside: bool = False, lane: Lane | None = None
    ) -> Job[Result]:
        """Work that may take hours brings a `lane` of its own."""
        job = (lane or self._lanes[aside]).start(title, work)
        job.key = self._known.put(job)
        return job

    def find(self, key: str) -> Job[Any] | None:
        return self._known.get(key)
