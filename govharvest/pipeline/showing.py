"""Page images and inert copies of stored files, made in capped workers for many threads at once."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import TypeVar

from crawler.archiving.store import Archives
from engine.runner import Failure, Limits, Workers
from govharvest.pipeline.working import stored_file
from govharvest.workspace import settings
from govharvest.workspace.results import Content

Task = TypeVar("Task")
MOST_SECONDS = 20  # a person is waiting
MOST_BYTES_KEPT = 64 * 2**20
_WORKERS = 2


@dataclass(frozen=True, slots=True)
class _PageOf:
    content: Content
    number: int
    turn: float


class Showing:
    """It keeps what was last asked for."""

    def __init__(self, archives: Archives, chosen: settings.Reading, room: int = MOST_BYTES_KEPT) -> None:
        limits = Limits(min(chosen.seconds_per_file, MOST_SECONDS), chosen.memory_mb)
        self._workers = Workers(archives, min(chosen.workers or _WORKERS, _WORKERS), limits)
        self._kept: OrderedDict[object, bytes] = OrderedDict()
        self._room, self._lock = room, Lock()

    def page(self, content: Content, number: int, turn: float) -> bytes | Failure:
        return self._made(_page, _PageOf(content, number, turn))

    def inert(self, content: Content) -> bytes | Failure:
        return self._made(_inert, content)

    def close(self) -> None:
        self._workers.close()

    def _made(self, make: Callable[[Archives, Task], bytes], task: Task) -> bytes | Failure:
        with self._lock:
            if task in self._kept:
                self._kept.move_to_end(task)
                return self._kept[task]
        made = self._workers.call(make, task)
        if isinstance(made, bytes):
            self._keep(task, made)
        return made

    def _keep(self, task: object, made: bytes) -> None:
        with self._lock:
            if task not in self._kept:
                self._kept[task] = made
                self._room -= len(made)
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1])


def _page(archives: Archives, task: _PageOf) -> bytes:
    from engine.showing.pictures import page_picture

    with stored_file(archives, task.content.location) as path:
        return page_picture(path, task.number, task.turn)


def _inert(archives: Archives, content: Content) -> bytes:
    from engine.showing.inert import inert_copy

    with stored_file(archives, content.location) as path:
        return inert_copy(path, content.charset or None)
