"""Keeping the queue's index up to date while the pages are served."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event, Lock, Thread

from govharvest.reports.queue import filling
from govharvest.reports.queue.searching import Query, Queue, open_queue
from govharvest.review.desk import Desk

_SECONDS_TO_WAIT = 3


class Indexer:
    """Takes changes into the index on a thread of its own, so that no request waits long for a large crawl's."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._starting, self._stopping = desk, Lock(), Event()
        self._thread: Thread | None = None
        self._error: Exception | None = None

    def catch_up(self) -> int:
        """How many changes are still to be taken in."""
        if not filling.behind_by(self._desk.workspace):
            return 0
        # A thread that is about to end may have missed the latest change.
        for _ in range(2):
            (thread := self._running()).join(_SECONDS_TO_WAIT)
            if error := self._error:
                self._error = None
                raise error
            if not (behind := filling.behind_by(self._desk.workspace)) or thread.is_alive():
                break
        return behind

    def close(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _running(self) -> Thread:
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._fill, name="indexer", daemon=True)
                self._thread.start()
            return self._thread

    def _fill(self) -> None:
        try:
            while not self._stopping.is_set() and filling.step(self._desk.workspace):
                pass
        except Exception as error:
            self._error = error


def _indexer(desk: Desk) -> closing[Indexer]:
    return closing(Indexer(desk))


@contextmanager
def current_queue(desk: Desk, query: Query) -> Iterator[tuple[Queue, int]]:
    """With the number of changes that it does not show yet."""
    behind = desk.kept(_indexer).catch_up()
    with open_queue(desk.workspace, query) as queue:
        yield queue, behind
