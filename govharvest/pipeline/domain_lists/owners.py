"""Choosing among the listed domains, and gathering them under their owners."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from engine.metadata.vocabulary import squeezed, words
from govharvest.errors import WrongCall
from govharvest.pipeline.domain_lists.reading import Listed, Skipped
from scope_rules.agencies import FederalAgency, find_agency, parents

EVERY_TYPE = "all"


@dataclass
class Owner:
    name: str
    aliases: list[str]
    known: FederalAgency | None  # in the shipped list
    rows: list[Listed] = field(default_factory=list)

    @property
    def domains(self) -> list[str]:
        """Its main one first, where that is known."""
        leading = self.known.domains[:1] if self.known else ()
        return sorted((row.domain for row in self.rows), key=lambda domain: (domain not in leading, domain))


def identity(name: str) -> str:
    """The same for every name and abbreviation of a known agency, and for any other name however it is punctuated."""
    known = find_agency(name)
    return squeezed(known.name if known else name)


def of_types(rows: Sequence[Listed], types: Sequence[str]) -> list[Listed]:
    """A type is chosen by any of its words: "federal" and "executive" both take in "Federal - Executive"."""
    present = sorted({row.type for row in rows})
    if not types:
        return [row for row in rows if row.is_federal]
    chosen: set[str] = set()
    for wanted in map(words, types):
        fitting = {each for each in present if wanted == [EVERY_TYPE] or (wanted and {*wanted} <= {*words(each)})}
        if not fitting:
            known = ", ".join(filter(None, (*present, EVERY_TYPE)))
            raise WrongCall(f'No domain in the list is of the type "{" ".join(wanted)}"; use one of {known}.')
        chosen |= fitting
    return [row for row in rows if row.type in chosen]


def gather(rows: Iterable[Listed], *, by_unit: bool) -> tuple[list[Owner], list[Skipped]]:
    """A domain that is listed twice stays with its first owner."""
    owners: dict[str, Owner] = {}
    holders: dict[str, Owner] = {}
    skipped = []
    for row in rows:
        named = _owner_of(row, by_unit=by_unit)
        owner = owners.setdefault(squeezed(named.name), named)
        if row.domain not in holders:
            holders[row.domain] = owner
            owner.rows.append(row)
        elif holders[row.domain] is not owner:
            skipped.append(Skipped(row.line, row.domain, f"an earlier line gives it to {holders[row.domain].name}"))
    return [owner for _, owner in sorted(owners.items()) if owner.rows], skipped


def only(owners: Sequence[Owner], names: Sequence[str]) -> list[Owner]:
    """Each name is an owner's, or that of the agency above it, or is one of its domains."""
    handles = [_handles(owner) for owner in owners]
    wanted: set[str] = set()
    for name in names:
        keys = {identity(name), name.strip().lower().removeprefix("www.")}
        if not any(keys & each for each in handles):
            raise WrongCall(
                f'No agency of the chosen types is called "{name}" or has that domain; --dry-run alone lists them, '
                "and --group-by organization gives bureaus their own entries."
            )
        wanted |= keys
    return [owner for owner, each in zip(owners, handles, strict=True) if each & wanted]


def _handles(owner: Owner) -> set[str]:
    return {*map(identity, {owner.name, *(row.agency for row in owner.rows)}), *owner.domains}


def _owner_of(row: Listed, *, by_unit: bool) -> Owner:
    above = find_agency(row.agency) if row.is_federal else None
    # Many states have a Springfield, and a Department of Energy.
    place = "" if row.is_federal else f", {row.state or row.type}"
    agency = _named(row.agency.removesuffix(place) + place, above)
    if not (by_unit and row.unit) or identity(row.unit) == identity(row.agency):
        return agency
    unit = find_agency(row.unit) if above else None
    if unit and above in parents(unit):
        return _named(unit.name, unit)
    return _named(f"{row.unit} ({agency.name})", None)  # many agencies have an Office of Inspector General


def _named(listed: str, known: FederalAgency | None) -> Owner:
    if known is None:
        return Owner(listed, [], None)
    unambiguous = [short for short in known.abbreviations if find_agency(short) == known]
    return Owner(known.name, [*unambiguous, listed], known)
