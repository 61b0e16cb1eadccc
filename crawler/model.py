"""What a harvest produces, whether from a site, a folder or an archive, and where it reports to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


class HarvestError(Exception):
    """A source cannot be harvested, or a stored copy cannot be read. The message is one plain sentence."""


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # absolute, without its fragment
    key: str  # its canonical form
    text: str = ""
    around: str = ""  # the paragraph, list item or table row that holds it
    rel: str = ""  # "next", "prev" and the like
    navigation: bool = False  # it stands in a menu, banner or footer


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
    links: tuple[Link, ...] = ()  # in the order of the page, those that leave the named hosts too


@dataclass(frozen=True, slots=True)
class Queued:
    url: str
    key: str
    depth: int = 0  # links from a seed; a redirect adds none
    redirects: int = 0  # in a row, on the way here
    turns: int = 0  # links from one page of a list to another, on the way here; they add no depth


class Ledger(Protocol):
    """The durable side of one harvest: its frontier and its captures. All calls come from one thread."""

    def take(self, limit: int) -> Sequence[Queued]:
        """The oldest queued addresses that have no capture, and that this object has not handed out before."""

    def commit(self, captures: Sequence[Capture], found: Sequence[Queued]) -> None:
        """Store the captures and queue each address whose key this harvest has not met: all of it, or nothing.

        A second capture under one key replaces the first, unless the first is the later in time.
        """

    def stored(self, sha256: str) -> Payload | None:
        """An earlier, committed copy of these bytes."""
