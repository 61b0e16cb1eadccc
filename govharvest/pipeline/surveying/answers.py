"""What became of the addresses that a catalog gives, as far as the workspace has tried them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from crawler.obstacles import FOR_THE_TIME_BEING
from crawler.urls import canonical
from govharvest.workspace import link_checks
from govharvest.workspace.link_checks import Reply

_GONE = (404, 410)
_MOST_REDIRECTS = 30


@dataclass(frozen=True, slots=True)
class Answer:
    state: str  # "works", "moved", "dead", "refused", "failed" or "not_tried"
    status: int | None = None
    at: datetime | None = None
    problem: str | None = None
    moved_to: str | None = None
    keys: tuple[str, ...] = ()  # its spellings that were tried, and what they lead to


class Answers:
    """One pass over the agency's captures finds those of the wanted addresses, in whichever spelling."""

    def __init__(self, connection: Connection, agency_id: int | None, urls: Iterable[str]) -> None:
        self._connection, self._agency_id = connection, agency_id or 0
        self._spellings: dict[str, set[str]] = {}
        self._hosts: set[str] = set()
        self._keys = {url: canonical(url) for url in urls} if agency_id else {}
        wanted = set(map(place_of, self._keys.values()))
        for key, is_harvested in link_checks.tried_keys(connection, self._agency_id):
            if (place := place_of(key)) in wanted:
                self._spellings.setdefault(place, set()).add(key)
            if is_harvested:
                self._hosts.add(place.partition("/")[0])

    def is_host_harvested(self, url: str) -> bool:
        return place_of(self._keys.get(url, url)).partition("/")[0] in self._hosts

    def to(self, url: str) -> Answer:
        key = self._keys.get(url, url)
        spellings = sorted(self._spellings.get(place_of(key), ()))
        if not (replies := [reply for each in spellings if (reply := self._reply(each))]):
            return Answer("not_tried")
        # Its very spelling speaks for it, unless a later harvest has only met another.
        first = max(replies, key=lambda each: (each.at.date(), each.key == key, each.at))
        steps = self._followed(first)
        last, moved_to = steps[-1], _lasting_target(steps)
        if moved_to and place_of(moved_to) == place_of(key):
            moved_to = None  # to https, say, which is no news
        keys = tuple(dict.fromkeys([*(each.key for each in reversed(steps)), *spellings]))
        if last.status in _GONE:
            return Answer("dead", last.status, first.at, last.problem, None, keys)
        if moved_to:
            return Answer("moved", first.status, first.at, last.problem, moved_to, keys)
        state = _state(last)
        return Answer(state, last.status, first.at, None if state == "works" else last.problem, None, keys)

    def _reply(self, key: str) -> Reply | None:
        return link_checks.last_reply(self._connection, self._agency_id, key)

    def _followed(self, first: Reply) -> list[Reply]:
        steps = {first.key: (last := first)}
        while last.redirect_key and last.redirect_key not in steps and len(steps) < _MOST_REDIRECTS:
            if (target := self._reply(last.redirect_key)) is None:
                break
            steps[target.key] = last = target
        return list(steps.values())


def place_of(key: str) -> str:
    """What an address's spellings share. Case is kept, since a server may know the one and not the other."""
    return key.partition("://")[2].removeprefix("www.").rstrip("/")


def _lasting_target(steps: list[Reply]) -> str | None:
    """Where the permanent redirects at the start lead. A loop leads nowhere."""
    if steps[-1].redirect_key in {each.key for each in steps}:
        return None
    target = None
    for step in steps:
        if not step.redirect_key or step.status in FOR_THE_TIME_BEING:
            break
        target = step.redirect_key
    return target


def _state(last: Reply) -> str:
    if last.status is None:
        return "refused" if "robots.txt forbids" in (last.problem or "") else "failed"
    # A file that is over the limit of size is there all the same.
    return "works" if 200 <= last.status < 300 else "failed"
