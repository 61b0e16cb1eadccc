"""Where a reference leads in the offline copy."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from crawler.finding.pages import address_in

_EDGES = "".join(map(chr, range(0x21)))
_BREAKS = re.compile(r"[\t\r\n]")
_HARMLESS = ("mailto:", "tel:")


class Use(StrEnum):
    LINK = "link"  # the reader may follow it; a page loads the others by itself
    MEDIA = "media"  # a picture, font, sound or film
    STYLE = "style"
    SCRIPT = "script"
    FRAME = "frame"


class Reference(NamedTuple):
    url: str
    use: Use


class Destination(NamedTuple):
    href: str
    is_outside: bool = False


@dataclass
class Linker:
    """It notes every reference that it is asked about, so a rewriting with no `paths` tells what a page needs."""

    base: str
    paths: Mapping[Reference, str] = field(default_factory=dict)  # relative to the copy that is being written
    root: str | None = None  # the folder that "/" stands for, in a page that was saved to a file
    encoding: str = "utf-8"
    asked: dict[Reference, None] = field(default_factory=dict)

    def link(self, reference: str) -> Destination | None:
        """None for what can lead nowhere, such as a script."""
        reference = _tidy(reference)
        if not reference or reference.startswith("#") or reference.lower().startswith(_HARMLESS):
            return Destination(reference)
        if local := self.local(reference, Use.LINK):
            return Destination(local)
        return self.outside(reference)

    def outside(self, reference: str) -> Destination | None:
        url = self.address(reference)
        return Destination(url + _fragment(reference), True) if url and not url.startswith("file:") else None

    def loaded(self, reference: str, use: Use) -> str | None:
        """None for what the copy lacks."""
        reference = _tidy(reference)
        if use is Use.MEDIA and (reference.startswith("#") or reference[:5].lower() == "data:"):
            return reference
        return self.local(reference, use)

    def local(self, reference: str, use: Use) -> str | None:
        if (url := self.address(reference)) is None:
            return None
        self.asked[Reference(url, use)] = None
        path = self.paths.get(Reference(url, use))
        return path and path + _fragment(reference)

    def address(self, reference: str) -> str | None:
        return address_in(self.base, _tidy(reference), self.encoding, self.root)


def _tidy(reference: str) -> str:
    return _BREAKS.sub("", reference).strip(_EDGES)


def _fragment(reference: str) -> str:
    fragment = _tidy(reference).partition("#")[2]
    return fragment and "#" + quote(fragment, safe="%/?:@!$&'()*+,;=#[]", errors="replace")
