"""What a child process does to itself so that it neither outlives its parent nor exhausts the machine."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import psutil

from engine.garbage import collect_less_often

OUT_OF_MEMORY = 77  # the exit status of a process that went over its cap
_SECONDS_BETWEEN_LOOKS = 0.2


def confine(megabytes: int | None = None) -> None:
    """Call this first in a spawned process."""
    collect_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    signal.signal(signal.SIGTERM, lambda *_: _end(1))
    threading.Thread(target=_watch, args=(megabytes,), daemon=True).start()
    if megabytes is not None and sys.platform == "linux":
        import resource

        # Stops one huge allocation between two looks. Address space is reserved far more freely than it is used.
        most = (2 * megabytes + 2048) * 2**20
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


@contextmanager
def deadline(seconds: float, witness: Path) -> Iterator[None]:
    """End this process and its children if the block takes longer. `witness` stays empty unless that happens."""
    with witness.open("wb", buffering=0) as file:

        def expire() -> None:
            file.write(b"overdue")
            _end(1)

        timer = threading.Timer(seconds, expire)
        timer.start()
        # Code that spins while it holds the interpreter's lock stops that timer, but not this one.
        faulthandler.dump_traceback_later(seconds + 1, file=file, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            timer.cancel()


def lead_a_group() -> None:
    """So that what this process starts can be found after its death."""
    if sys.platform != "win32":
        os.setpgid(0, 0)


def end_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _watch(megabytes: int | None) -> None:
    parent, this = multiprocessing.parent_process(), psutil.Process()
    while parent is not None and parent.is_alive():
        if megabytes is not None and this.memory_info().rss > megabytes * 2**20:
            _end(OUT_OF_MEMORY)
        if megabytes is not None and not threading.main_thread().is_alive():
            _end(0)  # a worker that retires would wait for ever for a plug-in's threads
        parent.join(_SECONDS_BETWEEN_LOOKS)
    _end(1)


def _end(status: int) -> NoReturn:
    with suppress(psutil.Error):
        for child in psutil.Process().children(recursive=True):
            child.kill()
    os._exit(status)
