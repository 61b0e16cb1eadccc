"""Ending a stage that could take weeks when its turn is over. It commits as it goes, so the next turn goes on."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from govharvest.pipeline.progress import Progress, Update


class TurnIsOver(Exception):
    pass


@dataclass(frozen=True, slots=True)
class InTurn:
    """Progress that raises TurnIsOver once that stage has lasted so long, and has got something done."""

    progress: Progress
    stage_name: str
    hours: float  # 0 for no limit

    @contextmanager
    def stage(self, name: str) -> Iterator[Update]:
        deadline = time.monotonic() + self.hours * 3600
        with self.progress.stage(name) as update:

            def update_or_stop(done: int, total: int | None) -> None:
                update(done, total)
                if 0 < done < (total or 0) and time.monotonic() >= deadline:
                    raise TurnIsOver

            yield update_or_stop if self.hours and name == self.stage_name else update

    def note(self, message: str) -> None:
        self.progress.note(message)
