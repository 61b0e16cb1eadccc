"""The one place where an error becomes a sentence and an exit status."""

import io
import os
import sys
from collections.abc import Callable

import typer

from govharvest.cli.printing import printable
from govharvest.errors import GovharvestError, WrongCall

INTERRUPTED = 130


def run_to_status(command: Callable[[], int | None]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot carry every title
    try:
        status = command() or 0
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get("GOVHARVEST_DEBUG"):
            raise
        failure = _translated(error)
        print(f"govharvest: {printable(str(failure))}", file=sys.stderr)
        return failure.status
    if status == INTERRUPTED:
        print("govharvest: Interrupted; a run keeps its finished work, and goes on from it next time.", file=sys.stderr)
    return status


def _translated(error: Exception) -> GovharvestError:
    from govharvest.pipeline.faults import translated

    if isinstance(error, typer.TyperException):
        return WrongCall(f"{error.format_message().rstrip('.')} (see --help).")
    return translated(error)
