"""Tasks for a cluster's workers, which must be able to import them."""

import os
import signal
import time
from pathlib import Path

from tests.support.misbehaving import behave


def marked(equipment, task):
    """The mark tells whose equipment it was given."""
    return behave(equipment.own_resources, task)


def program_of_tesseract(equipment, _task):
    return equipment.tesseract.program


def held(_equipment, task):
    """The first time, a path gets this process's id, and holds the task for as long as it is there."""
    if isinstance(task, Path) and not (seen := task.with_suffix(".seen")).exists():
        seen.touch()
        seen.with_suffix(".partial").write_text(str(os.getpid()))
        seen.with_suffix(".partial").replace(task)
        while task.exists():
            time.sleep(0.01)
    return str(task)


def stopped_once(_equipment, witness):
    if not witness.exists():
        witness.touch()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(600)
    return "read"
