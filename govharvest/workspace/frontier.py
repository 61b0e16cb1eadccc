"""The addresses that a crawl has still to fetch, by host and priority."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, false, func, or_, select, update

from crawler.bounds import host_of
from crawler.keys import bounded
from crawler.model import Capture, Queued, Role
from govharvest.workspace.schema import frontier
from govharvest.workspace.upserts import upsert

_FIELDS = ("url", "key", "depth", "redirects", "turns", "barren", "suspect", "hops", "priority", "role", "context")
_NO_FILES = (Role.REQUISITE, Role.SCRIPT, Role.GUESS)  # a guess that proves right becomes a link
_OURS = frontier.c.harvest_id == bindparam("harvest")
_WAITING = and_(_OURS, frontier.c.done == false())


def _is_displaced(new: ColumnElement[str], priority: ColumnElement[int]) -> ColumnElement[bool]:
    is_outranked = ~frontier.c.done & ((frontier.c.role != Role.LINK) | (priority < frontier.c.priority))
    return (new == Role.LINK) & or_(is_outranked, *(frontier.c.role == each for each in _NO_FILES))


_ADD = upsert(frontier, lambda new: _is_displaced(new.role, new.priority), ("harvest_id", "key"))
_NEXT = (
    select(frontier.c.id, *frontier.c[_FIELDS])
    .where(_WAITING, frontier.c.host == bindparam("host"), frontier.c.id.not_in(bindparam("out", expanding=True)))
    .order_by(frontier.c.priority, frontier.c.id)
    .limit(bindparam("most"))
)
_DONE = update(frontier).where(_OURS, frontier.c.key.in_(bindparam("keys", expanding=True))).values(done=True)
_SETTLED = _DONE.values(role=case((frontier.c.role == Role.GUESS, Role.LINK), else_=frontier.c.role))
# One step through the index for each host, however many addresses wait.
_FIRST = select(func.min(frontier.c.host).label("host")).where(_WAITING).cte("hosts", recursive=True)
_FOLLOWING = select(func.min(frontier.c.host)).where(_WAITING, frontier.c.host > _FIRST.c.host).scalar_subquery()
_HOSTS = select(_FIRST.union_all(select(_FOLLOWING).where(_FIRST.c.host.is_not(None))).c.host)


class Frontier:
    """What has been handed out is remembered in memory alone, so that a kill leaves it waiting."""

    def __init__(self, harvest_id: int) -> None:
        self._harvest_id = harvest_id
        self._out: dict[str, dict[str, int]] = defaultdict(dict)  # ids, by host and key

    def hosts(self, connection: Connection) -> list[str]:
        found = connection.execute(_HOSTS, {"harvest": self._harvest_id}).scalars()
        return [host for host in found if host is not None]

    def take(self, connection: Connection, host: str, limit: int) -> list[Queued]:
        wanted = {"harvest": self._harvest_id, "host": host, "out": list(self._out[host].values()), "most": limit}
        rows = connection.execute(_NEXT, wanted).all()
        self._out[host] |= {row.key: row.id for row in rows}
        return [Queued(*row[1:-2], Role(row.role), row.context) for row in rows]  # type: ignore[call-arg]

    def give_back(self, host: str) -> None:
        self._out.pop(host, None)

    def add(self, connection: Connection, found: Sequence[Queued]) -> None:
        if found:
            fresh = {"harvest_id": self._harvest_id, "done": False, "second_try": False}
            own = [{name: getattr(each, name) for name in _FIELDS} for each in found]
            connection.execute(_ADD, [fresh | row | {"host": bounded(host_of(row["url"]) or "")} for row in own])

    def mark_done(self, connection: Connection, captures: Sequence[Capture]) -> None:
        files = [each.key for each in captures if _settles(each)]
        connection.execute(_SETTLED, {"harvest": self._harvest_id, "keys": files})
        if others := [each.key for each in captures if not _settles(each)]:  # unless a link has displaced them
            connection.execute(_DONE.where(frontier.c.role != Role.LINK), {"harvest": self._harvest_id, "keys": others})
        keys = {*files, *others}
        for out in self._out.values():
            for key in keys.intersection(out):
                del out[key]


def _settles(capture: Capture) -> bool:
    """Whether a link to its address would have nothing to add. A failed guess is not reported, and a failed link is."""
    return capture.role not in _NO_FILES or (capture.role == Role.GUESS and not capture.problem)
