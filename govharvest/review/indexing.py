"""Keeping the indexes of the queue, the search and the leads up to date while the pages are served."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cache
from threading import Event, Lock, Thread
from typing import Protocol

from govharvest.reports.queue import filling as queue_filling
from govharvest.reports.queue.searching import Query, Queue, open_queue
from govharvest.review.desk import Desk
from govharvest.workspace.folder import Workspace

_SECONDS_TO_WAIT = 3


class Filling(Protocol):
    """A module that fills an index."""

    def __hash__(self) -> int: ...

    def behind_by(self, workspace: Workspace) -> int: ...

    def steps(self, workspace: Workspace) -> Generator[int, None, None]: ...


class Indexer:
    """Takes changes into the index on a thread of its own, so that no request waits long for a large crawl's."""

    def __init__(self, desk: Desk, filling: Filling) -> None:
        self._desk, self._filling, self._starting, self._stopping = desk, filling, Lock(), Event()
        self._thread: Thread | None = None
        self._error: Exception | None = None

    def catch_up(self) -> int:
        """How many changes are still to be taken in."""
        if not self._filling.behind_by(self._desk.workspace):
            return 0
        # A thread that is about to end may have missed the latest change.
        for _ in range(2):
            (thread := self._running()).join(_SECONDS_TO_WAIT)
            if error := self._error:
                self._error = None
                raise error
            if not (behind := self._filling.behind_by(self._desk.workspace)) or thread.is_alive():
                break
        return behind

    def close(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(_SECONDS_TO_WAIT)  # a long step is left unfinished, as if the server were killed

    def _running(self) -> Thread:
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._fill, name="indexer", daemon=True)
                self._thread.start()
            return self._thread

    def _fill(self) -> None:
        try:
            with closing(self._filling.steps(self._desk.workspace)) as steps:
                for _ in steps:
                    if self._stopping.is_set():
                        break
        except Exception as error:
            self._error = error


@cache
def _indexer(filling: Filling) -> Callable[[Desk], closing[Indexer]]:
    return lambda desk: closing(Indexer(desk, filling))


def caught_up(desk: Desk, filling: Filling) -> int:
    """Waits a little for the index, and gives the number of changes that it still lacks."""
    return desk.kept(_indexer(filling)).catch_up()


@contextmanager
def current_queue(desk: Desk, query: Query) -> Iterator[tuple[Queue, int]]:
    """With the number of changes that it does not show yet."""
    behind = caught_up(desk, queue_filling)
    with open_queue(desk.workspace, query) as queue:
        yield queue, behind
