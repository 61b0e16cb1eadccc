"""Who has which publication open. Each open page reports every few seconds."""

from contextlib import nullcontext
from threading import Lock
from time import monotonic

from govharvest.review.desk import Desk

_SECONDS_TO_LAST = 10


class Presence:
    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, float]] = {}  # by name: a person is at one publication at a time
        self._lock = Lock()

    def note(self, name: str, publication_id: str) -> None:
        with self._lock:
            self._seen[name] = publication_id, monotonic()

    def others(self, name: str) -> dict[str, str]:
        """The id that each other person has open."""
        with self._lock:
            recent = ((other, id) for other, (id, at) in self._seen.items() if monotonic() - at < _SECONDS_TO_LAST)
            return {other: id for other, id in recent if other != name}


def _presence(_: Desk) -> nullcontext[Presence]:
    return nullcontext(Presence())


def presence_at(desk: Desk) -> Presence:
    return desk.kept(_presence)
