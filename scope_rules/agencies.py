"""Federal agencies, found by their names and domains."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.metadata.corporate.authority_lists import LONGEST_NAME, heading_levels
from engine.metadata.vocabulary import folded, squeezed, words
from scope_rules.agency_list import COUNTRY, all_entries, once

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
    entries = all_entries()
    named = {short: entry.name for entry in entries for short in entry.abbreviations}
    named |= {name: entry.name for entry in entries for name in (*entry.headings, *entry.names)}
    return tuple(
        FederalAgency(entry.name, once(entry.names), once(entry.abbreviations), entry.domains, named.get(entry.parent))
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
    if letters in map(squeezed, COUNTRY):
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
    for agency, entry in zip(all_agencies(), all_entries(), strict=True):
        for key in {*map(_key, (*agency.names, *entry.headings)), *map(squeezed, agency.abbreviations)}:
            index.setdefault(key, []).append(agency)
    return index


@cache
def _by_domain() -> dict[str, FederalAgency]:
    return {domain: agency for agency in all_agencies() for domain in agency.domains}


@cache
def _by_name() -> dict[str, FederalAgency]:
    return {agency.name: agency for agency in all_agencies()}
