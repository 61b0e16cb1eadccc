"""Standard error: plain lines for people, or one JSON object a line for a log collector."""

import io
import json
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal, TextIO

from govharvest.errors import WrongCall

VARIABLE = "GOVHARVEST_LOG"
FORMATS = ("text", "json")
Level = Literal["info", "warning", "error"]

_bound: dict[str, object] = {}


def event(name: str, level: Level = "info", *, message: str = "", **fields: object) -> None:
    """In a plain log only the message shows, so an event without one is for JSON logs alone."""
    if is_json():
        time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        own = {"time": time, "level": level, "event": name, "message": message}
        _write(json.dumps(own | _bound | fields | own, default=str))
    elif message:
        _write(printable(message))


def bind(**fields: object) -> None:
    """Every later event of this process has these fields."""
    _bound.update(fields)


def is_json() -> bool:
    return _format() == "json"


def choose(format: str | None) -> None:
    """The option wins over the environment, and is put there for child processes."""
    if format is not None:
        os.environ[VARIABLE] = format
    if _format() not in FORMATS:
        given = VARIABLE if format is None else "--log"
        raise WrongCall(f'{given} must be {" or ".join(FORMATS)}, and not "{os.environ[VARIABLE]}".')
    if is_json() and not isinstance(sys.stderr, _StrayText):
        sys.stderr = _StrayText(sys.stderr)
        logging.getLogger().addHandler(_LIBRARIES)


@contextmanager
def kept_to_one_command() -> Iterator[None]:
    stream, format = sys.stderr, os.environ.get(VARIABLE)
    try:
        yield
    finally:
        sys.stderr = stream
        logging.getLogger().removeHandler(_LIBRARIES)
        _bound.clear()
        os.environ.pop(VARIABLE, None) if format is None else os.environ.update({VARIABLE: format})


def printable(text: str) -> str:
    """Harvested text must not move the cursor or start a line of its own."""
    return "".join(character if character.isprintable() else " " for character in text)


def _format() -> str:
    return os.environ.get(VARIABLE, "").strip().lower() or "text"


def _write(line: str) -> None:
    """In one piece, since threads and processes share the stream."""
    stream = sys.stderr.real if isinstance(sys.stderr, _StrayText) else sys.stderr
    stream.write(f"{line}\n")
    stream.flush()


class _Libraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level: Level = "error" if record.levelno >= logging.ERROR else "warning"
        error = record.exc_info[1] if record.exc_info else None
        cause = {"traceback": "".join(traceback.format_exception(error))} if error else {}
        try:
            event("library", level, message=record.getMessage(), logger=record.name, **cause)
        except (OSError, TypeError, ValueError):
            self.handleError(record)


class _StrayText(io.TextIOBase):
    """Makes events of what goes round the logging module's root: Python's warnings, and the web server's lines."""

    def __init__(self, real: TextIO) -> None:
        self.real = real
        self._begun = ""

    def write(self, text: str) -> int:
        whole, _, self._begun = (self._begun + text).rpartition("\n")
        if whole.strip():
            level: Level = "error" if whole.startswith(("ERROR", "CRITICAL", "Traceback", "Exception")) else "warning"
            event("library", level, message=re.sub(r"^(WARNING|ERROR|CRITICAL): +", "", whole))
        return len(text)

    def fileno(self) -> int:
        return self.real.fileno()


_LIBRARIES = _Libraries(logging.WARNING)
