"""Whether a page holds anything that its like have not: an endless calendar does not, and a long list does."""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import quote

from crawler.urls import path_of

_BITS = 1 << 26  # 8 MB. Full of five million marks, it takes one new one in fifty for old
_WORD = re.compile(r"\b[^\W\d_]{3,20}\b")
_MOST_TEXT = 100_000
_FEWEST_NEW_WORDS = 3


class Novelty:
    """A Bloom filter, so that its memory does not grow with the crawl."""

    def __init__(self) -> None:
        self._table = bytearray(_BITS // 8)

    def is_fruitful(self, family: str, url: str, text: str, outward: Iterable[str]) -> bool:
        """`outward` are the keys of its links that lead out of its family."""
        echoes = _Echoes(url)
        if sum(self._is_new(f"{family} {echoes.without(key)}") for key in outward):
            return True  # its words go unnoted, which at worst makes a later page seem fruitful
        words = set(_WORD.findall(text[:_MOST_TEXT].lower()))
        return sum(self._is_new(f"{family} {word}") for word in words) >= _FEWEST_NEW_WORDS

    def _is_new(self, mark: str) -> bool:
        data, is_new = mark.encode(errors="replace"), False
        for bit in (zlib.crc32(data) % _BITS, zlib.crc32(data[::-1]) % _BITS):
            is_new |= not self._table[bit >> 3] & 1 << (bit & 7)
            self._table[bit >> 3] |= 1 << (bit & 7)
        return is_new


class _Echoes:
    """Links to print, export or sign in repeat the page's own address, and are new on every page."""

    def __init__(self, url: str) -> None:
        self._pairs = set(url.partition("?")[2].split("&"))
        self._paths = {path, quote(path, safe="")} if len(path := path_of(url)) > 1 else set()

    def without(self, key: str) -> str:
        path, _, query = key.partition("?")
        if not query:
            return key
        own = (pair for pair in query.split("&") if pair not in self._pairs and not any(map(pair.count, self._paths)))
        return f"{path}?{'&'.join(own)}"
