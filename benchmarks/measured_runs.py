"""What a command costs, with all the processes that it starts. It needs Linux."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psutil

_SECONDS_BETWEEN_LOOKS = 0.25
_STAGE = " ...\n"


@dataclass
class Measured:
    wall: float = 0
    cpu: float = 0
    megabytes: float = 0  # the peak of the processes' resident memory, added up
    drivers_megabytes: float = 0
    stages: Counter[str] = field(default_factory=Counter)  # seconds of wall time
    printed: str = ""

    @property
    def summary(self) -> Any:
        return json.loads(self.printed)

    def show(self, name: str) -> None:
        print(f"{name}: {self.cpu:.1f} s of CPU time, {self.wall:.1f} s of wall time;", end=" ")
        print(f"{self.megabytes:.0f} MB at the peak, the driver {self.drivers_megabytes:.0f} MB")
        print("  " + ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in self.stages.items()), flush=True)


def measured_run(source: Path | str, workspace: Path, *options: str | Path, cores: int = 2) -> Measured:
    return measured("-m", "govharvest", "run", source, "--workspace", workspace, "--json", *options, cores=cores)


def measured(*arguments: str | Path, cores: int = 2) -> Measured:
    """Python with these arguments, held to that many cores."""
    pinned = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    found, before, began = Measured(), _childrens_cpu(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, *arguments]
        with subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True, preexec_fn=pinned) as child:
            assert child.stderr
            with _watching_memory(psutil.Process(child.pid), found):
                said = _time_stages(child.stderr, found)
        if child.returncode:
            sys.exit(said)
        output.seek(0)
        found.printed = output.read()
    found.wall, found.cpu = time.perf_counter() - began, _childrens_cpu() - before
    return found


def _time_stages(lines: Any, found: Measured) -> str:
    stage, since, said = "Starting", time.perf_counter(), ""
    for line in lines:
        said += line
        if line.endswith(_STAGE):
            found.stages[stage] += time.perf_counter() - since  # type: ignore[assignment]
            stage, since = line.removesuffix(_STAGE), time.perf_counter()
    found.stages[stage] += time.perf_counter() - since  # type: ignore[assignment]
    return said


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def _watching_memory(driver: psutil.Process, found: Measured) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(psutil.Error):
                own, line = driver.memory_info().rss / 1e6, driver.cmdline()
                # Between its fork and its exec, a child shows its parent's memory.
                children = (each for each in driver.children(recursive=True) if each.cmdline() != line)
                found.megabytes = max(found.megabytes, own + sum(each.memory_info().rss for each in children) / 1e6)
                found.drivers_megabytes = max(found.drivers_megabytes, own)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def show_disk(workspace: Path, documents: int) -> None:
    warc, database = (
        sum(path.stat().st_size for path in workspace.rglob(names)) / documents / 1000
        for names in ("*.warc.gz", "workspace.sqlite*")
    )
    print(f"  on disk, for each document: {warc:.1f} kB of WARC, {database:.1f} kB of database", flush=True)


def meets(name: str, figure: float, *, most: float = float("inf"), least: float = float("-inf")) -> bool:
    is_met = least <= figure <= most
    target = f"at most {most:.3g}" if most < float("inf") else f"at least {least:.3g}"
    print(f"{name}: {figure:.3f} (target: {target}); {'met' if is_met else 'MISSED'}", flush=True)
    return is_met
