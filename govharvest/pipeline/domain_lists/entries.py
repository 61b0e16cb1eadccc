"""The entries to add beside those that the settings have, so that no name and no host belongs to two."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from crawler.bounds import spellings_of_host
from engine.metadata.vocabulary import squeezed
from govharvest.pipeline.domain_lists.owners import Owner, identity
from govharvest.workspace.settings import AgencySettings
from scope_rules.agencies import find_agency


@dataclass(frozen=True)
class Proposal:
    name: str  # in the settings
    domains: list[str]  # those of the list that its entry covers
    left_out: dict[str, str | None]  # the others, each with the agency that has it, if one has
    entry: AgencySettings | None = None  # None if the settings have one


class _Claims:
    """Which agency each host belongs to."""

    def __init__(self, agencies: Iterable[AgencySettings]) -> None:
        self._owners: dict[str, AgencySettings] = {}
        self._beneath: dict[str, list[str]] = defaultdict(list)
        for agency in agencies:
            self.add(agency)

    def add(self, agency: AgencySettings) -> None:
        for named in (*agency.seeds, *agency.hosts, *agency.host_aliases):
            for host in spellings_of_host(named) - self._owners.keys():
                self._owners[host] = agency
                for domain in _domains_above(host):
                    self._beneath[domain].append(host)

    def owner(self, host: str) -> AgencySettings | None:
        above = filter(None, map(self._owners.get, _domains_above(host)))
        return self._owners.get(host) or next((each for each in above if each.subdomains), None)

    def beneath(self, domains: Iterable[str]) -> dict[str, AgencySettings]:
        return {host: self._owners[host] for domain in domains for host in self._beneath.get(domain, ())}


def propose(owners: Sequence[Owner], configured: Sequence[AgencySettings], *, subdomains: bool) -> list[Proposal]:
    claims = _Claims(configured)
    by_name = {key(name): each for key in (identity, squeezed) for each in configured for name in _names(each)}
    taken = {*by_name, *(squeezed(owner.name) for owner in owners)}
    proposals = {}
    # A domain's owner must know of the entries for the hosts beneath it, so those come first.
    for owner in sorted(owners, key=lambda owner: -max(domain.count(".") for domain in owner.domains)):
        holders = {domain: claims.owner(domain) for domain in owner.domains}
        present = by_name.get(squeezed(owner.name)) or _recognised_by_hosts(owner, holders)
        own = [domain for domain, holder in holders.items() if holder is present]
        left_out = {domain: holder.name if holder else None for domain, holder in holders.items() if domain not in own}
        entry = None if present else _entry(owner, own, _unused(owner.aliases, taken), claims, subdomains=subdomains)
        if entry:
            claims.add(entry)
        proposals[owner.name] = Proposal((present or owner).name, own, left_out, entry)
    return [proposals[owner.name] for owner in owners]


def _recognised_by_hosts(owner: Owner, holders: dict[str, AgencySettings | None]) -> AgencySettings | None:
    """The entry with all its domains; or with its main one or most, unless that entry is known to be another agency."""
    main = owner.known.domains[:1] if owner.known else ()
    for holder, count in Counter(filter(None, holders.values())).most_common():
        is_likely = 2 * count > len(holders) or any(holders.get(domain) is holder for domain in main)
        if count == len(holders) or (is_likely and not find_agency(holder.name)):
            return holder
    return None if None in holders.values() else next(iter(holders.values()))


def _entry(
    owner: Owner, domains: list[str], aliases: tuple[str, ...], claims: _Claims, *, subdomains: bool
) -> AgencySettings:
    others = claims.beneath(domains)
    # `exclude` can bar a host, but not all that lie under it.
    subdomains = subdomains and not any(each.subdomains for each in others.values())
    return AgencySettings(
        name=owner.name,
        aliases=aliases,
        seeds=tuple(f"https://{www}{domain}/" for domain in domains for www in ("www.", "")),  # either may not answer
        optional_seeds=True,
        subdomains=subdomains,
        exclude=tuple(f"https://{host}/" for host in sorted(others)) if subdomains else (),
    )


def _unused(names: Iterable[str], taken: set[str]) -> tuple[str, ...]:
    free = {squeezed(name): name for name in names if squeezed(name) not in taken}
    taken.update(free)
    return tuple(free.values())


def _names(agency: AgencySettings) -> tuple[str, ...]:
    return agency.name, *agency.aliases


def _domains_above(host: str) -> Iterator[str]:
    while "." in (host := host.partition(".")[2]):
        yield host
