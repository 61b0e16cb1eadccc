"""Capped worker processes: a file that hangs or crashes its parser costs one result, never the run."""

import faulthandler
import multiprocessing
import os
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pebble import ProcessExpired, ProcessPool

from engine.confinement import OUT_OF_MEMORY, confine
from engine.errors import NotADocument, TryAgain, Unreadable, Unsupported

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_A_WORKER = 5000  # then it is replaced, which returns whatever its parsers leaked
_MOST_RESTARTS = 3
_KEEP_DYING = "The worker processes keep dying as they start; is the memory cap too low?"


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 300
    megabytes: int = 2048


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    outcome: Literal["failed", "unsupported", "skipped"] = "failed"
    lasting: bool = False  # the same bytes would fail again, so this may be cached
    exit_status: int | None = None  # of a worker that died


class WorkersFailed(Exception):
    """The workers keep dying with no file to blame."""


class Workers(Generic[Shared]):
    """A pool that starts when it first has work. `shared` goes to each worker once, and is passed to every call."""

    def __init__(self, shared: Shared, count: int, limits: Limits, folder: Path | None = None) -> None:
        self._shared, self.count, self._limits = shared, count, limits
        self._scratch = tempfile.TemporaryDirectory(prefix="govharvest-", dir=folder, ignore_cleanup_errors=True)
        self._pool: ProcessPool | None = None
        self._changing, self._closed = threading.Lock(), False

    def map(
        self, function: Callable[[Shared, Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Results come as they are ready. `tasks` is drawn on only as workers fall free."""
        waiting, restarts = iter(tasks), 0
        running: dict[Future[Any], Task] = {}
        while True:
            for task in islice(waiting, 4 * self.count - len(running)):
                running[self._schedule(function, task, self._limits)] = task
            if not running:
                return
            # With no timeout, Windows would not deliver Ctrl-C.
            done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
            broken = {future for future in done if isinstance(future.exception(), BrokenProcessPool)}
            for future in done - broken:
                restarts = 0
                yield running.pop(future), _outcome(future, self._limits)
            if broken:
                if (restarts := restarts + 1) > _MOST_RESTARTS:
                    raise WorkersFailed(_KEEP_DYING)
                self._stop()
                running = {self._schedule(function, task, self._limits): task for task in running.values()}

    def call(
        self, function: Callable[[Shared, Task], Result], task: Task, seconds: float | None = None
    ) -> Result | Failure:
        """One task, perhaps with a time limit of its own. Unlike `map`, it is for many threads at once."""
        limits = replace(self._limits, seconds=seconds or self._limits.seconds)
        for _ in range(_MOST_RESTARTS + 1):
            with self._changing:
                if self._closed:
                    return Failure("the workers have been stopped")
                future, pool = self._schedule(function, task, limits), self._pool
            while not future.done() and self._pool is pool:  # a pool that another thread stops answers no more
                wait([future], timeout=1)
            if future.done() and not future.cancelled() and not isinstance(future.exception(), BrokenProcessPool):
                return _outcome(future, limits)
            with self._changing:
                if self._pool is pool:
                    self._stop()
        raise WorkersFailed(_KEEP_DYING)

    def close(self) -> None:
        with self._changing:
            self._closed = True
            self._stop()
        self._scratch.cleanup()

    def _stop(self) -> None:
        if self._pool is not None:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None

    def _schedule(self, function: Callable[[Shared, Task], Result], task: Task, limits: Limits) -> Future[Any]:
        if self._pool is None:
            setup = pickle.dumps(self._shared), self._limits, self._scratch.name
            context: Any = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(self.count, _TASKS_A_WORKER, _start_worker, setup, context)
        try:
            return self._pool.schedule(_work, (function, task, limits), timeout=limits.seconds)
        except RuntimeError as error:  # Pebble gives up on the whole pool when an idle worker is killed
            refused: Future[Any] = Future()
            refused.set_exception(BrokenProcessPool(error))
            return refused


def _outcome(future: Future[Result], limits: Limits) -> Result | Failure:
    try:
        return future.result()
    except TimeoutError:
        return overdue(limits.seconds)
    except ProcessExpired as error:
        if error.exitcode == OUT_OF_MEMORY:
            return replace(_out_of_memory(limits), exit_status=OUT_OF_MEMORY)
        return Failure(f"it crashed its parser (exit status {error.exitcode})", exit_status=error.exitcode)


def overdue(seconds: float) -> Failure:
    return Failure(f"it took longer than the limit of {seconds:g} seconds")


def _out_of_memory(limits: Limits) -> Failure:
    return Failure(f"it needed more memory than the limit of {limits.megabytes} MB")


_shared: Any = None


def _start_worker(shared: bytes, limits: Limits, scratch: str) -> None:
    global _shared
    tempfile.tempdir = scratch  # so that the parent removes what a killed worker leaves
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each of NumPy's threads reserves memory, and workers fill the cores
    # The parent's output is JSON Lines and plain sentences; what a parser prints would spoil both.
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    confine(limits.megabytes)
    _shared = pickle.loads(shared)  # only now, since it imports the libraries


def _work(function: Callable[[Any, Task], Result], task: Task, limits: Limits) -> Result | Failure:
    # A parser that spins while holding the interpreter's lock stops the watch on the parent, but not this timer.
    faulthandler.dump_traceback_later(limits.seconds + 10, exit=True)
    try:
        return attempt(function, _shared, task, limits)
    finally:
        faulthandler.cancel_dump_traceback_later()


def attempt(function: Callable[[Shared, Task], Result], shared: Shared, task: Task, limits: Limits) -> Result | Failure:
    """In a worker: what the function gives, or why it gives nothing."""
    try:
        return function(shared, task)
    except NotADocument as error:
        return Failure(str(error), "skipped", lasting=True)
    except Unsupported as error:
        return Failure(str(error), "unsupported", lasting=True)
    except Unreadable as error:
        return Failure(str(error), lasting=True)
    except TryAgain as error:
        return Failure(str(error))
    except MemoryError:
        return _out_of_memory(limits)
    except OSError as error:
        return Failure(f"it could not be opened ({error.strerror or error})")
    except Exception as error:
        return Failure(f"it crashed its parser ({type(error).__name__}: {error})")
