"""Whose site it is and whose publication, and the names that stand for variables such as {agency}."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.context import Agency
from engine.metadata.vocabulary import entries
from scope_rules import agencies, agency_list
from scope_rules.agencies import FederalAgency
from scope_rules.language.words import Phrase, abbreviation, phrase_of
from scope_rules.subject import Subject

_NATION = re.compile(r"^(?:the )?(?:(?:U\. ?S\.|US|United States) )?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Owner:
    """Of a site: as the user named it, and as the shipped list knows it."""

    named: Agency | None
    listed: FederalAgency | None

    @property
    def below(self) -> tuple[FederalAgency, ...]:
        return agencies.sub_agencies(self.listed) if self.listed else ()

    @property
    def above(self) -> tuple[FederalAgency, ...]:
        return agencies.parents(self.listed) if self.listed else ()

    @property
    def itself(self) -> tuple[FederalAgency, ...]:
        return (self.listed,) if self.listed else ()

    @property
    def given_names(self) -> tuple[str, ...]:
        return (self.named.name, *self.named.aliases) if self.named else ()


def owner_of(subject: Subject) -> Owner:
    return _owner(subject.context.agency, subject.text("host"))


@lru_cache(maxsize=256)
def _owner(named: Agency | None, host: str) -> Owner:
    if named is None:
        return Owner(None, agencies.agency_at(host))
    return Owner(named, next(filter(None, map(agencies.find_agency, (named.name, *named.aliases))), None))


def issuer_of(subject: Subject, federal: bool | None) -> tuple[str | None, bool]:
    """Its name, and whether it is a federal body outside the owner's family."""
    publisher, owner = subject.text("publisher"), owner_of(subject)
    listed = agencies.find_agency(subject.text("authority")) or agencies.find_agency(publisher)
    if federal is False:
        return None if listed else publisher or None, False
    if listed:
        has_owner = owner.named is not None or owner.listed is not None
        return listed.name, has_owner and listed not in (*owner.itself, *owner.below, *owner.above)
    assumed = next(iter((*(each.name for each in owner.itself), *owner.given_names)), None) if federal else None
    return publisher or assumed, False


def _spellings(names: Iterable[str]) -> tuple[Phrase, ...]:
    """Each name also without "U.S.", which documents print in several ways or not at all."""
    spellings = dict.fromkeys(spelling for name in names for spelling in (name, _NATION.sub("", name)))
    return tuple(map(phrase_of, spellings))


def _names(listed: Iterable[FederalAgency]) -> tuple[Phrase, ...]:
    return _spellings(name for each in listed for name in each.names)


def _abbreviations(listed: Iterable[FederalAgency]) -> tuple[Phrase, ...]:
    return tuple(abbreviation(short) for each in listed for short in each.abbreviations)


def _domains(listed: Iterable[FederalAgency]) -> tuple[Phrase, ...]:
    return tuple(phrase_of(domain) for each in listed for domain in each.domains)


_OF_THE_OWNER: dict[str, Callable[[Owner], tuple[Phrase, ...]]] = {
    "agency": lambda it: _spellings(it.given_names) + _names(it.itself) + _abbreviations(it.itself),
    "agency_name": lambda it: _spellings(it.given_names[:1]) + _names(it.itself),
    "abbreviation": lambda it: (
        _abbreviations(it.itself) + tuple(map(abbreviation, filter(str.isupper, it.given_names)))
    ),
    "sub_agency": lambda it: _names(it.below) + _abbreviations(it.below),
    "parent_agency": lambda it: _names(it.above) + _abbreviations(it.above),
    "agency_domain": lambda it: _domains((*it.itself, *it.below)),
}
_FOR_ALL: dict[str, Callable[[], tuple[Phrase, ...]]] = {
    "federal_agency": lambda: tuple(map(phrase_of, agency_list.distinctive_names())),
    "federal_abbreviation": lambda: tuple(map(abbreviation, agency_list.distinctive_abbreviations())),
    "federal_domain": lambda: _domains(agencies.all_agencies()),
    "state": lambda: tuple(phrase_of(name.title()) for name in entries("states")),
}
VARIABLES = (*_OF_THE_OWNER, *_FOR_ALL)


def values_of(variable: str, owner: Owner) -> tuple[Phrase, ...]:
    return _values_for_all(variable) if variable in _FOR_ALL else _values_for(variable, owner)


@cache
def _values_for_all(variable: str) -> tuple[Phrase, ...]:
    return _FOR_ALL[variable]()


@lru_cache(maxsize=1024)
def _values_for(variable: str, owner: Owner) -> tuple[Phrase, ...]:
    return _OF_THE_OWNER[variable](owner)
