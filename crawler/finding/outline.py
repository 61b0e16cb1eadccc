"""One pass over a page's markup, which notes its text and where in that text each link stands.

No tree is built: lxml gives up on a tree at a depth that old pages, with their unclosed <font> tags, do reach.
"""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from crawler.finding.fittings import Fittings
from crawler.finding.plain_addresses import is_address
from crawler.model import turns_a_page

MOST_LINKS = 100_000
_STEP = 1 << 16
_MOST_WORK = 200_000_000  # libxml2 looks through all the open elements for many a tag

_ADDRESS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src", "object": "data"}
_IN_DATA = {"data-href", "data-url", "data-link", "data-file", "data-pdf", "data-download"}
_FEEDS = ("application/rss+xml", "application/atom+xml")
_HOLDERS = {"p", "li", "tr", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption"}
_BOXES = {"div", "section", "article", "main", "nav", "header", "footer", "aside", "blockquote", "pre", "body"}
_BREAKS = _HOLDERS | _BOXES | {"br", "hr", "td", "th", "ul", "ol", "dl", "table", "img"}
_UNSEEN = {"script", "style", "title", "select", "textarea", "iframe", "noframes", "noembed"}
_REGIONS = _UNSEEN | {"noscript", "main", "article", "section", "header", "footer", "nav"}
_NAMING = {"role", "id", "class"}
_MOST_NAMES = 2000  # characters
_MENU_ROLES = {"navigation", "banner", "contentinfo", "menu", "menubar"}
_MENU_NAME = re.compile(
    r"(?:^|[\s_-])(?:(?:top|left|side|main|sub|global)?(?:nav|navbar|navigation|menu)|breadcrumbs?|sidebar|footer"
    r"|masthead|banner)(?:$|[\s_-])"
)
_RAW_LINK = re.compile(r"""\shref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")


@dataclass(slots=True)
class Span:
    """An element, as the stretch of the page's text that it holds."""

    tag: str
    start: int
    end: int = 0
    prose: int = 0  # how much of that text is outside links
    holder: "Span | None" = None  # the nearest paragraph, item or row, or else the nearest box
    menu: "Span | None" = None  # the nearest element that is, or is named like, a menu, banner or footer
    anchor: "Anchor | None" = None
    in_article: bool = False
    in_noscript: bool = False
    in_sure_menu: bool = False
    unseen: bool = False


@dataclass(slots=True)
class Anchor:
    span: Span
    reference: str
    rel: str
    alt: str = ""  # its own, that of a picture within it, or an option's text
    title: str = ""


class Outline:
    def __init__(self, markup: str) -> None:
        self.title = ""
        self.base: str | None = None
        self.anchors: list[Anchor] = []
        self.refreshes: list[tuple[str, Span]] = []
        self.fittings = Fittings()
        self._heading: Span | None = None
        self._text: list[str] = []
        self._title: list[str] = []
        self._length = self._prose = 0
        self._is_after_space = False
        self.prose = 0  # the length of its text outside links and menus
        self._open = [Span("", 0)]
        self._parse(markup)
        self.text = "".join(self._text)
        self.heading = self.text[self._heading.start : self._heading.end].strip() if self._heading else ""

    def is_navigation(self, span: Span) -> bool:
        """Themes put names such as "has-sidebar" on the wrapper of the whole page, which is no menu."""
        if span.in_sure_menu or span.menu is None:
            return span.in_sure_menu
        return span.menu.prose <= self._prose / 2 or span.menu.end - span.menu.start <= self._length / 2

    def _parse(self, markup: str) -> None:
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
        data, work = markup.encode(errors="replace") or b" ", 0
        for offset in range(0, len(data), _STEP):
            step = data[offset : offset + _STEP]
            work += len(self._open) * step.count(b"<")
            if work > _MOST_WORK or len(self.anchors) >= MOST_LINKS:
                break
            parser.feed(step)
        parser.close()

    # The parser calls the next four.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BREAKS and not self._is_after_space:
            self._add(" ")
        span = self._enter(tag, attributes)
        if tag == "h1" and self._heading is None and not span.in_sure_menu:
            self._heading = span
        if not attributes:
            if tag in ("form", "select", "input"):
                self.fittings.note(tag, {}, span.in_sure_menu or span.menu is not None)
            return
        self.fittings.note(tag, attributes, span.in_sure_menu or span.menu is not None)
        if tag in _ADDRESS:
            self._note_link(span, attributes, attributes.get(_ADDRESS[tag]), _rel(attributes))
        elif tag == "img" and span.anchor:
            span.anchor.alt = span.anchor.alt or attributes.get("alt", "").strip()
        elif tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag in ("link", "meta"):
            self._note_head_link(span, attributes)
        elif tag == "option" and is_address(value := attributes.get("value", "").strip()):
            self._note_link(span, attributes, value, "option")
        for name in () if _IN_DATA.isdisjoint(attributes) else sorted(_IN_DATA.intersection(attributes)):
            if is_address(attributes[name]):
                self._note_link(span, attributes, attributes[name], "script")

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            span = self._open.pop()
            span.end, span.prose = self._length, self._prose - span.prose
        if tag in _BREAKS and not self._is_after_space:
            self._add(" ")
        elif tag == "title" and not self.title:
            self.title = one_line("".join(self._title))

    def data(self, text: str) -> None:
        span = self._open[-1]
        if not span.unseen:
            self._add(_single_spaced(text))
        elif span.tag == "title" and self._open[-2].tag != "svg":
            self._title.append(text)
        elif span.tag == "script":
            self.fittings.scripts.append(text)
        elif span.tag == "style":
            self.fittings.styles.append(text)
        elif span.tag == "option" and span.anchor:
            span.anchor.alt += text
        elif span.tag in ("noframes", "noembed"):  # which the parser hands over as raw text
            for found in _RAW_LINK.finditer(text):
                self._note_link(span, {}, html.unescape(found[1]), "script")

    def close(self) -> None:
        while len(self._open) > 1:
            self.end(self._open[-1].tag)

    def _enter(self, tag: str, attributes: Mapping[str, str]) -> Span:
        outer = self._open[-1]
        span = Span(
            tag, self._length, 0, self._prose, outer.holder, outer.menu, outer.anchor,
            outer.in_article, outer.in_noscript, outer.in_sure_menu, outer.unseen,
        )  # fmt: skip
        if tag in _REGIONS or not _NAMING.isdisjoint(attributes):
            _note_region(span, attributes)
        if tag in _HOLDERS or (tag in _BOXES and not (outer.holder and outer.holder.tag in _HOLDERS)):
            span.holder = span
        self._open.append(span)
        return span

    def _note_link(self, span: Span, attributes: Mapping[str, str], reference: str | None, rel: str) -> None:
        if reference is not None and len(self.anchors) < MOST_LINKS:
            title = attributes.get("title") or attributes.get("aria-label", "")
            self.anchors.append(Anchor(span, reference, rel, attributes.get("alt", "").strip(), title))
            # libxml2 does not know that <embed> is empty, and puts what follows inside it.
            if span.tag in ("a", "option", "button"):
                span.anchor = self.anchors[-1]
            elif span.tag in _ADDRESS:
                span.anchor = None

    def _note_head_link(self, span: Span, attributes: Mapping[str, str]) -> None:
        rel, kind = _rel(attributes), attributes.get("type", "").strip().lower()
        if attributes.get("http-equiv", "").strip().lower() == "refresh":
            self.refreshes.append((attributes.get("content", ""), span))
        elif attributes.get("name", "").lower() == "citation_pdf_url":
            self._note_link(span, {}, attributes.get("content"), "alternate")
        elif turns_a_page(rel):
            self._note_link(span, attributes, attributes.get("href"), rel)
        elif rel == "sitemap" or (rel == "alternate" and kind in (*_FEEDS, "application/pdf")):
            self._note_link(span, {}, attributes.get("href"), rel)

    def _add(self, text: str) -> None:
        if self._is_after_space:
            text = text.lstrip(" ")
        if text:
            self._text.append(text)
            self._length += len(text)
            self._is_after_space = text[-1] == " "
            if not (span := self._open[-1]).anchor:
                self._prose += (length := len(text.strip()))
                self.prose += 0 if span.in_sure_menu else length


def _note_region(span: Span, attributes: Mapping[str, str]) -> None:
    tag, role = span.tag, attributes.get("role", "").lower()
    span.unseen |= tag in _UNSEEN
    span.in_noscript |= tag == "noscript"
    span.in_article |= tag in ("main", "article", "section") or role == "main"
    is_margin = tag in ("header", "footer") and not span.in_article
    span.in_sure_menu |= tag == "nav" or is_margin or role in _MENU_ROLES
    if tag == "main" or role == "main":
        span.menu, span.in_sure_menu = None, False
    elif _is_named_like_a_menu(f"{attributes.get('id', '')} {attributes.get('class', '')}"[:_MOST_NAMES]):
        span.menu = None if tag in ("html", "body") else span


@lru_cache(maxsize=1024)  # a site has few classes
def _is_named_like_a_menu(names: str) -> bool:
    return bool(_MENU_NAME.search(names.lower()))


def _rel(attributes: Mapping[str, str]) -> str:
    return " ".join(attributes["rel"].lower().split()) if "rel" in attributes else ""


def one_line(text: str) -> str:
    return _single_spaced(text).strip()


def _single_spaced(text: str) -> str:
    """Each way takes several times as long as the one before. The pattern is needed only for control characters."""
    if "  " not in (flat := text.replace("\n", " ")) and flat.isprintable():
        return flat
    words = " ".join(f".{text}.".split())[1:-1]
    return words if words.isprintable() else _SPACE.sub(" ", words)
