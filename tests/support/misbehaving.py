"""What parsers do on bad files. Workers must be able to import it."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from engine.errors import NotADocument, TryAgain, Unreadable, Unsupported
from engine.runner import Limits, Workers

_ERRORS = {"unreadable": Unreadable, "unsupported": Unsupported, "picture": NotADocument, "later": TryAgain}


def behave(shared, task):
    if task == "hang":
        time.sleep(600)
    elif task == "segfault":
        ctypes.string_at(0)
    elif task == "swell":
        hoard = [b"x" * 2**20 for _ in range(600)]
        time.sleep(len(hoard))
    elif task == "gulp":
        return len(bytearray(2**40))
    elif task == "bug":
        return [][0]
    elif task == "pid":
        return os.getpid()
    elif task in _ERRORS:
        raise _ERRORS[task]("its own words")
    return f"{shared} {task}"


def hang_with_a_child(_shared, note):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    Path(f"{note}.partial").write_text(f"{os.getpid()} {child.pid}")
    Path(f"{note}.partial").replace(note)
    child.wait()


def drive(note):
    list(Workers(None, 1, Limits()).map(hang_with_a_child, [note]))
