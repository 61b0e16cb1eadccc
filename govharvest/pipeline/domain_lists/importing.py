"""From the list to the settings file."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.domain_lists import owners
from govharvest.pipeline.domain_lists.entries import Proposal, propose
from govharvest.pipeline.domain_lists.reading import Listed, Skipped, read_domains
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.settings_edits import add_agencies
from govharvest.workspace.settings_file import read_settings


@dataclass(frozen=True)
class Choice:
    only: Sequence[str] = ()
    types: Sequence[str] = ()
    by_unit: bool = False
    subdomains: bool = True
    every: str | None = None


@dataclass(frozen=True)
class Imported:
    path: Path  # of the settings
    proposals: list[Proposal]
    skipped: list[Skipped]
    of_other_types: int


def import_domains(file: Path, root: Path, choice: Choice, *, dry_run: bool) -> Imported:
    every = _checked_interval(choice.every)
    rows = read_domains(file)
    listed, faulty = [row for row in rows if isinstance(row, Listed)], [row for row in rows if isinstance(row, Skipped)]
    if not listed:
        first = f"line {faulty[0].line} is skipped, since {faulty[0].reason}" if faulty else "it has only a header"
        raise BadInput(f"{file} has no domain that can be used ({first}); fetch the list again.")
    wanted = owners.of_types(listed, choice.types)
    found, doubled = owners.gather(wanted, by_unit=choice.by_unit)
    chosen = owners.only(found, choice.only) if choice.only else found
    with open_workspace(root) as workspace, nullcontext() if dry_run else workspace.locks.waiting_for("setup"):
        path = workspace.settings_path
        known = read_settings(path).agencies
        proposals = propose(chosen, known, subdomains=choice.subdomains)
        entries = [replace(each.entry, every=every) for each in proposals if each.entry]
        if entries and not dry_run:
            add_agencies(path, *entries)
    return Imported(path, proposals, sorted((*faulty, *doubled), key=lambda row: row.line), len(listed) - len(wanted))


def _checked_interval(given: str | None) -> str | None:
    if given is None:
        return None
    try:
        parse_interval(given)
    except ValueError as error:
        raise WrongCall(f"--every: {error}.") from None
    return " ".join(given.split()) or None
