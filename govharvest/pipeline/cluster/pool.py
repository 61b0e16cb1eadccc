"""A pool whose tasks run on the workers of a Dask cluster."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cache, cached_property
from typing import Any

from engine.runner import Failure, Limits, Result, Task, WorkersFailed
from govharvest.pipeline.cluster import hosting, log
from govharvest.pipeline.cluster.backlog import Backlog, Parcel
from govharvest.pipeline.cluster.link import Link, Lost, WorkersDied
from govharvest.pipeline.cluster.messages import Batch, Reply
from govharvest.pipeline.cluster.roster import Roster
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.working import why_out_of_reach
from govharvest.workspace.settings import Cluster

_BATCHES_A_THREAD = 2  # one at work, and one at hand
_MOST_LOSSES = 5
_SECONDS_BETWEEN_LOOKS, _SECONDS_BEFORE_TELLING = 0.1, 10


class ClusterPool:
    """It connects when it first has work."""

    def __init__(self, equipment: Equipment, chosen: Cluster, limits: Limits) -> None:
        self._equipment, self._chosen, self._limits = equipment, chosen, limits
        self._link: Link | None = None

    @property
    def count(self) -> int:
        """The threads of the workers that are known to be fit."""
        return max(1, self._roster.threads) if self._link else 1

    def map(
        self, function: Callable[[Equipment, Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Results come as they are ready. `tasks` is drawn on only as workers fall free."""
        backlog, pickled = Backlog(tasks), pickle.dumps(function)
        sent: dict[Future[Reply], list[Parcel[Task]]] = {}
        try:
            while sent or backlog:
                self._look()
                if not sent:
                    self._await_workers()
                while len(sent) < _BATCHES_A_THREAD * self._roster.threads and backlog:
                    parcels = backlog.take(self._roster.threads)
                    sent[self._send(pickled, parcels)] = parcels
                _await_any([*sent, *self._roster.examinations])
                for future in [each for each in sent if each.done()]:
                    yield from self._results(future, sent.pop(future), backlog)
        finally:
            for future in sent:
                future.cancel()

    def close(self) -> None:
        if self._link:
            self._link.close()

    @cached_property
    def _roster(self) -> Roster:
        self._link = Link(self._chosen.scheduler)
        return Roster(self._link, self._equipment, self._limits)

    def _look(self) -> None:
        self._roster.update()
        for refusal in self._roster.refused.values():
            _warn_once(f"The worker {refusal}.")

    def _await_workers(self) -> None:
        roster, minutes, began, is_told = self._roster, self._chosen.wait_minutes, time.monotonic(), False
        while not roster.admitted:
            if lack := roster.lack():
                if (waited := time.monotonic() - began) >= minutes * 60:
                    raise WorkersFailed(
                        f"After a wait of {minutes:g} minutes, {lack}; put that right and give the command again, "
                        "which goes on from the finished work."
                    )
                if waited > _SECONDS_BEFORE_TELLING and not is_told:
                    log.warning("Waiting up to %g minutes, since %s.", minutes, lack)
                    is_told = True
            _await_any(roster.examinations)
            self._look()

    def _send(self, function: bytes, parcels: list[Parcel[Task]]) -> Future[Reply]:
        terms, tasks = self._roster.terms, [each.pickled for each in parcels]
        batch = Batch(terms.kit, terms.limits, terms.source, function, tasks)
        return self._roster.link.send(self._roster.admitted, hosting.work, batch)

    def _results(
        self, future: Future[Reply], parcels: list[Parcel[Task]], backlog: Backlog[Task]
    ) -> list[tuple[Task, Any]]:
        """Whatever has no result goes back to the backlog."""
        try:
            reply = future.result()
        except Lost as loss:
            return after_loss(parcels, backlog, is_counted=isinstance(loss, WorkersDied))
        except Exception as error:
            raise WorkersFailed(f"The cluster failed ({type(error).__name__}: {error}); see its logs.") from error
        answers, missed = reply.answers, reply.answers and reply.answers[-1].out_of_reach
        if missed and not why_out_of_reach(self._equipment.archives, missed):  # so the fault is that machine's
            self._roster.doubt(reply.worker, missed)
            answers = answers[:-1]
        elif not reply.is_fit:
            self._roster.doubt(reply.worker)
        backlog.learn(len(answers), reply.seconds)
        backlog.put_back(parcels[len(answers) :])
        return [(parcel.task, _opened(answer.result)) for parcel, answer in zip(parcels, answers, strict=False)]


def after_loss(parcels: list[Parcel[Task]], backlog: Backlog[Task], *, is_counted: bool) -> list[tuple[Task, Failure]]:
    """A file that brings down whole machines, despite the caps, must not do so for ever."""
    for each in parcels:
        each.losses += is_counted
    backlog.put_back([each for each in parcels if each.losses < _MOST_LOSSES])
    failure = Failure(f"the cluster's workers died {_MOST_LOSSES} times while they had it")
    return [(each.task, failure) for each in parcels if each.losses >= _MOST_LOSSES]


def _opened(result: bytes | Failure) -> Any:
    return result if isinstance(result, Failure) else pickle.loads(result)


def _await_any(futures: Sequence[Future[Any]]) -> None:
    wait(futures or [Future()], _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)


@cache
def _warn_once(sentence: str) -> None:
    """Each pass of a long crawl has a pool of its own."""
    log.warning("%s", sentence)
