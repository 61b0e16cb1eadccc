"""Web pages: the main text block by block, apart from the menus around it, and the meta tags."""

import re
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lxml import etree, html
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from engine.decoding import decode
from engine.errors import Unreadable
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page

MOST_BYTES = 20_000_000
_MOST_FURNITURE = 20_000
_UNSEEN = ("script", "style", "template", "svg", "noscript", "option", "button")
_INLINE = re.compile(
    "a|abbr|acronym|b|bdi|big|cite|code|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|s|samp|small|span|strong|sub|"
    "sup|time|tt|u|var|wbr"
)
_MAIN = ("//main | //*[@role='main']", "//*[@id='main-content' or @id='content' or @id='main']")
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "dialog"}
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|skip|share|social)(?:$|[\s_-])",
    re.IGNORECASE,
)
# Browsers show what follows these, as where an included file brings its own; the parser drops it.
_EARLY_END = re.compile(r"</(?:html|body)>", re.IGNORECASE)
_FIELDS = ".//textarea | .//select | .//input[not(@type='hidden' or @type='submit' or @type='search' or @type='image')]"


class _Extent(NamedTuple):
    length: int  # of an element's text, without spaces
    has_title: bool


_Extents = dict[html.HtmlElement, _Extent]


def read_html(path: Path, charset: str | None) -> Document:
    if path.stat().st_size > MOST_BYTES:
        raise Unreadable(f"the web page is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    text = decode(data, resolve_encoding(charset) if charset else html_body_declared_encoding(data))
    root = _parse(text)
    properties = _properties(root)
    # Not the whole head: where a page has no <body> tag, the parser leaves <main> and its like there.
    etree.strip_elements(root, "title", *_UNSEEN, with_tail=False)
    extents = _measure(root)
    main = _main_element(root, extents)
    furniture = _take_out_furniture(main, extents)
    lines = _blocks(main)
    linked = sum(extents[link].length for link in main.iterfind(".//a[@href]"))
    length = sum(len(line.text) - line.text.count(" ") for line in lines)
    form_fields = len(main.xpath(_FIELDS))
    main.clear(keep_tail=True)
    around = "\n".join(line.text for line in (*_blocks(root), *furniture))
    return Document(
        "html",
        (Page(1, lines),),
        properties=properties,
        furniture=around[:_MOST_FURNITURE],
        link_density=round(min(1.0, linked / max(1, length)), 3),
        form_fields=form_fields,
    )


def _parse(text: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(_EARLY_END.sub("", text).encode(errors="replace"), parser)
    except etree.ParserError as error:
        raise Unreadable("the web page is empty") from error
    # The parser drops all that follows, and half a page must not pass for the whole.
    if any(fault.type_name == "ERR_RESOURCE_LIMIT" for fault in parser.error_log):
        raise Unreadable("the web page nests its elements deeper than the limit of 2,048")
    return root


def _properties(root: html.HtmlElement) -> dict[str, tuple[str, ...]]:
    found = defaultdict(list)
    pairs = [("title", root.findtext(".//title")), ("lang", root.get("lang"))]
    pairs += [(meta.get("name") or meta.get("property") or "", meta.get("content")) for meta in root.iter("meta")]
    pairs += [("h1", heading.text_content()) for heading in islice(root.iter("h1"), 3)]  # even outside the main text
    for name, content in pairs:
        if name and (value := clean(content or "")):
            found[clean(name).lower()].append(value)
    return {name: tuple(values) for name, values in found.items()}


def _measure(root: html.HtmlElement) -> _Extents:
    """In one pass from the leaves up: asking each element for its text would take quadratic time."""
    extents: _Extents = {}
    for element in reversed(list(root.iter())):
        own = "".join([element.text or "", *(child.tail or "" for child in element)])
        inner = [extents[child] for child in element]
        length = len("".join(own.split())) + sum(extent.length for extent in inner)
        extents[element] = _Extent(length, element.tag == "h1" or any(extent.has_title for extent in inner))
    return extents


def _main_element(root: html.HtmlElement, extents: _Extents) -> html.HtmlElement:
    for path in _MAIN:
        candidates: list[html.HtmlElement] = root.xpath(path)
        longest = max(candidates, key=lambda element: extents[element].length, default=None)
        if longest is not None and extents[longest].length > 50:
            return longest
    return root


def _take_out_furniture(main: html.HtmlElement, extents: _Extents) -> list[Line]:
    """Leave only the main text in `main`, and return the rest."""
    whole, waiting = extents[main].length, list(reversed(main))
    taken: list[Line] = []
    while waiting:
        element = waiting.pop()
        if _is_furniture(element, extents[element], whole):
            taken += _blocks(element)
            element.clear(keep_tail=True)
        else:
            waiting += reversed(element)
    return taken


def _is_furniture(element: html.HtmlElement, extent: _Extent, whole: int) -> bool:
    if element.tag == "nav" or element.get("role") == "navigation":
        return True
    named = _FURNITURE_NAME.search(f"{element.get('id', '')} {element.get('class', '')}")
    if not (named or element.tag in ("aside", "footer", "header") or element.get("role") in _FURNITURE_ROLES):
        return False
    # Themes put names such as "has-sidebar" on the wrapper of the main text, and its title in a <header>.
    return not extent.has_title and extent.length < 0.6 * whole


def _blocks(top: html.HtmlElement) -> tuple[Line, ...]:
    lines: list[Line] = []
    pieces: list[tuple[str, bool]] = []  # of the open block, each with whether it is bold
    heading = bold = preformatted = 0

    def close_block() -> None:
        if text := clean("".join(piece for piece, _ in pieces)):
            lines.append(Line(text, bold=all(strong for piece, strong in pieces if piece.strip()), heading=heading))
        pieces.clear()

    for event, element in etree.iterwalk(top, events=("start", "end")):
        tag, opening = str(element.tag), event == "start"
        if tag in ("td", "th") or (heading and tag in ("br", "div")):
            pieces.append((" ", True))
        elif not _INLINE.fullmatch(tag):
            close_block()
        if re.fullmatch(r"h[1-6]", tag):
            heading = int(tag[1]) if opening else 0
        elif tag in ("b", "strong"):
            bold += 1 if opening else -1
        elif tag == "pre":
            preformatted += 1 if opening else -1
        text = (element.text if opening else None if element is top else element.tail) or ""
        for index, piece in enumerate(text.split("\n") if preformatted else [text]):
            if index:
                close_block()
            pieces.append((piece, bold > 0))
    close_block()
    return tuple(lines)
