"""What keeps a crawl finite, and lets it read a long list to its end all the same."""

import re
from collections import Counter, OrderedDict
from urllib.parse import urlsplit

from crawler.model import Capture, Link, Queued

MOST_REDIRECTS = 10
_MOST_TURNS = 2000
_MOST_CHARACTERS = 2000
_MOST_REPEATS = 3
_REMEMBERED_REDIRECTS = 10_000
_PAGER = re.compile(
    r"(?:(?:go to )?(?:the )?(?:next|prev|previous|older|newer)(?: \w+)?|(?:página )?(?:siguiente|anterior)"
    r"|(?:page |página )?\d{1,4})"
)
_ARROWS = " <>«»‹›←→[]()."
_CALENDAR = re.compile(r"calendar|[?&](?:month|date|day|week)=|(?<!\d)[12]\d{3}[-/]\d\d?(?:[-/]\d\d?)?/?$", re.I)


def follow(source: Queued, link: Link) -> Queued:
    if _turns_the_page(link):
        return Queued(link.url, link.key, source.depth, turns=source.turns + 1)
    return Queued(link.url, link.key, source.depth + 1, turns=source.turns)


def follow_redirect(source: Queued, target: Link) -> Queued:
    return Queued(target.url, target.key, source.depth, source.redirects + 1, source.turns)


def _turns_the_page(link: Link) -> bool:
    words = link.text.lower().strip(_ARROWS)
    is_pager = (
        {"next", "prev", "previous"} & set(link.rel.split()) or _PAGER.fullmatch(words) or (link.text and not words)
    )
    return bool(is_pager) and not _CALENDAR.search(link.url)


def trap_problem(queued: Queued, max_depth: int) -> str | None:
    """For an address that is known to be valid."""
    if queued.depth > max_depth:
        return f"it is more than {max_depth} links from a seed"
    if queued.turns > _MOST_TURNS:
        return f"it is more than {_MOST_TURNS:,} pages into a list"
    if queued.redirects > MOST_REDIRECTS:
        return f"it comes after more than {MOST_REDIRECTS} redirects in a row"
    if len(queued.url) > _MOST_CHARACTERS:
        return f"its address is longer than {_MOST_CHARACTERS:,} characters"
    names = Counter(name for name in urlsplit(queued.url).path.split("/") if name and not name.isdigit())
    if max(names.values(), default=0) > _MOST_REPEATS:
        return "its path repeats itself, as in an endless series of pages"
    return None


class Redirects:
    """The latest redirects. The ledger queues no key twice, so one that comes back to a key needs a second look."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[str, tuple[str, str]] = OrderedDict()  # the address asked, and its target's key

    def note(self, capture: Capture) -> None:
        self._by_key.pop(capture.key, None)
        if capture.redirect:
            self._by_key[capture.key] = (capture.url, capture.redirect.key)
        if len(self._by_key) > _REMEMBERED_REDIRECTS:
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
