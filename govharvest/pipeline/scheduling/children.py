"""A job's own process, which dies with its parent."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.confinement import confine
from govharvest.errors import WorkspaceBusy, WorkspaceUnusable
from govharvest.pipeline.faults import translated
from govharvest.pipeline.progress import Progress, Update
from govharvest.pipeline.scheduling.jobs import Job, Result
from govharvest.workspace.folder import Workspace, open_workspace
from govharvest.workspace.scheduled_runs import Outcome, ScheduledRun

Perform = Callable[[Workspace, Job, ScheduledRun, Progress], Result]
_SECONDS_BETWEEN_COUNTS = 60
_SECONDS_TO_END = 5


class Child:
    def __init__(self, perform: Perform, root: Path, job: Job, run: ScheduledRun) -> None:
        context = multiprocessing.get_context("spawn")
        self.receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(perform, root, job, run, sender.send))
        self.result: Result | None = None
        with sender:
            self._process.start()

    def notes(self) -> Iterator[str]:
        """What it has said since the last call. Once it has ended, it has a result."""
        while self.result is None and self.receiver.poll():
            try:
                message = self.receiver.recv()
            except (EOFError, OSError):
                self._process.join(_SECONDS_TO_END)
                status = self._process.exitcode or 0
                how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
                message = Result(Outcome.CRASHED, f"Its process {how}; what it had done is kept.", {"passing": True})
            if isinstance(message, str):
                yield message
            else:
                self.stop(message)

    def stop(self, result: Result) -> None:
        """Its work is saved as it goes, so it need not be asked."""
        self.result = result
        self._process.terminate()
        self._process.join(_SECONDS_TO_END)
        self._process.kill()
        self._process.join()
        self.receiver.close()


@dataclass(frozen=True, slots=True)
class _Relayed:
    """Progress that the parent shows, so that the lines of several jobs do not mingle."""

    send: Callable[[str], None]

    def note(self, message: str) -> None:
        self.send(message)

    @contextmanager
    def stage(self, name: str) -> Iterator[Update]:
        last_count = time.monotonic()

        def update(done: int, total: int | None) -> None:
            nonlocal last_count
            if time.monotonic() - last_count >= _SECONDS_BETWEEN_COUNTS:
                last_count = time.monotonic()
                self.send(f"{name}: {done:,}" + (f" of {total:,}" if total else ""))

        yield update


def _work(perform: Perform, root: Path, job: Job, run: ScheduledRun, send: Callable[[Result | str], None]) -> None:
    confine()
    try:
        with open_workspace(root) as workspace:
            result = perform(workspace, job, run, _Relayed(send))
    except WorkspaceBusy as error:
        result = Result(Outcome.POSTPONED, str(error))
    except Exception as error:
        failure = translated(error)
        result = Result(Outcome.FAILED, str(failure), {"passing": isinstance(failure, WorkspaceUnusable)})
    send(result)
