"""The agency that is surveyed, harvested or not, and the names and hosts by which a catalog knows it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from catalog_match.assessing.holdings import Holder, Name
from catalog_match.keys import issuers
from catalog_match.keys.issuers import is_common
from catalog_match.keys.words import Words
from crawler.bounds import Bounds, host_of
from engine.metadata.corporate.authority_lists import heading_levels
from govharvest.errors import WrongCall
from govharvest.pipeline.harvesting.planning import bounds_of
from govharvest.workspace import addresses
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings import AgencySettings
from scope_rules import agencies as federal
from scope_rules.agencies import FederalAgency
from scope_rules.agency_list import distinctive_abbreviations, distinctive_names

# Resolvers and stores of copies. Their addresses are in the records of every agency.
_REPOSITORIES = ("fdlp.gov", "gpo.gov", "govinfo.gov", "doi.org", "handle.net", "archive.org", "archive-it.org")
_RUN_TOGETHER = re.compile(r"(?<=[\w)]) (?=Office (?:of|for) )", re.IGNORECASE)


@dataclass(frozen=True)
class Owner:
    settings: AgencySettings
    stored: StoredAgency | None
    sources: tuple[str, ...]  # of its crawls and imports

    @property
    def name(self) -> str:
        return self.stored.name if self.stored else self.settings.name

    @property
    def id(self) -> int | None:
        return self.stored.id if self.stored else None

    @cached_property
    def bounds(self) -> Bounds:
        """Its own hosts are those that its crawls may visit."""
        seeds = (each for each in (*self.sources, *self.settings.seeds) if host_of(each))
        return bounds_of(tuple(dict.fromkeys(seeds)), self.settings)

    @cached_property
    def listed(self) -> FederalAgency | None:
        if self._given_names:
            return next(filter(None, map(federal.find_agency, self._given_names)), None)
        return next(filter(None, map(federal.agency_at, map(host_name, self.bounds.seeds))), None)

    def holder(self, more_hosts: Iterable[str] = ()) -> Holder:
        seeds = set(map(host_name, self.bounds.seeds))
        others = {*(host_name(each if "://" in each else f"http://{each}") for each in self.bounds.hosts), *more_hosts}
        hosts = (host for host in seeds | others if host and self._is_own(host, is_seed=host in seeds))
        return Holder(tuple(dict.fromkeys(self._names())), tuple(sorted(hosts)))

    @property
    def _given_names(self) -> tuple[str, ...]:
        return () if self.stored and not self.stored.named else (self.settings.name, *self.settings.aliases)

    def _names(self) -> Iterator[Name]:
        listed = self.listed
        above = _units(federal.parents(listed)) if listed else frozenset()
        official = (*listed.names, *set(listed.abbreviations) & set(distinctive_abbreviations())) if listed else ()
        own = [name for each in (*self._given_names, *official) if (name := _name(each, above))]
        yield from own
        for below in federal.sub_agencies(listed) if listed else ():
            parents = frozenset(name.unit for name in own) | _units(federal.parents(below)[:1])
            yield from filter(None, (_name(each, parents, is_below=True) for each in below.names))

    def _is_own(self, host: str, is_seed: bool) -> bool:
        """A host that it only keeps files on would bring in the records of everyone else who does."""
        owner = federal.agency_at(host)
        if self.listed and owner:
            return owner in (self.listed, *federal.sub_agencies(self.listed)) or (is_seed and not is_repository(host))
        return not is_repository(host) and (is_seed or owner is None)


def owners(workspace: Workspace, wanted: str | None) -> list[Owner]:
    """Every agency that is harvested or in the settings; or the one that is named, even if it is neither."""
    found = [harvested_owner(workspace, each) for each in workspace.agencies()]
    unharvested = (each for each in workspace.settings.agencies if not any(each.answers_to(it.name) for it in found))
    found += [Owner(each, None, ()) for each in list(unharvested)]
    if wanted is None:
        if not found:
            raise WrongCall(f"{workspace.root} has no agency yet; name one with --agency.")
        return found
    listed = federal.find_agency(wanted)
    named = [each for each in found if each.settings.answers_to(wanted)]
    return (
        named
        or [each for each in found if listed and each.listed == listed]
        or [Owner(AgencySettings(wanted), None, ())]
    )


def harvested_owner(workspace: Workspace, agency: StoredAgency) -> Owner:
    with workspace.database.reading() as connection:
        sources = sorted(addresses.crawled_sources(connection, agency.id))
    return Owner(workspace.settings.agency(agency.name) or AgencySettings(agency.name), agency, tuple(sources))


def host_name(url: str) -> str:
    """Without "www." or a port; empty for what is no web address."""
    host = host_of(url)
    return (urlsplit(f"//{host}").hostname or "") if host else ""


def is_repository(host: str) -> bool:
    return any(host == each or host.endswith(f".{each}") for each in _REPOSITORIES)


def _name(printed: str, above: frozenset[Words], is_below: bool = False) -> Name | None:
    """The lowest unit of "Department of Energy. Office of Science" is the name, and the rest lies above it."""
    levels = [part for level in heading_levels(printed) for part in _RUN_TOGETHER.split(level)]
    if not (body := issuers.body(*levels)):
        return None
    *higher, unit = body
    above |= {*higher, *_units(filter(None, map(federal.find_agency, levels[:-1])))}
    is_distinctive = not higher and printed in distinctive_names()
    is_an_office = bool(above) and unit[0] == "office"
    return Name(unit, above, not is_distinctive and (is_below or is_an_office or is_common(unit)))


def _units(agencies: Iterable[FederalAgency]) -> frozenset[Words]:
    names = (name for each in agencies for name in (*each.names, *each.abbreviations))
    return frozenset(body[-1] for name in names if (body := issuers.body(name)))
