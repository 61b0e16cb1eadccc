"""Federal agencies with their names and domains: the catalog's list of bodies, filled out by agencies.csv."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import as_file, files

from engine.metadata.corporate.authority_lists import LONGEST_NAME, Body, heading_levels, read_list
from engine.metadata.vocabulary import folded, squeezed, words

# The marks that end a distinctive name in agencies.csv.
_ALONE = "*"
_AFTER_COUNTRY = "^"

_COUNTRY = ("U.S.", "US", "United States")
_COUNTRY_AT_AN_END = re.compile(
    r"^(?:(?:the|u s|us|united states(?: of america)?) )+"
    r"| (?:of the united states(?: of america)?|de (?:los )?(?:estados unidos|ee ?uu))$"
)
_QUALIFIED = re.compile(r"(.+)\(([^()]*)\)\W*", re.DOTALL)
_SPELLINGS = {"the": "", "dept": "department", "depts": "departments", "natl": "national"}


@dataclass(frozen=True, slots=True)
class FederalAgency:
    name: str
    names: tuple[str, ...]  # `name` first, then the other full names: English, Spanish and former
    abbreviations: tuple[str, ...]
    domains: tuple[str, ...]
    parent: str | None  # its `name`


@cache
def all_agencies() -> tuple[FederalAgency, ...]:
    entries = _entries()
    named = {short: entry.name for entry in entries for short in entry.abbreviations}
    named |= {name: entry.name for entry in entries for name in (*entry.headings, *entry.names)}
    return tuple(
        FederalAgency(
            entry.name, _once(entry.names), _once(entry.abbreviations), entry.domains, named.get(entry.parent)
        )
        for entry in entries
    )


@lru_cache(maxsize=4096)
def find_agency(name: str) -> FederalAgency | None:
    """By any name, abbreviation or catalog heading. None if it is unknown, or if several agencies share it."""
    found = _answering_to(name) if len(name) <= LONGEST_NAME else []
    return found[0] if len(found) == 1 else None


def agency_at(host: str) -> FederalAgency | None:
    """The agency with the longest domain that the host lies in."""
    domain = _plain_host(host)
    while domain and domain not in _by_domain():
        domain = domain.partition(".")[2]
    return _by_domain().get(domain)


@cache
def sub_agencies(agency: FederalAgency) -> tuple[FederalAgency, ...]:
    """At every depth."""
    children = (each for each in all_agencies() if each.parent == agency.name)
    return tuple(each for child in children for each in (child, *sub_agencies(child)))


def parents(agency: FederalAgency) -> tuple[FederalAgency, ...]:
    """Nearest first."""
    parent = _by_name().get(agency.parent or "")
    return (parent, *parents(parent)) if parent else ()


@cache
def distinctive_names() -> tuple[str, ...]:
    """The full names that no state, city, company or other country is likely to use."""
    names = [name for row in _rows() for name in (row["name"], *_listed(row["names"]))]
    with_country = (f"{country} {name}" for name in _marked(names, _AFTER_COUNTRY) for country in _COUNTRY)
    return _once([*_marked(names, _ALONE), *with_country])


@cache
def distinctive_abbreviations() -> tuple[str, ...]:
    """Those that, in capitals, are rarely anything else."""
    return _once(short.upper() for row in _rows() for short in _marked(_listed(row["abbreviations"]), _ALONE))


def _answering_to(name: str) -> list[FederalAgency]:
    # Whole first, so that "U.S.D.A." keeps its country.
    if found := _by_key().get(squeezed(name)) or _by_key().get(_key(name)):
        return found
    if qualified := _QUALIFIED.fullmatch(name):
        return [agency for agency in _answering_to(qualified[1]) if _qualifies(qualified[2], agency)]
    *above, lowest = heading_levels(name)
    if above and (upper := find_agency(". ".join(above))):
        return [agency for agency in _answering_to(lowest) if upper in parents(agency)]
    return []


def _qualifies(qualifier: str, agency: FederalAgency) -> bool:
    """ "(U.S.)", "(EPA)" or a parent leave the agency as it is, but "(Ireland)" makes it another."""
    letters = squeezed(qualifier)
    if letters in map(squeezed, _COUNTRY):
        return True
    if any(each == agency or each in parents(agency) for each in _answering_to(qualifier)):
        return True
    initials = iter(word[0] for word in words(f"U.S. {agency.name}"))
    return len(letters) > 2 and all(letter in initials for letter in letters)


def _key(name: str) -> str:
    return "".join([_SPELLINGS.get(word, word) for word in _COUNTRY_AT_AN_END.sub("", folded(name)).split()])


def _plain_host(host: str) -> str:
    return host.strip().lower().partition(":")[0].rstrip(".")


@cache
def _by_key() -> dict[str, list[FederalAgency]]:
    index: dict[str, list[FederalAgency]] = {}
    for agency, entry in zip(all_agencies(), _entries(), strict=True):
        for key in {*map(_key, (*agency.names, *entry.headings)), *map(squeezed, agency.abbreviations)}:
            index.setdefault(key, []).append(agency)
    return index


@cache
def _by_domain() -> dict[str, FederalAgency]:
    return {domain: agency for agency in all_agencies() for domain in agency.domains}


@cache
def _by_name() -> dict[str, FederalAgency]:
    return {agency.name: agency for agency in all_agencies()}


@dataclass(slots=True)
class _Entry:
    names: list[str]
    abbreviations: list[str] = field(default_factory=list)
    domains: tuple[str, ...] = ()
    parent: str = ""  # its name, abbreviation or heading
    headings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.names[0]


@cache
def _entries() -> list[_Entry]:
    """A row takes in each catalog body that it names, so an agency and its former self are one."""
    entries = [_entry(row) for row in _rows()]
    named = {name: entry for entry in entries for name in entry.names}
    with as_file(files("engine.metadata") / "vocabularies" / "federal_bodies.csv") as path:
        bodies = read_list(path)
    for body in bodies:
        names = _printed_names(body)
        entry = next((named[name] for name in names if name in named), None)
        if entry is None:
            entries.append(entry := _Entry([]))
        entry.names += names
        entry.headings.append(body.heading)
        entry.abbreviations[:0] = body.abbreviations
        entry.parent = entry.parent or body.parent
    return entries


def _entry(row: dict[str, str]) -> _Entry:
    names = _unmarked([row["name"], *_listed(row["names"])])
    return _Entry(names, _unmarked(_listed(row["abbreviations"])), tuple(row["domains"].split()), row["parent"])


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


def _once(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
