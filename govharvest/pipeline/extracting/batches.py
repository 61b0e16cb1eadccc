"""Running the extractors on many files: on all cores, only where a result is due, and until it is asked to stop."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from crawler.archiving.store import Archives
from engine.errors import Unreadable
from engine.extractors.outcomes import Outcome
from engine.extractors.plan import Plan
from engine.extractors.running import run_plan, threads_for
from engine.runner import Workers
from govharvest.errors import Stopped
from govharvest.pipeline.digests import file_digest
from govharvest.pipeline.extracting.choosing import keys_of
from govharvest.pipeline.extracting.items import Item
from govharvest.pipeline.extracting.stores import Damaged, Store
from govharvest.pipeline.extracting.tallies import Tallies
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.working import check_is_file, stored_file

Answer = TypeVar("Answer")
_MOST_AHEAD = 500  # answers that wait for a slow file before them
_UNSHOWN = "reading"  # it is large, and only other extractors want it


@dataclass(frozen=True, slots=True)
class Extracted:
    given: Input
    sha256: str | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # in the order of the plan
    cached: frozenset[str] = frozenset()
    fault: str | None = None  # why no extractor could be tried

    @property
    def error(self) -> str | None:
        """Why the file cannot be read."""
        reading = self.outcomes.get(_UNSHOWN)
        return reading.reason if reading and reading.status == "failed" else self.fault


@dataclass(frozen=True, slots=True)
class Wanted:
    """What the answers are made from, besides the statuses."""

    results: bool = False
    files: bool = False


class Batch:
    def __init__(self, plan: Plan, workers: Workers[None], store: Store, archives: Archives) -> None:
        self.plan, self.tallies = plan, Tallies(plan.steps)
        self.was_stopped = False
        self._workers, self._store, self._archives = workers, store, archives
        self._keys = keys_of(plan)
        self._versions = {name: step.version for name, step in plan.steps.items()}
        self._is_stopping = False
        self._provisional: set[str] = set()
        self._changing, self._in_hand = threading.Lock(), WeakValueDictionary[str, threading.Condition]()

    def stop_softly(self) -> None:
        """The files that have been begun are finished. It may be called from a signal handler."""
        self._is_stopping = True

    def each(
        self, items: Iterable[Item], wanted: Wanted, answer: Callable[[Extracted], Answer]
    ) -> Generator[Answer, None, None]:
        """In order. `answer` is called on another thread, as soon as a file is finished."""
        waiting, ahead = iter(items), deque[Future[list[Answer]]]()
        with threads_for(self._workers) as threads:
            try:
                while True:
                    for item in islice(waiting, 0 if self.was_stopped else _MOST_AHEAD - len(ahead)):
                        ahead.append(threads.submit(self._answered, item, wanted, answer))
                    if not ahead:
                        break
                    if wait([ahead[0]], timeout=1).done:  # with no timeout, Windows would not deliver Ctrl-C
                        yield from ahead.popleft().result()
            except BaseException:
                self.stop_softly()  # so that no extractor is blamed for the end of its worker
                raise
        if not self.was_stopped:
            self._store.finish(self._provisional)

    def check_is_finished(self, files: int) -> None:
        if self.was_stopped:
            raise Stopped(
                f"Stopped after {self.tallies.files:,} of {files:,} files; the same command goes on from here."
            )

    def _answered(self, item: Item, wanted: Wanted, answer: Callable[[Extracted], Answer]) -> list[Answer]:
        """None if the batch stops before the file is finished."""
        if self._store.is_asked_to_stop():
            self.stop_softly()
        if self._is_stopping or (extracted := self._extracted(item, wanted)) is None:
            self.was_stopped = True
            return []
        with self._changing:
            self.tallies.add(extracted.outcomes, extracted.cached, is_unreadable=bool(extracted.error))
            if extracted.sha256 and not all(each.lasting for each in extracted.outcomes.values()):
                self._provisional.add(extracted.sha256)
        return [answer(extracted)]

    def _extracted(self, item: Item, wanted: Wanted) -> Extracted | None:
        try:
            stamp = _stamp_of(item.given)
            sha256 = item.sha256 or _hash_of(item.given)
            with self._changing:
                turn = self._in_hand.setdefault(sha256, threading.Condition())
            with turn:  # a copy waits, and then finds the results
                while True:
                    with suppress(Damaged):
                        return self._completed(item, sha256, stamp, wanted)
        except Unreadable as error:
            return Extracted(item.given, fault=str(error))

    def _completed(self, item: Item, sha256: str, stamp: object, wanted: Wanted) -> Extracted | None:
        keys = {name: key + (item.given.charset or "") for name, key in self._keys.items()}
        known, new = self.plan.settled(self._store.known(sha256, keys)), dict[str, Outcome]()
        for some in self._run(item, sha256, known):
            if _stamp_of(item.given) != stamp:
                raise Unreadable("it changed while it was being read")
            self._store.keep(sha256, keys, self._versions, some)
            new |= some
        if any(self.plan.waiting(known | new)):
            return None
        outcomes = self.plan.settled(known | new)
        if skips := {name: each for name, each in outcomes.items() if each.status == "skipped"}:
            self._store.note_skips(sha256, skips)
        cached = {name: each for name, each in outcomes.items() if name not in new and name not in skips}
        if wanted.results:
            shown = {name: each for name, each in cached.items() if name != _UNSHOWN}
            outcomes |= self._store.filled(sha256, shown, with_files=wanted.files)
        if _UNSHOWN in outcomes:
            outcomes[_UNSHOWN] = replace(outcomes[_UNSHOWN], packed=None)
        self._store.remember(item.given, sha256)
        return Extracted(item.given, sha256, outcomes, frozenset(cached))

    def _run(self, item: Item, sha256: str, known: dict[str, Outcome]) -> Iterator[dict[str, Outcome]]:
        inputs = {name: known[name] for name in self.plan.wanted(known) if name in known}
        done = {name: each for name, each in inputs.items() if each.status != "skipped"}
        given = known | (self._store.filled(sha256, done, with_files=False) if done else {})
        opened = partial(
            stored_file, self._archives.absolute(), item.location or Path(item.given.path or "").absolute()
        )
        return run_plan(
            self._workers, self.plan, opened, item.given.charset, given, is_ending=lambda: self._is_stopping
        )


def _stamp_of(given: Input) -> object:
    """It changes when a file outside the workspace does."""
    with suppress(OSError, ValueError):
        return given.path and ((status := given.path.stat()).st_size, status.st_mtime_ns)
    return None


def _hash_of(given: Input) -> str:
    if given.path is None:
        raise Unreadable(given.error or "it names no file, and only `match` takes citations")
    try:
        check_is_file(given.path)
        return file_digest(given.path)
    except (OSError, ValueError) as error:
        raise Unreadable(f"it could not be opened ({getattr(error, 'strerror', None) or error})") from error
