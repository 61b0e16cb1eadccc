"""The one place where an error becomes a sentence and an exit status."""

import io
import os
import sys
import traceback
from collections.abc import Callable

import typer

from govharvest.cli import logs
from govharvest.errors import GovharvestError, WrongCall

INTERRUPTED = 130


def run_to_status(command: Callable[[], int | None]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot carry every title
    with logs.kept_to_one_command():
        return _status_of(command)


def _status_of(command: Callable[[], int | None]) -> int:
    try:
        status = command() or 0
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if _asks_for_help(error) and not logs.is_json():
            print(error, file=sys.stderr)
            return WrongCall.status
        is_debugged = bool(os.environ.get("GOVHARVEST_DEBUG"))
        if is_debugged and not logs.is_json():
            raise
        failure = _translated(error)
        _end_with(str(failure), failure.status, **({"traceback": traceback.format_exc()} if is_debugged else {}))
        return failure.status
    if status == INTERRUPTED:
        _end_with("Interrupted; a run keeps its finished work, and goes on from it next time.", status)
    return status


def _asks_for_help(error: Exception) -> bool:
    """A group was called with no command. Typer does not export that error, whose message is the group's help."""
    return type(error).__name__ == "NoArgsIsHelpError"


def _end_with(sentence: str, status: int, **fields: str) -> None:
    logs.event(
        "failed", "error", message=sentence if logs.is_json() else f"govharvest: {sentence}", status=status, **fields
    )


def _translated(error: Exception) -> GovharvestError:
    from govharvest.pipeline.faults import translated

    if isinstance(error, typer.TyperException):
        return WrongCall(f"{error.format_message().rstrip('.')} (see --help).")
    return translated(error)
