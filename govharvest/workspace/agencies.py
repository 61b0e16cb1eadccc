"""The agencies that the database holds results for."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from govharvest.workspace.schema import agency
from govharvest.workspace.settings import AgencySettings


@dataclass(frozen=True, slots=True)
class StoredAgency:
    id: int
    name: str
    named: bool  # false when `name` is only the host or folder that stands in for one

    @property
    def real_name(self) -> str | None:
        return self.name if self.named else None


def all_agencies(connection: Connection) -> list[StoredAgency]:
    return [StoredAgency(*row) for row in connection.execute(select(agency).order_by(agency.c.name))]


def enrol(connection: Connection, wanted: AgencySettings | None, stand_in: str) -> StoredAgency:
    """Find or add the agency. Results kept under one of its aliases, or under the stand-in name, become its own."""
    stored = all_agencies(connection)
    name, named = (wanted.name, True) if wanted else (stand_in, False)
    found = [
        *(each for each in stored if each.name == name),
        *(each for each in stored if wanted and wanted.answers_to(each.name)),
        *(each for each in stored if each.name == stand_in and not each.named),
    ]
    if not found:
        added = connection.execute(insert(agency).values(name=name, named=named).returning(agency.c.id))
        return StoredAgency(added.scalar_one(), name, named)
    connection.execute(update(agency).where(agency.c.id == found[0].id).values(name=name, named=named))
    return StoredAgency(found[0].id, name, named)
