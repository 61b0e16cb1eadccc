"""Soft 404s: pages that are served as if all were well, in place of what is not there."""

import asyncio
import re
import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from urllib.parse import unquote

from crawler.model import Capture
from crawler.obstacles import Obstacle
from crawler.urls import origin_of, path_of

_THING = (
    r"(?:the |this |that )?(?:requested )?(?:web ?)?"
    r"(?:page|file(?: or directory)?|document|url|content|resource|item|record)"
)
_NOT_FOUND = re.compile(
    r"(?:(?:oops|sorry|we(?:'| a)re sorry|error|http|404)\W*)*"
    rf"(?:(?:{_THING} )?(?:(?:was |is )?not|(?:can ?not|can't|could not|couldn't) be) found"
    rf"|{_THING}(?: you(?:'re| are| were)? (?:requested|looking for))? (?:does not exist|no longer exists"
    rf"|(?:was not|can ?not be|can't be|could not be) found)|we (?:can ?not|can't|couldn't|could not) find {_THING}"
    r"|error\W*404|404\W*error|p[aá]gina no encontrada)\W*(?:error\W*)?(?:404\W*)?"
)
_PARTS_OF_A_TITLE = re.compile(r"\s[-–—:]+\s|[|»·]|:\s")
_MOST_TEXT = 15_000  # menus and all; a longer page has something to say


@dataclass
class _Origin:
    probed_folder: str | None = None
    absent_page: str | None = None  # what it shows at an address that cannot exist
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Absences:
    def __init__(self, fetch: Callable[[str], Awaitable[Capture]]) -> None:
        self._fetch = fetch
        self._origins: dict[str, _Origin] = defaultdict(_Origin)

    async def is_catch_all(self, page: Capture) -> bool:
        """Whether it is what its site answers to anything. That may be a home page, or a notice of maintenance."""
        origin = self._origins[origin_of(page.url)]
        async with origin.lock:
            if origin.probed_folder is None:
                await self._probe(origin, page.url)
        is_that_folder = origin.probed_folder == path_of(page.url).rstrip("/") + "/"
        return origin.absent_page is not None and not is_that_folder and origin.absent_page == _gist(page)

    async def _probe(self, origin: _Origin, url: str) -> None:
        """As near the top as is allowed. Further down, a real page may answer for any name below its number."""
        folder = ""
        for name in path_of(url).split("/")[:-1]:
            folder += f"{name}/"
            probe = await self._fetch(f"{origin_of(url)}{folder}no-such-page-{secrets.token_hex(6)}")
            if probe.obstacle not in (Obstacle.ROBOTS, Obstacle.OUT_OF_BOUNDS):
                origin.probed_folder = folder
                origin.absent_page = _gist(probe) if probe.payload and probe.signs.text.strip() else None
                return


def says_not_found(page: Capture) -> bool:
    """A whole part of its title, or its heading, must say so: "Section 404 Permits" does not."""
    statements = (*_PARTS_OF_A_TITLE.split(page.title), page.signs.heading)
    plain = (each.strip().lower().replace("’", "'") for each in statements if len(each) < 100)
    return len(page.signs.text) <= _MOST_TEXT and any(map(_NOT_FOUND.fullmatch, plain))


def _gist(page: Capture) -> str:
    """Its words, but for its own address and whatever has a digit, as times and tokens do."""
    text, path = f"{page.title} {page.signs.text}", path_of(page.url)
    for echo in (page.url, page.url.removeprefix(origin_of(page.url)), path, unquote(path)):
        text = text.replace(echo, " ")
    return " ".join(word for word in text.split() if not any(map(str.isdigit, word)))
