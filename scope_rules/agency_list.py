"""Reading agencies.csv, and the catalog's list of bodies that it fills out."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import as_file, files

from engine.metadata.corporate.authority_lists import Body, heading_levels, read_list

# The marks that end a distinctive name in agencies.csv.
_ALONE = "*"
_AFTER_COUNTRY = "^"

COUNTRY = ("U.S.", "US", "United States")


@dataclass(slots=True)
class Entry:
    names: list[str]
    abbreviations: list[str] = field(default_factory=list)
    domains: tuple[str, ...] = ()
    parent: str = ""  # its name, abbreviation or heading
    headings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.names[0]


@cache
def all_entries() -> list[Entry]:
    """A row takes in each catalog body that it names, so an agency and its former self are one."""
    entries = [_entry(row) for row in _rows()]
    named = {name: entry for entry in entries for name in entry.names}
    with as_file(files("engine.metadata") / "vocabularies" / "federal_bodies.csv") as path:
        bodies = read_list(path)
    for body in bodies:
        names = _printed_names(body)
        entry = next((named[name] for name in names if name in named), None)
        if entry is None:
            entries.append(entry := Entry([]))
        entry.names += names
        entry.headings.append(body.heading)
        entry.abbreviations[:0] = body.abbreviations
        entry.parent = entry.parent or body.parent
    return entries


@cache
def distinctive_names() -> tuple[str, ...]:
    """The full names that no state, city, company or other country is likely to use."""
    names = [name for row in _rows() for name in (row["name"], *_listed(row["names"]))]
    with_country = (f"{country} {name}" for name in _marked(names, _AFTER_COUNTRY) for country in COUNTRY)
    return once([*_marked(names, _ALONE), *with_country])


@cache
def distinctive_abbreviations() -> tuple[str, ...]:
    """Those that, in capitals, are rarely anything else."""
    return once(short.upper() for row in _rows() for short in _marked(_listed(row["abbreviations"]), _ALONE))


def _entry(row: dict[str, str]) -> Entry:
    names = _unmarked([row["name"], *_listed(row["names"])])
    return Entry(names, _unmarked(_listed(row["abbreviations"])), tuple(row["domains"].split()), row["parent"])


def _printed_names(body: Body) -> list[str]:
    """The last level of a subordinate heading ("House") is no name, if the list gives a better one."""
    levels = [level for level in heading_levels(body.heading) if level != "United States"]
    if len(levels) > 1 and body.variants:
        return list(body.variants)
    return [levels[-1].partition(" (")[0], *body.variants]


@cache
def _rows() -> list[dict[str, str]]:
    lines = (files("scope_rules") / "agencies.csv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader((line for line in lines if not line.startswith("#")), restval=""))


def _listed(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def _marked(names: Iterable[str], mark: str) -> Iterator[str]:
    return (name.removesuffix(mark) for name in names if name.endswith(mark))


def _unmarked(names: Iterable[str]) -> list[str]:
    return [name.rstrip(_ALONE + _AFTER_COUNTRY) for name in names]


def once(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
