"""The crawlers that other machines lend, and the sittings that they may join: crawls that a run has open."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, select, update

from govharvest.workspace import leases
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import agency, crawler, harvest, sitting
from govharvest.workspace.upserts import upsert

_MISSED_FOR = timedelta(days=1)  # then a silent crawler is forgotten


@dataclass(frozen=True, slots=True)
class Crawler:
    name: str
    machine: str
    is_alive: bool
    seen_at: datetime
    hosts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sitting:
    token: str
    harvest: Harvest
    agency: str
    orders: dict[str, Any]
    spent: int


def report(connection: Connection, name: str, machine: str, seconds: float) -> None:
    """That it is alive, and is to be taken for dead unless it says so again within that time."""
    now = leases.clock(connection)
    row = {"name": name, "machine": machine, "seen_at": now, "expires_at": now + timedelta(seconds=seconds)}
    connection.execute(upsert(crawler), row)
    is_replaced = (crawler.c.machine == machine) & (crawler.c.expires_at < now)
    connection.execute(delete(crawler).where(is_replaced | (crawler.c.expires_at < now - _MISSED_FOR)))


def retire(connection: Connection, name: str) -> None:
    connection.execute(delete(crawler).where(crawler.c.name == name))


def crawlers(connection: Connection) -> list[Crawler]:
    """Those that are alive, and those that fell silent within the last day."""
    now, held = leases.clock(connection), leases.in_force(connection)
    rows = connection.execute(select(crawler).where(crawler.c.expires_at > now - _MISSED_FOR).order_by(crawler.c.name))
    return [
        Crawler(
            row.name,
            row.machine,
            row.expires_at > now,
            row.seen_at,
            tuple(each.host for each in held if each.crawler == row.name),
        )
        for row in rows
    ]


def count_alive(connection: Connection, now: datetime) -> int:
    return len(connection.execute(select(crawler.c.name).where(crawler.c.expires_at > now)).all())


def begin_sitting(connection: Connection, token: str, of: Harvest, orders: dict[str, Any]) -> None:
    """It is not open until it is kept open."""
    row = {"token": token, "harvest_id": of.id, "orders": orders, "spent": 0, "expires_at": leases.clock(connection)}
    connection.execute(upsert(sitting), row)


def keep_open(connection: Connection, token: str, until: datetime) -> None:
    connection.execute(update(sitting).where(sitting.c.token == token).values(expires_at=until))


def spend(connection: Connection, token: str, pages: int) -> tuple[int, datetime] | None:
    """The pages that all have taken, and until when it is open. None once it has ended."""
    query = update(sitting).where(sitting.c.token == token).values(spent=sitting.c.spent + pages)
    row = connection.execute(query.returning(sitting.c.spent, sitting.c.expires_at)).first()
    return (row.spent, row.expires_at) if row else None


def has_ended(connection: Connection, token: str) -> bool:
    return connection.execute(select(sitting.c.token).where(sitting.c.token == token)).first() is None


def end_sittings(connection: Connection, agency_id: int) -> None:
    """From now on nothing that their guests bring is kept."""
    harvests = select(harvest.c.id).where(harvest.c.agency_id == agency_id)
    connection.execute(delete(sitting).where(sitting.c.harvest_id.in_(harvests)))


def open_sittings(connection: Connection) -> list[Sitting]:
    query = select(sitting, harvest.c.agency_id, agency.c.name)
    query = query.join(harvest, harvest.c.id == sitting.c.harvest_id).join(agency)
    rows = connection.execute(query.where(sitting.c.expires_at > leases.clock(connection)).order_by(harvest.c.id))
    return [Sitting(row.token, Harvest(row.harvest_id, row.agency_id), row.name, row.orders, row.spent) for row in rows]
