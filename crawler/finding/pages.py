"""A web page's title, links and requisites."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from w3lib.encoding import html_to_unicode

from crawler.finding import plain_addresses
from crawler.finding.listings import is_listing
from crawler.finding.outline import Anchor, Outline, one_line
from crawler.finding.signs import needs_script, robots_directives
from crawler.model import MOST_LINK_TEXT, MOST_REFERENCE, Link, Signs
from crawler.urls import canonical, resolve

MOST_BYTES = 20_000_000
_MOST_TITLE = 1000
_MOST_BASE = 2000
_MOST_REQUISITES = 500
_ROBOT_NAMES = ("robots", "govharvest")
_SOON = 10  # seconds; a later refresh is a time-out or a slide show, not a removal notice
REFRESH = re.compile(r"\s*+(\d{0,9})[\d.]*+[\s;,]*+(?:url\s*+=\s*+)?(.*)", re.IGNORECASE | re.DOTALL | re.ASCII)
_MARKUP = re.compile(r"<(?:!doctype\s+html|html|head|body|title|meta|frameset|h[1-6]|p|div|table|a\s+href)[\s>=]")
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x89PNG", b"GIF8", b"\xff\xd8\xff")


@dataclass(frozen=True, slots=True)
class Page:
    title: str = ""
    links: tuple[Link, ...] = ()
    moved_to: Link | None = None  # by a prompt meta refresh
    requisites: tuple[str, ...] = ()
    signs: Signs = field(default_factory=Signs)


def is_page(start: bytes, media_type: str | None) -> bool:
    """Servers mislabel both ways, so the first bytes count for more than the media type."""
    if start.lstrip().startswith(_NOT_TEXT) or is_listing(start):
        return False
    if media_type in ("text/html", "application/xhtml+xml"):
        return True
    text = start[:8192].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1").lower()
    if text.startswith("<?xml"):
        return "<html" in text
    return len(_MARKUP.findall(text)) >= (1 if text.startswith("<") else 3)


def decode(data: bytes, charset: str | None) -> tuple[str, str]:
    """The encoding and the text. Valid UTF-8 outranks what is declared: it hardly ever occurs by chance."""
    if data[1:8:2] == b"\0\0\0\0" and b"\0" not in data[:8:2]:
        return "utf-8", data.decode("utf-16-le", errors="replace")
    try:
        return "utf-8", codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    except UnicodeDecodeError:
        encoding, text = html_to_unicode(f"text/html; charset={charset}" if charset else None, data)
    if encoding == "utf-8" and 2 * text.count("\ufffd") > len(text) - len(text.encode("ascii", errors="ignore")):
        return "cp1252", data.decode("cp1252", errors="replace")  # declared by the server for all its pages alike
    return "utf-8" if encoding.startswith("utf") else encoding, text


def read_page(data: bytes, url: str, charset: str | None = None, root: str | None = None) -> Page:
    """`root` is the address of the folder that "/" stands for, in a page that was saved to a file."""
    encoding, markup = decode(data[:MOST_BYTES], charset)
    outline = Outline(markup)
    base = resolve(url, outline.base) if outline.base and len(outline.base) <= _MOST_BASE else None
    reader = _LinkReader(outline, base or url, encoding, root)
    refresh, prompt = reader.refresh()
    if refresh and refresh.url == url:
        refresh = None
    fittings, script = outline.fittings, "\n".join(outline.fittings.scripts)
    marked = tuple(dict.fromkeys(filter(None, [refresh, *map(reader.link, outline.anchors)])))
    known = {link.url for link in marked} if script else set()
    guessed = reader.addresses(plain_addresses.in_script(script))
    links = marked + script_links(each for each in guessed if each not in known)
    requisites = reader.addresses([*fittings.loaded, *plain_addresses.in_style("".join(fittings.styles))])
    forms = (form.action or url for form in fittings.forms if form.is_named_search and form.fields)
    signs = Signs(
        is_page=True,
        text=outline.text,
        heading=outline.heading[:_MOST_TITLE],
        robots=robots_directives((value for name, value in fittings.robots if name in _ROBOT_NAMES), ""),
        scripts=reader.addresses(fittings.script_sources),
        needs_script=needs_script(outline, marked, script),
        has_password=fittings.has_password,
        search_forms=reader.addresses(forms),
    )
    return Page(outline.title[:_MOST_TITLE], links, refresh if prompt else None, requisites[:_MOST_REQUISITES], signs)


def address_in(base: str, reference: str, encoding: str, root: str | None) -> str | None:
    """Where a page's reference leads, unless that is only to a place in the page."""
    reference = reference.strip()
    if not reference or reference.startswith("#") or len(reference) > MOST_REFERENCE:
        return None
    if root and base.startswith("file:") and reference.startswith("/") and reference[1:2] != "/":
        return resolve(root, "." + reference)
    return resolve(base, reference, encoding)


def script_links(urls: Iterable[str]) -> tuple[Link, ...]:
    return tuple(Link(url, canonical(url), rel="script", navigation=True) for url in urls)


@dataclass(frozen=True, slots=True)
class _LinkReader:
    outline: Outline
    base: str
    encoding: str
    root: str | None

    def link(self, anchor: Anchor) -> Link | None:
        url, span = self._resolve(anchor.reference), anchor.span
        if url is None:
            return None
        text = self.outline.text[span.start : min(span.end, span.start + MOST_LINK_TEXT)].strip() if span.anchor else ""
        text = text or one_line(anchor.alt or anchor.title)[:MOST_LINK_TEXT]
        says_nothing = not text and anchor.rel in ("script", "sitemap", "alternate") and span.tag != "a"
        navigation = says_nothing or self.outline.is_navigation(span)
        return Link(url, canonical(url), text, self._around(anchor), anchor.rel[:MOST_LINK_TEXT], navigation)

    def addresses(self, references: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self._resolve, references))))

    def refresh(self) -> tuple[Link | None, bool]:
        """Where the page's meta refresh leads, and whether a reader is taken there at once."""
        for content, span in self.outline.refreshes:
            found = REFRESH.match(content)
            if found and (url := self._resolve(found[2].strip().strip("'\""))):
                return Link(url, canonical(url), rel="refresh"), int(found[1] or 0) <= _SOON and not span.in_noscript
        return None, False

    def _resolve(self, reference: str) -> str | None:
        return address_in(self.base, reference, self.encoding, self.root)

    def _around(self, anchor: Anchor) -> str:
        """The text of what holds the link; of a long one, the whole words nearest to the link."""
        span, holder, text = anchor.span, anchor.span.holder, self.outline.text
        if holder is None:
            return ""
        middle = (span.start + min(span.end, span.start + MOST_LINK_TEXT)) // 2
        start = max(holder.start, min(middle - MOST_LINK_TEXT // 2, holder.end - MOST_LINK_TEXT))
        end = min(holder.end, start + MOST_LINK_TEXT)
        if start > holder.start:
            start = max(start, text.find(" ", start - 1, span.start))
        if end < holder.end and (space := text.rfind(" ", span.end, end + 1)) >= 0:
            end = space
        return text[start:end].strip()
