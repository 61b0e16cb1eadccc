"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from govharvest.cli.logs import event, is_json
from govharvest.cli.printing import note, printable
from govharvest.pipeline.progress import Update

_SECONDS_BETWEEN_LINES = 60


class Bars:
    def __init__(self) -> None:
        self._console = Console(stderr=True)

    def stage(self, name: str) -> AbstractContextManager[Update]:
        return self._bar(name) if self._console.is_interactive and not is_json() else self._lines(name)

    def note(self, message: str) -> None:
        note(message)

    @contextmanager
    def _bar(self, name: str) -> Iterator[Update]:
        label = TextColumn("{task.description:22}", markup=False)
        columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        with Progress(*columns, console=self._console, redirect_stdout=False) as bar:
            task = bar.add_task(printable(name), total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)

    @contextmanager
    def _lines(self, name: str) -> Iterator[Update]:
        began = last_line = time.monotonic()
        reached = 0

        def update(done: int, total: int | None) -> None:
            nonlocal last_line, reached
            reached = done
            if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                line = f"{name}: {done:,}" + (f" of {total:,}" if total else "")
                event("progress", message=line, stage=name, done=done, total=total)

        event("stage_started", message=f"{name} ...", stage=name)
        yield update
        event("stage_finished", stage=name, done=reached, seconds=round(time.monotonic() - began, 3))
