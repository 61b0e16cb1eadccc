"""Whether a page holds anything that its like have not: an endless calendar does not, and a long list does."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from crawler.urls import path_of

_BYTES = 1 << 23  # with two million marks in it, it takes about one new one in a hundred for old
_MOST_TEXT = 100_000
_FEWEST_NEW_WORDS = 3
_OF_THE_PAGE_ITSELF = re.compile(r"/(?:print|printable|export|share|e?mail)/\d+/?$", re.IGNORECASE)


class Novelty:
    """A Bloom filter, so that its memory does not grow with the crawl."""

    def __init__(self) -> None:
        self._table = bytearray(_BYTES)

    def is_fruitful(self, family: str, url: str, text: str, outward: Iterable[str]) -> bool:
        """`outward` are marks of its links that lead to something other than its like."""
        echoes = _Echoes(url)
        if self._count_new(family, map(echoes.without, outward)):
            return True  # its words go unnoted, which at worst makes a later page seem fruitful
        words = filter(str.isalpha, set(text[:_MOST_TEXT].lower().split()))  # not dates, counts or tokens
        return self._count_new(family, words) >= _FEWEST_NEW_WORDS

    def _count_new(self, family: str, marks: Iterable[str]) -> int:
        table, salt, count = self._table, hash(family), 0
        for mark in marks:
            code = hash(mark) ^ salt
            place, bits = code % len(table), 1 << (code >> 32 & 7) | 1 << (code >> 40 & 7) | 1 << (code >> 48 & 7)
            if table[place] & bits != bits:
                table[place] |= bits
                count += 1
        return count


class _Echoes:
    """Links to print, export or sign in repeat the page's own address, and are new on every page."""

    def __init__(self, url: str) -> None:
        self._pairs = set(url.partition("?")[2].split("&"))
        self._paths = {path, quote(path, safe="")} if len(path := path_of(url)) > 1 else set()

    def without(self, key: str) -> str:
        path, _, query = key.partition("?")
        if not query:
            return _OF_THE_PAGE_ITSELF.sub("", key)
        own = (pair for pair in query.split("&") if pair not in self._pairs and not any(map(pair.count, self._paths)))
        return f"{path}?{'&'.join(own)}"
