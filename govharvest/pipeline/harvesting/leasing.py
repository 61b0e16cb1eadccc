"""Which hosts a harvester takes, keeps and hands over.

A run's own harvester sees its crawl to the end, and takes a host only when no crawler of the fleet does. Those are
its guests. Two crawls that need one host take turns at it.
"""

import math
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from crawler.model import Ending
from crawler.sharing import Share
from govharvest.workspace import fleet, leases
from govharvest.workspace.database import Database
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.leases import NOBODY, Lease

_NO_HOST = ""
_LOOKS_A_LEASE = 12
_EAGERLY = 0.25  # seconds between two looks, while a host may fall free at any moment


@dataclass(frozen=True, slots=True)
class LeaseTerms:
    seconds: float  # of a lease, and of a turn
    token: str = ""  # of the sitting, if guests may join
    crawler: str = ""  # the name of a guest's crawler
    has_budget: bool = False

    @property
    def patience(self) -> float:
        """How long a free host is left to others. A guest takes more than its share sooner than the run steps in."""
        return self.seconds / (4 if self.crawler else 2)

    def lease(self, host: str, holder: str, harvest: Harvest, now: datetime) -> Lease:
        return Lease(host, holder, harvest.id, self.crawler, now, now + timedelta(seconds=self.seconds))


class Leaseholder:
    def __init__(
        self, database: Database, of: Harvest, name: str, terms: LeaseTerms, note: Callable[[str], None]
    ) -> None:
        self._database, self._harvest, self._name, self._terms, self._note = database, of, name, terms, note
        self._share = Share()
        self._met: set[str] = set()
        self._foreign: set[str] = set()  # held by other crawls
        self._told: set[str] = set()
        self._free_since: dict[str, float] = {}
        self._spent, self._next_look, self._busy_at = 0, 0.0, time.monotonic()

    def share(self, waiting: Collection[str], spent: int) -> Share:
        hosts = set(waiting) - {_NO_HOST}
        has_spent = self._terms.token and self._terms.has_budget and spent != self._spent
        if time.monotonic() >= self._next_look or has_spent or not hosts <= self._met:
            with self._database.writing() as connection:
                self._look(connection, hosts, spent)
        held = self._share.held
        if not self._terms.crawler:
            elsewhere = hosts - held
            has_guests = bool(elsewhere - self._foreign)
            return replace(
                self._share,
                held=held | {_NO_HOST},
                stays=bool(elsewhere or self._share.owed & hosts),
                has_guests=has_guests,
            )
        if held & hosts:
            self._busy_at = time.monotonic()
        return replace(self._share, stays=time.monotonic() - self._busy_at < self._terms.patience)

    def release(self, rests: Mapping[str, float]) -> None:
        with self._database.writing() as connection:
            leases.release(connection, self._name, rests)
        gone = set(rests)
        self._share = replace(self._share, held=self._share.held - gone, owed=self._share.owed - gone)
        self._next_look = 0

    def dismiss_guests(self, ending: Ending) -> None:
        """They are given the time of a lease to commit what they have."""
        if self._terms.crawler or not self._terms.token or ending == Ending.COMPLETE:
            return
        if ending != Ending.PAGES:  # pages that they have taken are paid for, and they stop by themselves
            with self._database.writing() as connection:
                fleet.keep_open(connection, self._terms.token, leases.clock(connection))
        deadline = time.monotonic() + self._terms.seconds
        while time.monotonic() < deadline and self._has_guests():
            time.sleep(_EAGERLY)

    def _has_guests(self) -> bool:
        with self._database.reading() as connection:
            return any(each.harvest_id == self._harvest.id and each.crawler for each in leases.in_force(connection))

    def _look(self, connection: Connection, hosts: set[str], spent: int) -> None:
        now, ours, term = leases.clock(connection), self._harvest.id, timedelta(seconds=self._terms.seconds)
        own = {each.host: each for each in leases.renew(connection, self._name, ours, now + term)}
        others = leases.of_hosts(connection, hosts - set(own))
        barred = [each for each in others.values() if not each.is_free_for(ours, now)]
        free = sorted(hosts - set(own) - {each.host for each in barred})
        taken = self._chosen(free, self._room(connection, now, len(hosts), len(hosts & set(own))))
        leases.grant(connection, [self._terms.lease(host, self._name, self._harvest, now) for host in taken])
        self._queue_for(connection, [each for each in barred if each.harvest_id != ours], now)
        wanted = (each for each in own.values() if each.next_in_line(now) not in (None, ours))
        owed = frozenset(each.host for each in wanted if each.host not in hosts or now - each.taken_at >= term)
        self._share = self._with_sitting(connection, Share(frozenset([*own, *taken]), owed), spent, now)
        is_eager = len(taken) < len(free) or self._foreign or any(each.holder == NOBODY for each in barred)
        rest = self._terms.seconds / _LOOKS_A_LEASE
        self._met, self._next_look = hosts, time.monotonic() + (min(rest, _EAGERLY) if is_eager else rest)

    def _room(self, connection: Connection, now: datetime, waiting: int, held: int) -> int:
        """How many more hosts are its fair share."""
        crawlers = fleet.count_alive(connection, now) if self._terms.token else 0
        if self._terms.crawler:
            return max(0, math.ceil(waiting / max(crawlers, 1)) - held)
        return 0 if crawlers else waiting

    def _chosen(self, free: list[str], room: int) -> list[str]:
        now = time.monotonic()
        self._free_since = {host: self._free_since.get(host, now) for host in free[room:]}
        return [
            *free[:room],
            *(host for host, since in self._free_since.items() if now - since >= self._terms.patience),
        ]

    def _queue_for(self, connection: Connection, foreign: list[Lease], now: datetime) -> None:
        hosts = [each.host for each in foreign if each.next_in_line(now) in (None, self._harvest.id)]
        leases.ask_for(connection, hosts, self._harvest.id, now + timedelta(seconds=self._terms.seconds))
        self._foreign = {each.host for each in foreign}
        for host in sorted({each.host for each in foreign if each.holder != NOBODY} - self._told):
            self._told.add(host)
            self._note(f"Another crawl is asking {host}, so the two take turns.")

    def _with_sitting(self, connection: Connection, share: Share, spent: int, now: datetime) -> Share:
        if not (token := self._terms.token):
            return share
        if not self._terms.crawler:
            fleet.keep_open(connection, token, now + timedelta(seconds=self._terms.seconds))
        by_all, open_until = fleet.spend(connection, token, spent - self._spent) or (spent, now)
        self._spent = spent
        return replace(share, is_over=open_until <= now, spent_elsewhere=by_all - spent)
