"""What keeps a crawl finite, and lets it read a long list to its end all the same."""

from collections import Counter, OrderedDict

from crawler.model import Capture, Link, Queued
from crawler.steering.families import family_of, is_calendar, is_far_ahead
from crawler.urls import path_of

MOST_REDIRECTS = 10
MOST_BARREN = 50  # pages in a row that hold nothing new
_MOST_TURNS = 100_000
_MOST_CHARACTERS = 2000
_MOST_REPEATS = 3
_REMEMBERED = 10_000


class Traps:
    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._barren: OrderedDict[str, int] = OrderedDict()  # by family, how many of its last pages held nothing new

    def note(self, family: str, is_fruitful: bool) -> None:
        in_a_row = self._barren.pop(family, 0)
        if not is_fruitful:
            self._barren[family] = in_a_row + 1
        if len(self._barren) > _REMEMBERED:
            self._barren.popitem(last=False)

    def problem(self, queued: Queued) -> str | None:
        """For an address in its fetchable form."""
        if queued.barren and (problem := self._barren_problem(queued)):
            return problem
        if queued.depth > self._max_depth:
            return f"it is more than {self._max_depth} links from a seed"
        if queued.turns > _MOST_TURNS:
            return f"it is more than {_MOST_TURNS:,} pages into a list"
        if queued.redirects > MOST_REDIRECTS:
            return f"it comes after more than {MOST_REDIRECTS} redirects in a row"
        if len(queued.url) > _MOST_CHARACTERS:
            return f"its address is longer than {_MOST_CHARACTERS:,} characters"
        names = [name for name in path_of(queued.url).split("/") if name and not name.isdigit()]
        if len(names) > _MOST_REPEATS and max(Counter(names).values()) > _MOST_REPEATS:
            return "its path repeats itself, as in an endless series of pages"
        return None

    def _barren_problem(self, queued: Queued) -> str | None:
        family = family_of(queued.url)
        is_spent = queued.suspect and self._barren.get(family, 0) >= MOST_BARREN
        if is_calendar(family) and (is_spent or queued.barren >= MOST_BARREN or is_far_ahead(queued.url)):
            return "it is in a calendar that goes on without holding anything new"
        if is_spent:
            return "it is one of many combinations of filters that hold nothing new"
        if queued.barren >= MOST_BARREN:
            return f"it comes after {MOST_BARREN} pages of a list that held nothing new"
        return None


class Redirects:
    """The latest redirects. The ledger queues no key twice, so one that comes back to a key needs a second look."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[str, tuple[str, str]] = OrderedDict()  # the address asked, and its target's key

    def note(self, capture: Capture) -> None:
        self._by_key.pop(capture.key, None)
        if capture.redirect:
            self._by_key[capture.key] = (capture.url, capture.redirect.key)
        if len(self._by_key) > _REMEMBERED:
            self._by_key.popitem(last=False)

    def is_circle(self, key: str) -> bool:
        """Whether the redirects from this key come back to it."""
        reached = key
        for _ in range(MOST_REDIRECTS + 1):
            if reached not in self._by_key:
                return False
            reached = self._by_key[reached][1]
            if reached == key:
                return True
        return False

    def has_asked(self, target: Link) -> bool:
        return target.key in self._by_key and self._by_key[target.key][0] == target.url
