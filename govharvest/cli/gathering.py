"""The inputs of a command that takes files, or a list of them."""

from dataclasses import replace
from pathlib import Path

from govharvest.cli.printing import warn
from govharvest.errors import WrongCall
from govharvest.pipeline.inputs import Input, file_input, read_list


def gather(files: list[str] | None, listing: Path | None, agency: str | None) -> list[Input]:
    if not files and listing is None:
        raise WrongCall("Name at least one file, or a list of them with --list.")
    for name in files or []:
        if name.lower().endswith((".csv", ".tsv", ".jsonl")):
            warn(f"{name} is read as a document; if it is a list of inputs, put --list before it.")
    inputs = [*map(file_input, files or []), *(read_list(listing) if listing else [])]
    return [replace(each, agency=each.agency or agency) for each in inputs]
