"""The tasks that wait to be sent, and how many to send together."""

import math
import pickle
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

Task = TypeVar("Task")
_SECONDS_A_BATCH = 1.0  # Dask spends some milliseconds on each
_MOST_TASKS, _MOST_BYTES = 100, 4 << 20


@dataclass(slots=True)
class Parcel(Generic[Task]):
    task: Task
    pickled: bytes
    losses: int = 0  # how often the workers that had it died

    @property
    def is_suspect(self) -> bool:
        """Then it travels alone, so that no other shares its fate."""
        return self.losses > 1


class Backlog(Generic[Task]):
    def __init__(self, tasks: Iterable[Task]) -> None:
        self._source = iter(tasks)
        self._drawn: deque[Parcel[Task]] = deque()
        self._size = 1

    def __bool__(self) -> bool:
        self._draw(1)
        return bool(self._drawn)

    def take(self, threads: int) -> list[Parcel[Task]]:
        """A batch. The last ones are smaller, so that all threads finish together."""
        self._draw(self._size * 2 * threads)
        most, batch = min(self._size, math.ceil(len(self._drawn) / (2 * threads))), [self._drawn.popleft()]
        weight = len(batch[0].pickled)
        while len(batch) < most and not (batch[0].is_suspect or self._drawn[0].is_suspect):
            if (weight := weight + len(self._drawn[0].pickled)) > _MOST_BYTES:
                break
            batch.append(self._drawn.popleft())
        return batch

    def put_back(self, parcels: Sequence[Parcel[Task]]) -> None:
        self._drawn.extendleft(reversed(parcels))

    def learn(self, done: int, seconds: float) -> None:
        """Batches shrink at once, and grow by steps."""
        if done:
            fitting = int(_SECONDS_A_BATCH * done / max(seconds, 0.001))
            self._size = max(1, min(fitting, 4 * self._size, _MOST_TASKS))

    def _draw(self, wanted: int) -> None:
        more = islice(self._source, max(0, wanted - len(self._drawn)))
        self._drawn.extend(Parcel(task, pickle.dumps(task)) for task in more)
