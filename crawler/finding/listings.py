"""Sitemaps and feeds: lists of addresses that are not pages."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree

from crawler.archiving.streams import GZIP_MAGIC, Damaged, decoded
from crawler.finding.outline import one_line
from crawler.model import MOST_LINK_TEXT, MOST_REFERENCE, Link
from crawler.urls import canonical, resolve

MOST_BYTES = 52_428_800  # unpacked, as the sitemaps protocol has it
MOST_LINKS = 200_000  # four times what it allows, since sites overstep it
_ROOT = re.compile(
    rb"(?:\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE (?i:(?!html))[^>]*+>)*+"
    rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF(?=[^>]*purl\.org/rss))[\s>]",
    re.DOTALL,
)
_ENTRIES = ("url", "sitemap", "item", "entry")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,8};|#?\w{0,8}\Z)", re.DOTALL)
_LEADING = b"\xef\xbb\xbf \t\r\n"


@dataclass(frozen=True, slots=True)
class Listing:
    links: tuple[Link, ...]
    title: str = ""
    is_whole: bool = True


def is_listing(start: bytes) -> bool:
    return bool(_ROOT.match(start[:8192].lstrip(_LEADING)))


def is_packed_sitemap(start: bytes, url: str) -> bool:
    return start.startswith(GZIP_MAGIC) and ("sitemap" in url.lower() or url.endswith(".xml.gz"))


def read_listing(content: Iterable[bytes], url: str) -> Listing:
    """XML, or one address to a line; gzipped or not. What comes before any damage counts."""
    data, is_whole = bytearray(), False
    with suppress(Damaged):
        for piece in decoded(content, "gzip"):
            data += piece
            if len(data) > MOST_BYTES:
                break
        else:
            is_whole = True
    reader, text = _Reader(url), bytes(data).lstrip(_LEADING)
    del data
    if text.startswith(b"<"):
        parser = etree.XMLParser(target=reader, recover=True, resolve_entities=False, no_network=True)  # type: ignore[call-overload]
        with suppress(etree.LxmlError):
            parser.feed(_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", text))
            parser.close()
    else:
        for line in _lines(text):
            reader.add(line, rel="listed")
    return Listing(tuple(reader.links), reader.title, is_whole and len(reader.links) < MOST_LINKS)


def _lines(text: bytes) -> Iterator[str]:
    return (found[1].decode(errors="replace") for found in re.finditer(rb"(?m)^[ \t]*(https?://\S+)", text))


class _Reader:
    """The parser calls `start`, `data`, `end` and `close`, and builds no tree."""

    def __init__(self, url: str) -> None:
        self.links: list[Link] = []
        self.title = ""
        self._url, self._entry_title = url, ""
        self._open: list[str] = []
        self._text: list[str] = []
        self._references: list[str] = []  # of the entry that is open

    def add(self, reference: str, text: str = "", rel: str = "") -> None:
        if (
            len(self.links) < MOST_LINKS
            and 0 < len(reference) <= MOST_REFERENCE
            and (url := resolve(self._url, reference))
        ):
            self.links.append(Link(url, canonical(url), text, rel=rel, navigation=not text))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, self._text = tag.rpartition("}")[2].rpartition(":")[2], []
        in_entry = bool(self._open) and self._open[-1] in _ENTRIES
        # With entities left alone, libxml2 hands over an attribute's ampersands as references.
        reference = (attributes.get("href") or attributes.get("url") or "").replace("&#38;", "&")
        rel = attributes.get("rel", "alternate")
        if in_entry and name in ("link", "enclosure") and rel in ("alternate", "enclosure", "related"):
            self._references.append(reference)
        elif name == "link" and rel in ("next", "prev-archive"):
            self.add(reference, rel="next")
        self._open.append(name)

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        name, text = self._open.pop(), "".join(self._text).strip()
        parent, self._text = self._open[-1] if self._open else "", []
        if name in ("loc", "link") and parent in _ENTRIES:
            self._references.append(text)
        elif name == "title" and parent in _ENTRIES:
            self._entry_title = one_line(text)[:MOST_LINK_TEXT]
        elif name == "title" and parent in ("channel", "feed"):
            self.title = one_line(text)[:MOST_LINK_TEXT]
        elif name in _ENTRIES:
            for reference in dict.fromkeys(self._references):
                self.add(reference, self._entry_title, "sitemap" if name == "sitemap" else "listed")
            self._references, self._entry_title = [], ""

    def close(self) -> None:
        pass
