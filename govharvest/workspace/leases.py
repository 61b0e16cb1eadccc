"""Which crawler may ask each host. A lease that is not renewed lapses, so a dead crawler's hosts fall free."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from sqlalchemy import Connection, bindparam, delete, func, select, update

from govharvest.workspace.schema import host_lease
from govharvest.workspace.upserts import upsert

NOBODY = ""  # holds a host while it rests between two crawlers
_HOSTS_A_QUERY = 5000


@dataclass(frozen=True, slots=True)
class Lease:
    host: str
    holder: str
    harvest_id: int
    crawler: str
    taken_at: datetime
    expires_at: datetime
    wanted_for: int | None = None  # another harvest, whose turn is next
    wanted_until: datetime | None = None

    def next_in_line(self, now: datetime) -> int | None:
        return self.wanted_for if self.wanted_until and self.wanted_until > now else None

    def is_free_for(self, harvest_id: int, now: datetime) -> bool:
        return self.expires_at <= now and self.next_in_line(now) in (None, harvest_id)


def clock(connection: Connection) -> datetime:
    """The server's, since the clocks of machines differ."""
    if connection.dialect.name == "sqlite":
        return datetime.now(UTC)
    now: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
    return now.astimezone(UTC)


def of_hosts(connection: Connection, hosts: Collection[str]) -> dict[str, Lease]:
    left, query = iter(hosts), select(host_lease).where(host_lease.c.host.in_(bindparam("hosts", expanding=True)))
    batches = iter(lambda: list(islice(left, _HOSTS_A_QUERY)), [])
    return {
        row.host: Lease(**row._asdict()) for batch in batches for row in connection.execute(query, {"hosts": batch})
    }


def free_among(connection: Connection, hosts: Collection[str], harvest_id: int) -> list[str]:
    now, leased = clock(connection), of_hosts(connection, hosts)
    return [host for host in hosts if host not in leased or leased[host].is_free_for(harvest_id, now)]


def in_force(connection: Connection) -> list[Lease]:
    query = select(host_lease).where(host_lease.c.expires_at > clock(connection), host_lease.c.holder != NOBODY)
    return [Lease(**row._asdict()) for row in connection.execute(query.order_by(host_lease.c.host))]


def renew(connection: Connection, holder: str, harvest_id: int, until: datetime) -> list[Lease]:
    """All that it holds, with those that have lapsed and that no other has taken."""
    query = update(host_lease).where(host_lease.c.holder == holder).values(harvest_id=harvest_id, expires_at=until)
    return [Lease(**row._asdict()) for row in connection.execute(query.returning(host_lease))]


def grant(connection: Connection, granted: Collection[Lease]) -> None:
    if granted:
        rows = [{column.name: getattr(each, column.name) for column in host_lease.c} for each in granted]
        connection.execute(upsert(host_lease), rows)


def ask_for(connection: Connection, hosts: Collection[str], harvest_id: int, until: datetime) -> None:
    if hosts:
        query = update(host_lease).where(host_lease.c.host == bindparam("name"))
        connection.execute(query.values(wanted_for=harvest_id, wanted_until=until), [{"name": each} for each in hosts])


def release(connection: Connection, holder: str, rests: Mapping[str, float]) -> None:
    now = clock(connection)
    if rows := [{"name": host, "until": now + timedelta(seconds=rest)} for host, rest in rests.items()]:
        query = update(host_lease).where(host_lease.c.host == bindparam("name"), host_lease.c.holder == holder)
        connection.execute(query.values(holder=NOBODY, expires_at=bindparam("until")), rows)
    connection.execute(delete(host_lease).where(host_lease.c.expires_at < now - timedelta(days=1)))


def release_all(connection: Connection, holder: str, rest: float) -> None:
    hosts = connection.execute(select(host_lease.c.host).where(host_lease.c.holder == holder)).scalars()
    release(connection, holder, dict.fromkeys(hosts, rest))
