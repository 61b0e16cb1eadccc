"""Putting an export's files where the user asked for them."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from govharvest.cli.options import check_writable
from govharvest.cli.printing import warn
from govharvest.errors import WrongCall
from govharvest.reports.layouts import EXTENSIONS, Layout
from govharvest.reports.plurals import counted
from govharvest.workspace.saving import replacing

if TYPE_CHECKING:
    from govharvest.reports.export import Part
    from govharvest.workspace.folder import Workspace


def check_destination(output: Path | None, layout: Layout, workspace: "Workspace") -> None:
    check_writable(output, workspace)
    check_extension(output, layout.format)
    if layout.split and (output is None or (output.exists() and not output.is_file())):
        raise WrongCall("--split writes several files, so name them with --output FILE.")


def check_extension(output: Path | None, format: str) -> None:
    """Only one that promises another format is worth a word."""
    if output and output.suffix.lower() in set(EXTENSIONS.values()) - {EXTENSIONS.get(format)}:
        warn(f"{output} is written as {format}, which its name belies; a program may refuse to open it.")


def deliver(parts: Iterable["Part"], output: Path | None, split: int | None, workspace: "Workspace") -> str:
    """Where they went, in words."""
    if output is None:
        for write in parts:
            write(sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return "standard output"
    paths: list[Path] = []
    for number, write in enumerate(parts, 1):
        paths.append(_numbered(output, number) if split else output)
        check_writable(paths[-1], workspace)
        with replacing(paths[-1]) as out:
            write(out)
    if split and (stale := _numbered(output, len(paths) + 1)).exists():
        warn(f"{stale} and any files after it are left from an earlier export; do not load them with these.")
    if len(paths) > 1:
        return f"{counted(len(paths), 'file')}, {paths[0]} to {paths[-1]}"
    return str(paths[0]) if paths else "no file"


def _numbered(output: Path, number: int) -> Path:
    return output.with_name(f"{output.stem}-{number:03}{output.suffix}")
