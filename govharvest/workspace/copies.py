"""What the workspace holds, for any agency, that bears on whether a publication is the catalogued one."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, Text, bindparam, select

from engine.plain import from_plain
from govharvest.workspace.results import Assessment
from govharvest.workspace.schema import agency, file, link

_MOST_REDIRECTS = 5
_MOST_ADDRESSES = 20
_OF_ANY_AGENCY = file.c.agency_id.in_(select(agency.c.id))  # the indexes on addresses start with the agency
_KEYS = bindparam("keys", type_=Text, expanding=True)
_AT = (
    select(*file.c["key", "sha256", "redirect_key", "assessment"])
    .where(_OF_ANY_AGENCY, file.c.key.in_(_KEYS))
    .order_by(file.c.agency_id, file.c.key)
)
_HOLDING = select(file.c.key).where(file.c.sha256 == bindparam("sha256")).order_by(file.c.key).limit(_MOST_ADDRESSES)
_LEADING_TO = (
    select(file.c.key)
    .where(_OF_ANY_AGENCY, file.c.redirect_key.in_(_KEYS))
    .order_by(*file.c["agency_id", "redirect_key", "id"])
    .limit(_MOST_ADDRESSES)
)
_PURLS = (
    select(link.c.key).join(file).where(_OF_ANY_AGENCY, file.c.key == bindparam("key"), link.c.key.like("%://purl.%"))
)


@dataclass(frozen=True, slots=True)
class Held:
    key: str
    sha256: str
    assessment: Assessment


def held_at(connection: Connection, keys: Collection[str]) -> list[Held]:
    """The documents at these addresses, or where they redirect to."""
    held: dict[tuple[str, str], object] = {}
    for _ in range(_MOST_REDIRECTS):
        rows = connection.execute(_AT, {"keys": list(keys)}).all()
        held |= {(row.key, row.sha256): row.assessment for row in rows if row.assessment}
        if not (keys := [row.redirect_key for row in rows if row.redirect_key]):
            break
    return [Held(*each, from_plain(Assessment, held[each])) for each in sorted(held)]


def addresses_of(connection: Connection, sha256: str) -> list[str]:
    """Those that hold these bytes, and those that redirect to them, as a PURL does."""
    found = step = set(connection.execute(_HOLDING, {"sha256": sha256}).scalars())
    for _ in range(_MOST_REDIRECTS):
        if not (step := set(connection.execute(_LEADING_TO, {"keys": list(step)}).scalars()) - found):
            break
        found = found | step
    return sorted(found)


def purls_on(connection: Connection, key: str) -> list[str]:
    return sorted(set(connection.execute(_PURLS, {"key": key}).scalars()))
