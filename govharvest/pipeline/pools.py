"""The workers that read and assess stored files: this machine's, or a cluster's."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from typing import Protocol, TypeVar

from engine.runner import Failure, Result, Task
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.working import limits_of, start_workers
from govharvest.workspace.settings import Settings

Shared = TypeVar("Shared", covariant=True)


class Pool(Protocol[Shared]):
    @property
    def count(self) -> int:
        """How many tasks run at once."""

    def map(
        self, function: Callable[[Shared, Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Results come as they are ready. `tasks` is drawn on only as workers fall free."""


def assessing_pool(equipment: Equipment, settings: Settings) -> AbstractContextManager[Pool[Equipment]]:
    if not settings.cluster.scheduler.strip():
        return start_workers(equipment, settings.reading)
    from govharvest.pipeline.cluster.pool import ClusterPool

    return closing(ClusterPool(equipment, settings.cluster, limits_of(settings.reading)))
