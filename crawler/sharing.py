"""Sharing hosts with other crawlers, so that each host is asked by one at a time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Share:
    held: frozenset[str] = frozenset()  # the hosts that this crawler, and no other, may ask
    owed: frozenset[str] = frozenset()  # those of them that it must hand over, once it has done what it has in hand
    stays: bool = False  # more may come its way, so it must not end for want of work
    has_guests: bool = False  # others are at work on this crawl
    is_over: bool = False  # the crawl has been ended elsewhere
    spent_elsewhere: int = 0  # of the budget of pages


class Leases(Protocol):
    def share(self, waiting: Collection[str], spent: int) -> Share:
        """Called about once a second, with the hosts in the frontier and the pages that this crawler has taken."""

    def release(self, rests: Mapping[str, float]) -> None:
        """These hosts, each with the seconds for which no one is to ask it."""


class Alone:
    _held: frozenset[str] = frozenset()

    def share(self, waiting: Collection[str], spent: int) -> Share:
        self._held = self._held.union(waiting)
        return Share(self._held)

    def release(self, rests: Mapping[str, float]) -> None:
        pass
