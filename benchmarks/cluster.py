"""The rate of a Dask cluster against that of the local pool, on the same cores. See README.md."""

import argparse
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from mixed_documents import write_corpus
from reapplying import Silence, import_files
from sqlalchemy import select

from govharvest.pipeline.assessing import assessor_for
from govharvest.pipeline.digests import digest
from govharvest.pipeline.run import equip
from govharvest.pipeline.working import cores
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.schema import file, reading
from govharvest.workspace.settings import FILE_NAME

_LEAST_SHARE = 0.85
_AS_DEPLOYED = {
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
}
_ON_LOOPBACK = "--host", "127.0.0.1"
_NO_DASHBOARD = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@dataclass(frozen=True, slots=True)
class Round:
    seconds: float
    cpu_seconds: float  # of every process, the scheduler's included
    files: int
    results: str  # a digest of every reading and assessment


def assess(root: Path, cluster: list[int]) -> Round:
    """The stages of `run` that use the pool. Its children start cold, and the time includes connecting."""
    with open_workspace(root) as workspace:
        (agency,), equipment = workspace.agencies(), equip(workspace, ())
        processes = [psutil.Process(), *map(psutil.Process, cluster)]
        began, cpu_before = time.monotonic(), cpu_seconds(processes)
        with assessor_for(workspace, agency, equipment) as assessor:
            assessor.read_files(Silence())
            assessor.assess_files(Silence())
        seconds, cpu = time.monotonic() - began, cpu_seconds(processes) - cpu_before
        with workspace.database.reading() as connection:
            columns = file.c.key, file.c.outcome, file.c.problem, file.c.assessment
            files = [digest(*row) for row in connection.execute(select(*columns).order_by(file.c.key))]
            readings = sorted(connection.execute(select(reading.c.digest)).scalars())
    return Round(seconds, cpu, len(files), digest(files, readings))


def cpu_seconds(roots: list[psutil.Process]) -> float:
    total = 0.0
    for process in (each for root in roots for each in (root, *root.children(recursive=True))):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # with the children that have ended
    return total


@contextmanager
def started(log: Path, ready: str, *arguments: str) -> Iterator[int]:
    with log.open("w") as out, subprocess.Popen([sys.executable, "-m", *arguments], stderr=out) as process:
        try:
            while ready not in log.read_text():
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def cluster_for(root: Path, threads: int, *, stock: bool) -> Iterator[list[int]]:
    """The ids of its processes."""
    note = root / "scheduler.json"
    scheduling = "dask", "scheduler", *_ON_LOOPBACK, *_NO_DASHBOARD, "--port", "0", "--scheduler-file", str(note)
    with ExitStack() as stack:
        scheduler = stack.enter_context(started(root / "scheduler.log", "Registering Worker plugin", *scheduling))
        address = json.loads(note.read_text())["address"]
        (root / FILE_NAME).write_text(f'[cluster]\nscheduler = "{address}"\n')
        if stock:
            working = "Registered to", "dask", "worker", address, *_NO_DASHBOARD, "--nthreads", str(threads)
            yield [scheduler, stack.enter_context(started(root / "worker.log", *working, *_ON_LOOPBACK))]
        else:
            own = "Working for", "govharvest", "worker", address, "--threads", str(threads)
            yield [scheduler, stack.enter_context(started(root / "worker.log", *own, *_ON_LOOPBACK))]


def measure(imported: Path, pool: str, options: argparse.Namespace) -> Round:
    root = shutil.copytree(imported, imported.with_name("round"))
    (root / FILE_NAME).write_text(f"[reading]\nworkers = {options.cores}\n")
    with ExitStack() as stack:
        cluster = stack.enter_context(cluster_for(root, options.cores, stock=options.stock)) if pool == "Dask" else []
        driver = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
        found = driver.submit(assess, root, cluster).result()
    shutil.rmtree(root)
    print(f"{pool:5} {found.files / found.seconds:6.1f} files a second, {found.cpu_seconds:6.1f} s of CPU", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=3000)
    parser.add_argument("--cores", type=int, default=cores())
    parser.add_argument("--stock", action="store_true", help="Use `dask worker`, and not `govharvest worker`.")
    options = parser.parse_args()
    os.environ.update(_AS_DEPLOYED)
    rounds: dict[str, list[Round]] = {"Local": [], "Dask": []}
    with tempfile.TemporaryDirectory() as scratch:
        import_files(imported := Path(scratch, "imported"), [write_corpus(Path(scratch), options.documents).documents])
        for pool in ("Local", "Dask", "Dask", "Local"):  # so that a drift in the machine's speed favours neither
            rounds[pool].append(measure(imported, pool, options))
    local, dask = rounds.values()
    share = sum(each.seconds for each in local) / sum(each.seconds for each in dask)
    cpu = sum(each.cpu_seconds for each in dask) / sum(each.cpu_seconds for each in local)
    is_same = len({each.results for each in (*local, *dask)}) == 1
    print(f"Rate: {share:.2f} of the local pool's (at least {_LEAST_SHARE}), for {cpu:.2f} times its CPU time.")
    print(f"Results: {'identical' if is_same else 'DIFFERENT'}.")
    return int(share < _LEAST_SHARE or not is_same)


if __name__ == "__main__":
    sys.exit(main())
