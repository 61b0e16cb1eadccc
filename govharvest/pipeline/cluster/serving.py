"""A Dask worker that is set up for govharvest, and outlasts its scheduler."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from govharvest.pipeline.cluster import installation, require_dask
from govharvest.pipeline.cluster.addresses import checked_address
from govharvest.pipeline.cluster.link import cause_of, security_for

_SECONDS_BETWEEN_TRIES, _SECONDS_TO_JOIN = 2, 30
_CONFIGURATION = {
    "distributed.worker.profile.enabled": False,  # it would only watch threads that wait for children
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.http.routes": ["distributed.http.health"],
    "distributed.comm.timeouts.connect": "10s",
}


@dataclass(frozen=True, slots=True)
class Post:
    scheduler: str
    threads: int
    host: str | None = None  # by default, this machine's address on the way to the scheduler
    port: int = 0
    name: str | None = None


def serve(post: Post, tell: Callable[[str], None]) -> None:
    """Until SIGTERM or Ctrl-C. The drivers give what it had begun to other workers."""
    address = checked_address(post.scheduler)
    require_dask()
    import dask

    security = security_for(address, "worker")
    installation.source()  # that of the code in memory, whatever happens on disk
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    with dask.config.set(_CONFIGURATION), suppress(asyncio.CancelledError):
        asyncio.run(_keep_working(post, address, security, tell))


async def _keep_working(post: Post, address: str, security: Any, tell: Callable[[str], None]) -> None:
    loop, task, told = asyncio.get_running_loop(), asyncio.current_task(), ""
    assert task
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    while not task.cancelling():
        try:
            await _work_once(post, address, security, tell)
            told = ""
        except (OSError, RuntimeError, ValueError) as error:
            if (cause := cause_of(error)) != told:
                tell(f"Cannot join the Dask scheduler {address} ({(told := cause)}); trying again.")
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)


async def _work_once(post: Post, address: str, security: Any, tell: Callable[[str], None]) -> None:
    from distributed import Worker

    where: dict[str, Any] = {"host": post.host, "port": post.port or None, "dashboard_address": None}
    # The children have the caps. Dask's own limit would look at the wrong process.
    worker = Worker(
        address,
        nthreads=post.threads,
        name=post.name,
        security=security,
        memory_limit=0,
        death_timeout=_SECONDS_TO_JOIN,
        **where,
    )
    try:
        await worker
        tell(f"Working for {address} as {worker.address}; threads: {post.threads}.")
        await worker.finished()  # type: ignore[no-untyped-call]
        tell(f"The Dask scheduler {address} has gone; waiting for it.")
    finally:
        await worker.close(executor_wait=False)
