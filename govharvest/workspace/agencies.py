"""The agencies that the database holds results for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from rapidfuzz import fuzz
from sqlalchemy import Connection, insert, select, update

from govharvest.errors import WrongCall
from govharvest.workspace.schema import agency, harvest
from govharvest.workspace.settings import AgencySettings, Settings


@dataclass(frozen=True, slots=True)
class StoredAgency:
    id: int
    name: str
    named: bool  # false when `name` is only the host or path that stands in for one

    @property
    def real_name(self) -> str | None:
        return self.name if self.named else None


def origin_of(source: str) -> str:
    """What stays the same from one run of a source to the next: a site's host, or a folder's or archive's address."""
    return source if source.startswith("file:") else urlsplit(source).netloc.lower().removeprefix("www.")


def all_agencies(connection: Connection) -> list[StoredAgency]:
    return [StoredAgency(*row) for row in connection.execute(select(agency).order_by(agency.c.name))]


def enrol(
    connection: Connection, wanted: AgencySettings | None, origins: Collection[str], settings: Settings
) -> StoredAgency:
    """Find or add the agency for a run. With none wanted, it is the one that these sources were harvested for."""
    stored = all_agencies(connection)
    harvests = connection.execute(select(harvest).where(~harvest.c.added))
    ids = {row.agency_id for row in harvests if {*map(origin_of, row.sources)} & {*origins}}
    earlier = [each for each in stored if each.id in ids or (not each.named and each.name in origins)]
    if wanted is None:
        if len(earlier) > 1:
            raise WrongCall(
                f"This source is harvested for {' and '.join(each.name for each in earlier)}; use --agency."
            )
        return earlier[0] if earlier else _add(connection, min(origins), named=False)
    found = [
        *(each for each in stored if each.name == wanted.name),
        *(each for each in stored if wanted.answers_to(each.name)),
        # It had no name, or its name has been corrected in the settings.
        *(each for each in earlier if not each.named or (_seem_one(each, wanted) and not settings.agency(each.name))),
    ]
    if not found:
        for each in earlier:
            if _seem_one(each, wanted) and not settings.agency(wanted.name):
                raise WrongCall(
                    f'This source is harvested for "{each.name}", and under "{wanted.name}" its publications would be '
                    "listed twice; use that name, or change or add to its names in govharvest.toml."
                )
        return _add(connection, wanted.name, named=True)
    connection.execute(update(agency).where(agency.c.id == found[0].id).values(name=wanted.name, named=True))
    return StoredAgency(found[0].id, wanted.name, True)


def _seem_one(stored: StoredAgency, wanted: AgencySettings) -> bool:
    """One name is the other with a typing slip, or with "U.S." in front, or is its initials."""
    short, long = sorted((_telling_words(stored.name), _telling_words(wanted.name)), key=len)
    if len(short) != len(long):
        return short == ["".join(word[0] for word in long)]
    return all(a == b or (len(a) > 4 and fuzz.ratio(a, b) >= 80) for a, b in zip(short, long, strict=True))


def _telling_words(name: str) -> list[str]:
    return [
        word for word in re.findall(r"\w+", name.casefold()) if word not in ("the", "of", "and", "for", "u", "s", "us")
    ]


def _add(connection: Connection, name: str, *, named: bool) -> StoredAgency:
    added = connection.execute(insert(agency).values(name=name, named=named).returning(agency.c.id))
    return StoredAgency(added.scalar_one(), name, named)
