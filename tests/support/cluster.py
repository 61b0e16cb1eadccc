"""A real Dask scheduler and workers, each a process of its own on 127.0.0.1. All end when the test run does."""

import asyncio
import logging
import os
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from engine.confinement import confine
from tests.support.children import quick_context

_SECONDS_TO_START = 120  # only so that a failure ends


@dataclass
class Cluster:
    folder: Path
    port: int = 0
    workers: dict = field(default_factory=dict)  # processes by name, the oldest first
    _scheduler: object = None
    _named: int = 0

    @property
    def url(self):
        return f"tcp://127.0.0.1:{self.port}"

    def settings(self, wait_minutes=2):
        """For govharvest.toml."""
        return f'[cluster]\nscheduler = "{self.url}"\nwait_minutes = {wait_minutes}\n'

    def start_scheduler(self):
        """After a kill, it has the same address, and the workers find it again."""
        self._scheduler, self.port = _start(_schedule, self.folder, self.port)

    def kill_scheduler(self):
        _kill(self._scheduler)

    def add_worker(self, threads=1):
        """Returns its name once it has joined."""
        self._named += 1
        name = f"worker-{self._named}"
        self.workers[name], _ = _start(_work, self.folder, self.url, name, threads)
        return name

    def kill_worker(self, name=None):
        """kill -9, of the oldest by default. Its children are left to notice."""
        _kill(self.workers.pop(name or next(iter(self.workers))))


@contextmanager
def running_cluster(workers=1, threads=1):
    with tempfile.TemporaryDirectory(prefix="cluster-", ignore_cleanup_errors=True) as folder:
        cluster = Cluster(Path(folder))
        cluster.start_scheduler()
        try:
            for _ in range(workers):
                cluster.add_worker(threads)
            yield cluster
        finally:
            while cluster.workers:
                cluster.kill_worker()
            cluster.kill_scheduler()


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _start(target, *arguments):
    """As a daemon, like the process of a stock `dask worker`."""
    context = quick_context()
    hearing, telling = context.Pipe(duplex=False)
    with hearing:
        with telling:
            process = context.Process(target=target, args=(telling, *arguments), daemon=True)
            process.start()
        assert hearing.poll(_SECONDS_TO_START), "it never started"
        return process, hearing.recv()


def _kill(process):
    process.kill()
    process.join()


def _set_up(folder):
    confine()
    os.environ["DASK_TEMPORARY_DIRECTORY"] = str(folder)
    os.environ["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    os.environ["DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL"] = "500ms"
    logging.disable(logging.WARNING)


def _schedule(telling, folder, port):
    _set_up(folder)
    import dask
    from distributed import Scheduler

    async def serve():
        async with Scheduler(host="127.0.0.1", port=port, dashboard=False, dashboard_address="127.0.0.1:0") as started:
            telling.send(started.port)
            await started.finished()

    with dask.config.set({"distributed.scheduler.http.routes": []}):
        asyncio.run(serve())


def _work(telling, folder, url, name, threads):
    _set_up(folder)
    from govharvest.pipeline.cluster.serving import Post, serve

    def tell(sentence):
        if sentence.startswith("Working") and not telling.closed:
            with telling:
                telling.send(None)

    serve(Post(url, threads, "127.0.0.1", name=name), tell)
