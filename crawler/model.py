"""What a harvest produces, whether from a site, a folder or an archive, and where it reports to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

from crawler.obstacles import Obstacle
from crawler.urls import canonical

MOST_LINK_TEXT, MOST_REFERENCE = 300, 10_000  # characters of a link's words, and of its address as written


class HarvestError(Exception):
    """A source cannot be harvested, or a stored copy cannot be read. The message is one plain sentence."""


class Role(StrEnum):
    """Why an address is fetched."""

    LINK = "link"
    GUESS = "guess"  # it only looked like an address, so its failure is no news
    SITEMAP = "sitemap"
    SCRIPT = "script"  # read for the addresses in it
    STEP = "step"  # of a recipe
    REQUISITE = "requisite"  # a picture, style sheet or the like that a page needs


class Ending(StrEnum):
    """Why a crawl stopped. After any but the first, addresses are left in its frontier."""

    COMPLETE = "complete"
    PAGES = "pages"
    TIME = "time"
    DISK = "disk"
    OUTAGE = "outage"


class Link(NamedTuple):
    """A tuple, since a frozen dataclass takes several times as long to make and to hash."""

    url: str  # absolute, without its fragment
    key: str  # its canonical form
    text: str = ""
    around: str = ""  # the paragraph, list item or table row that holds it
    rel: str = ""  # "next", "prev" and the like; or where it was found: "script", "option", "pdf", "sitemap"
    navigation: bool = False  # it stands in a menu, banner or footer, or otherwise says nothing of its target


def turns_a_page(rel: str) -> bool:
    return not {"next", "prev", "previous"}.isdisjoint(rel.split())


@dataclass(frozen=True, slots=True)
class Location:
    """A record in one of our WARC files."""

    file: str  # a bare name, within the folder of WARC files
    offset: int
    end: int


@dataclass(frozen=True, slots=True)
class Payload:
    """A whole body, without its transfer and content encodings, and the record that holds it."""

    sha256: str
    size: int
    location: Location
    url: str  # the address and time of that record, which a revisit record must name
    captured_at: datetime
    links: tuple[str, ...] | None = None  # the addresses in a PDF, once they have been looked for


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer that nothing has changed."""

    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True, slots=True)
class Earlier:
    """What an earlier crawl got at an address."""

    payload: Payload
    validators: Validators = Validators()
    is_unwanted: bool = False  # it is known to be out of scope, and need not be asked for


@dataclass(frozen=True, slots=True)
class Signs:
    """What a crawl steers by in an answer. None of it is stored."""

    start: bytes = b""  # of the body
    is_page: bool = False
    text: str = ""
    heading: str = ""
    robots: frozenset[str] = frozenset()  # "noindex" and "nofollow", from tags and headers
    scripts: tuple[str, ...] = ()
    needs_script: bool = False
    has_password: bool = False
    search_forms: tuple[str, ...] = ()  # their actions
    steps: tuple["Queued", ...] = ()  # with which a recipe goes on


@dataclass(frozen=True, slots=True)
class Capture:
    """What came of one address."""

    url: str  # the spelling of the key that answered; a `file:` address for a file from a folder
    key: str
    captured_at: datetime  # in UTC
    status: int | None = None  # None when no answer came, or no request was made; 200 for a file from a folder
    media_type: str | None = None
    charset: str | None = None
    record: Location | None = None  # the last record written for it
    payload: Payload | None = None  # only for a whole, successful response
    redirect: Link | None = None
    # Why there is no payload, as a clause: "robots.txt forbids it". A redirect has one only if it is not followed.
    problem: str | None = None
    title: str = ""  # a web page's <title>
    links: tuple[Link, ...] = ()  # in the order of the page, those that leave the bounds too
    requisites: tuple[str, ...] = ()  # the addresses of what a page or style sheet needs to be shown
    obstacle: Obstacle | None = None  # with every problem; with a payload, what kept the crawl from looking further
    remark: str | None = None  # on an obstacle that came with no problem, as a clause
    withheld: str | None = None  # why the payload is not to be assessed, as a clause
    role: Role = Role.LINK
    validators: Validators = Validators()
    signs: Signs = field(default=Signs(), compare=False)


def unfetched(url: str, problem: str, obstacle: Obstacle = Obstacle.FAILED) -> Capture:
    return Capture(url, canonical(url), datetime.now(UTC), problem=problem, obstacle=obstacle)


@dataclass(frozen=True, slots=True)
class Queued:
    url: str
    key: str
    depth: int = 0  # links from a seed; a redirect adds none
    redirects: int = 0  # in a row, on the way here
    turns: int = 0  # links from one page of a list to another, on the way here; they add no depth
    barren: int = 0  # how many of the last of those pages held nothing new
    suspect: bool = False  # it is a variant of a page that held nothing new
    hops: int = 0  # links in a row to other hosts
    priority: int = 0  # the lowest is fetched first
    role: Role = Role.LINK
    context: str = ""  # a recipe's step, or the page that a script belongs to
    earlier: Earlier | None = None  # given by the ledger as it hands the address out


class Ledger(Protocol):
    """The durable side of one harvest: its frontier and its captures. All calls come from one thread."""

    def hosts(self) -> Sequence[str]:
        """Those with addresses that have no capture yet, as `bounds.host_of` names them; "" for what has no host."""

    def take(self, host: str, limit: int) -> Sequence[Queued]:
        """Its addresses that have no capture and that this object has not handed out: by priority, the oldest first."""

    def give_back(self, host: str) -> None:
        """What was handed out of it, and has no capture, may be handed out again."""

    def commit(self, captures: Sequence[Capture], found: Sequence[Queued]) -> None:
        """Store the captures and queue each address whose key this harvest has not met: all of it, or nothing.

        A second capture under one key replaces the first, unless the first is the later in time. A link displaces a
        waiting address of its key that is no link or is to be fetched later,
        and a captured requisite, script or failed guess.
        """

    def stored(self, sha256: str) -> Payload | None:
        """An earlier, committed copy of these bytes."""

    def addresses_of(self, sha256: str) -> Sequence[str]:
        """A few of the links that gave this harvest these bytes."""

    def has_copies_from(self, origin: str) -> bool:
        """Whether this harvest has had a payload from an address that starts so."""

    def paused_until(self, host: str) -> datetime | None:
        """The end of the last long pause that it asked of any harvest."""

    def pause(self, host: str, until: datetime) -> None:
        """Stored at once."""
