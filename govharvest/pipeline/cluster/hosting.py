"""What runs in a Dask worker's own process. It keeps equipment and children, and never parses a harvested byte."""

import multiprocessing
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.runner import Failure, Limits, Workers, WorkersFailed
from govharvest.pipeline.cluster import installation
from govharvest.pipeline.cluster.messages import Answer, Batch, Finding, Reply, Terms
from govharvest.pipeline.cluster.performing import Order, WarmUp, examine, perform

_SECONDS_BETWEEN_TIDYINGS = 60
_IDLE_SECONDS = 15 * 60  # then a child or a kit is given up; no driver has to say goodbye
_SECONDS_A_BATCH = 2  # then the rest is handed back, so that slow files are spread over the cluster
_SECONDS_TO_EXAMINE = 120
_founding = threading.Lock()


@dataclass(frozen=True, slots=True)
class _Resting:
    child: Workers[WarmUp]
    megabytes: int
    since: float


class Host:
    """Each of Dask's threads borrows a child for a batch, so more drivers do not mean more children."""

    def __init__(self, address: str, folder: Path) -> None:
        self._address = address
        self._folder = Path(tempfile.mkdtemp(prefix="govharvest-", dir=folder)).absolute()  # only its owner may look in
        self._kits_used: dict[str, float] = {}
        self._resting: list[_Resting] = []
        self._children: set[Workers[WarmUp]] = set()
        self._changing, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._keep_tidy, daemon=True).start()

    def admit(self, terms: Terms, kit: bytes | None) -> Finding:
        if fault := installation.difference(terms.source, terms.libraries):
            return Finding(fault)
        if not (path := self._kit(terms.kit, kit)):
            return Finding(lacks_kit=True)
        try:
            with self._child(path, terms.limits) as child:
                found = child.call(examine, (path, terms), _SECONDS_TO_EXAMINE)
        except WorkersFailed:
            return Finding(f"its child processes keep dying as they start, under a cap of {terms.limits.megabytes} MB")
        return Finding(f"its trial task failed, since {found.reason}") if isinstance(found, Failure) else found

    def work(self, batch: Batch) -> Reply:
        if not (kit := self._kit(batch.kit)):
            return Reply(self._address, [], 0, is_fit=False)
        answers: list[Answer] = []
        began = time.monotonic()
        with self._child(kit, batch.limits) as child:
            for task in batch.tasks:
                answer = _answer(child, Order(kit, batch.limits, batch.source, batch.function, task))
                if answer is None or self._closed.is_set():
                    return Reply(self._address, answers, time.monotonic() - began, is_fit=False)
                answers.append(answer)
                if answer.out_of_reach or time.monotonic() - began > _SECONDS_A_BATCH:
                    break
        return Reply(self._address, answers, time.monotonic() - began)

    def tidy(self, idle_seconds: float) -> None:
        long_ago = time.monotonic() - idle_seconds
        with self._changing:
            idle = {each.child for each in self._resting if each.since < long_ago}
            self._resting = [each for each in self._resting if each.child not in idle]
            self._children -= idle
            for key in [key for key, used in self._kits_used.items() if used < long_ago]:
                del self._kits_used[key]
                (self._folder / key).unlink(missing_ok=True)
        for child in idle:
            child.close()

    def close(self) -> None:
        """Dask calls this, and then removes the folder. That of a killed worker goes when the next one starts."""
        with self._changing:
            self._closed.set()
            children = list(self._children)
        for child in children:
            child.close()

    def _kit(self, key: str, sent: bytes | None = None) -> Path | None:
        path = self._folder / key
        with self._changing:
            if key not in self._kits_used:
                if sent is None:
                    return None
                path.write_bytes(sent)
            self._kits_used[key] = time.monotonic()
        return path

    @contextmanager
    def _child(self, kit: Path, limits: Limits) -> Iterator[Workers[WarmUp]]:
        with self._changing:
            if fitting := [each for each in self._resting if each.megabytes == limits.megabytes]:
                self._resting.remove(fitting[-1])
                child = fitting[-1].child
            else:
                self._children.add(child := Workers(WarmUp(kit), 1, limits, self._folder))
        try:
            yield child
        finally:
            with self._changing:
                self._resting.append(_Resting(child, limits.megabytes, time.monotonic()))
            if self._closed.is_set():
                child.close()

    def _keep_tidy(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_TIDYINGS):
            self.tidy(_IDLE_SECONDS)


def admit(terms: Terms, kit: bytes | None) -> Finding:
    return _host().admit(terms, kit)


def work(batch: Batch) -> Reply:
    return _host().work(batch)


def _host() -> Host:
    from distributed import get_worker

    worker = get_worker()
    with _founding:
        if __name__ not in worker.extensions:
            # Dask's worker is a daemon, and may have no children lest they be orphaned. Ours end when it does.
            multiprocessing.current_process().daemon = False
            worker.extensions[__name__] = Host(worker.contact_address or worker.address, Path(worker.local_directory))
    host: Host = worker.extensions[__name__]
    return host


def _answer(child: Workers[WarmUp], order: Order) -> Answer | None:
    try:
        answer = child.call(perform, order, order.limits.seconds)
        if isinstance(answer, Failure) and answer.exit_status is not None:
            # Whoever stops a worker may signal its children first, and that is no fault of the file.
            answer = child.call(perform, order, order.limits.seconds)
    except WorkersFailed:
        return None
    return Answer(answer) if isinstance(answer, Failure) else answer
