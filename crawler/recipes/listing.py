"""Tells what a page of results lists from the links that only turn or sort it."""

import re
from urllib.parse import parse_qsl, urlsplit

from crawler.model import Link, turns_a_page
from crawler.recipes.model import Step
from crawler.recipes.paging import digest
from crawler.urls import canonical

_TURN = re.compile(r"(?:go to )?(?:the )?(?:next|prev|previous|first|last|older|newer)(?: page| results| \d+)?")
_ARROWS = " <>«»‹›←→[]().|"
# Only numbers turn a page: "?page=annual-report" names one.
_VIEW = re.compile(
    r"(?:(?:sort|order)\w*|dir|direction)=.*|(?:\w*page|pg|page_?size|offset|start|limit|rows)=\d+", re.I
)
_PAGE_IN_PATH = re.compile(r"(?:/page/\d+)?/?$")


class Listing:
    def __init__(self, step: Step, paging_field: str) -> None:
        self._field = paging_field
        self._place, sent = self._parts(canonical(step.url))
        self._sent = {*sent, *_pairs(step.body or "")}

    def is_control(self, link: Link) -> bool:
        """Whether it leads to the same search, on another page or in another order."""
        if turns_a_page(link.rel) or _TURN.fullmatch(link.text.lower().strip(_ARROWS)):
            return True
        place, pairs = self._parts(link.key)
        return place == self._place and all(pair in self._sent or _VIEW.fullmatch("=".join(pair)) for pair in pairs)

    def mark(self, link: Link) -> str:
        """The same for a link on every page, even if it carries the page's number as a way back."""
        words = link.text.strip(_ARROWS)
        return digest(repr((self._parts(link.key), "" if words.isdigit() else words)))

    def _parts(self, key: str) -> tuple[str, list[tuple[str, str]]]:
        parts = urlsplit(key)
        pairs = [pair for pair in _pairs(parts.query) if pair[0] != self._field]
        return parts.netloc + _PAGE_IN_PATH.sub("", parts.path), pairs


def _pairs(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query, encoding="latin-1")  # which keeps all bytes apart
