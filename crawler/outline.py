"""One pass over a page's markup, which notes its text and where in that text each link stands.

No tree is built: lxml gives up on a tree at a depth that old pages, with their unclosed <font> tags, do reach.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

MOST_LINKS = 100_000
_STEP = 1 << 16
_MOST_WORK = 200_000_000  # libxml2 looks through all the open elements for many a tag

_ADDRESS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src", "object": "data"}
_HOLDERS = {"p", "li", "tr", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption"}
_BOXES = {"div", "section", "article", "main", "nav", "header", "footer", "aside", "blockquote", "pre", "body"}
_BREAKS = _HOLDERS | _BOXES | {"br", "hr", "td", "th", "ul", "ol", "dl", "table", "img"}
_UNSEEN = {"script", "style", "title", "select", "textarea", "iframe", "noframes", "noembed"}
_MENU_ROLES = {"navigation", "banner", "contentinfo", "menu", "menubar"}
_MENU_NAME = re.compile(
    r"(?:^|[\s_-])(?:(?:top|left|side|main|sub|global)?(?:nav|navbar|navigation|menu)|breadcrumbs?|sidebar|footer"
    r"|masthead|banner)(?:$|[\s_-])"
)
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
    alt: str  # its own, or that of a picture within it
    title: str


class Outline:
    def __init__(self, markup: str) -> None:
        self.title = ""
        self.base: str | None = None
        self.anchors: list[Anchor] = []
        self.refreshes: list[tuple[str, Span]] = []
        self._text: list[str] = []
        self._title: list[str] = []
        self._length = self._prose = 0
        self._open = [Span("", 0)]
        self._parse(markup)
        self.text = "".join(self._text)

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
        if tag in _BREAKS:
            self._add(" ")
        span = self._enter(tag, attributes)
        rel = " ".join(attributes.get("rel", "").lower().split())
        if tag in _ADDRESS or (tag == "link" and {"next", "prev", "previous"} & set(rel.split())):
            self._note_link(span, attributes, rel)
        elif tag == "img" and span.anchor:
            span.anchor.alt = span.anchor.alt or attributes.get("alt", "").strip()
        elif tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "meta" and attributes.get("http-equiv", "").strip().lower() == "refresh":
            self.refreshes.append((attributes.get("content", ""), span))

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            span = self._open.pop()
            span.end, span.prose = self._length, self._prose - span.prose
        if tag in _BREAKS:
            self._add(" ")
        elif tag == "title" and not self.title:
            self.title = one_line("".join(self._title))

    def data(self, text: str) -> None:
        span = self._open[-1]
        if not span.unseen:
            self._add(_SPACE.sub(" ", text))
        elif span.tag == "title" and self._open[-2].tag != "svg":
            self._title.append(text)

    def close(self) -> None:
        while len(self._open) > 1:
            self.end(self._open[-1].tag)

    def _enter(self, tag: str, attributes: Mapping[str, str]) -> Span:
        outer, role = self._open[-1], attributes.get("role", "").lower()
        span = Span(tag, self._length, 0, self._prose, outer.holder, outer.menu, outer.anchor)
        span.unseen = outer.unseen or tag in _UNSEEN
        span.in_noscript = outer.in_noscript or tag == "noscript"
        span.in_article = outer.in_article or tag in ("main", "article", "section") or role == "main"
        is_margin = tag in ("header", "footer") and not span.in_article
        span.in_sure_menu = outer.in_sure_menu or tag == "nav" or is_margin or role in _MENU_ROLES
        if tag == "main" or role == "main":
            span.menu, span.in_sure_menu = None, False
        elif attributes and _MENU_NAME.search(f"{attributes.get('id', '')} {attributes.get('class', '')}".lower()):
            span.menu = None if tag in ("html", "body") else span
        if tag in _HOLDERS or (tag in _BOXES and not (outer.holder and outer.holder.tag in _HOLDERS)):
            span.holder = span
        self._open.append(span)
        return span

    def _note_link(self, span: Span, attributes: Mapping[str, str], rel: str) -> None:
        reference = attributes.get(_ADDRESS.get(span.tag, "href"))
        if reference is not None and len(self.anchors) < MOST_LINKS:
            title = attributes.get("title") or attributes.get("aria-label", "")
            self.anchors.append(Anchor(span, reference, rel, attributes.get("alt", "").strip(), title))
            # libxml2 does not know that <embed> is empty, and puts what follows inside it.
            span.anchor = self.anchors[-1] if span.tag == "a" else None

    def _add(self, text: str) -> None:
        if self._text and self._text[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            self._text.append(text)
            self._length += len(text)
            self._prose += 0 if self._open[-1].anchor else len(text.strip())


def one_line(text: str) -> str:
    return _SPACE.sub(" ", text).strip()
