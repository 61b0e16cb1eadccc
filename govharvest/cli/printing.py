"""Standard output: JSON Lines for programs, or plain text for people."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from govharvest.cli.logs import event
from govharvest.cli.logs import printable as printable

TESSERACT_REMEDY = (
    "Install Tesseract (Debian or Ubuntu: apt install tesseract-ocr tesseract-ocr-spa; macOS: brew install tesseract "
    "tesseract-lang; Windows: winget install UB-Mannheim.TesseractOCR), then run the same command again."
)


def print_json(value: Mapping[str, object]) -> None:
    print(json.dumps(value), flush=True)


def say(line: str = "") -> None:
    print(printable(line))


def item(name: str, value: str | None) -> None:
    if value:
        say(f"  {name:13} {value}")


def warn(*messages: str) -> None:
    for message in messages:
        event("warning", "warning", message=message)


def note(*messages: str) -> None:
    """On standard error too, but nothing is amiss."""
    for message in messages:
        event("note", message=message)


def command(*arguments: str | Path) -> str:
    """A command of ours as this user would type it. `./run` tells us that it is the way in."""
    words = list(map(str, arguments))
    quoted = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    return f"{os.environ.get('GOVHARVEST_COMMAND', 'govharvest')} {quoted}"
