"""Web pages: the main text block by block, apart from the menus around it, and the meta tags."""

import re
from collections import defaultdict
from pathlib import Path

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
_MAIN = ("//main | //*[@role='main']", "//*[@id='main-content' or @id='content' or @id='main']", "//body")
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "dialog"}
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|skip|share|social)(?:$|[\s_-])",
    re.IGNORECASE,
)
_FIELDS = ".//textarea | .//select | .//input[not(@type='hidden' or @type='submit' or @type='search' or @type='image')]"


def read_html(path: Path, charset: str | None) -> Document:
    if path.stat().st_size > MOST_BYTES:
        raise Unreadable(f"the web page is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    text = decode(data, resolve_encoding(charset) if charset else html_body_declared_encoding(data))
    try:
        root = html.document_fromstring(
            text.encode(), html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        )
    except etree.ParserError as error:
        raise Unreadable("the web page is empty") from error
    properties = _properties(root)
    etree.strip_elements(root, "head", *_UNSEEN, with_tail=False)
    main = _main_element(root)
    furniture = _take_out_furniture(root, main)
    lines = _blocks(main)
    linked = sum(len(clean(link.text_content())) for link in main.iterfind(".//a[@href]"))
    return Document(
        "html",
        (Page(1, lines),),
        properties=properties,
        furniture="\n".join(line.text for line in furniture)[:_MOST_FURNITURE],
        link_density=round(min(1.0, linked / max(1, sum(len(line.text) for line in lines))), 3),
        form_fields=len(main.xpath(_FIELDS)),
    )


def _properties(root: html.HtmlElement) -> dict[str, tuple[str, ...]]:
    found = defaultdict(list)
    pairs = [("title", root.findtext(".//title")), ("lang", root.get("lang"))]
    pairs += [(meta.get("name") or meta.get("property") or "", meta.get("content")) for meta in root.iter("meta")]
    for name, content in pairs:
        if name and (value := clean(content or "")):
            found[clean(name).lower()].append(value)
    return {name: tuple(values) for name, values in found.items()}


def _length(element: html.HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _main_element(root: html.HtmlElement) -> html.HtmlElement:
    for path in _MAIN:
        candidates: list[html.HtmlElement] = root.xpath(path)
        if candidates and _length(longest := max(candidates, key=_length)) > 50:
            return longest
    return root


def _take_out_furniture(root: html.HtmlElement, main: html.HtmlElement) -> list[Line]:
    """Leave only the main text in `main`, and return all the rest of the page."""
    whole, waiting = _length(main), list(reversed(main))
    taken: list[Line] = []
    while waiting:
        element = waiting.pop()
        if _is_furniture(element, whole):
            taken += _blocks(element)
            element.drop_tree()
        else:
            waiting += reversed(element)
    if main is root:
        return taken
    main.drop_tree()
    return [*_blocks(root), *taken]


def _is_furniture(element: html.HtmlElement, whole: int) -> bool:
    if element.tag == "nav" or element.get("role") == "navigation":
        return True
    named = _FURNITURE_NAME.search(f"{element.get('id', '')} {element.get('class', '')}")
    if not (named or element.tag in ("aside", "footer", "header") or element.get("role") in _FURNITURE_ROLES):
        return False
    # Themes put names such as "has-sidebar" on the wrapper of the main text, and its title in a <header>.
    return element.find(".//h1") is None and _length(element) < 0.6 * whole


def _blocks(top: html.HtmlElement) -> tuple[Line, ...]:
    lines: list[Line] = []
    pieces: list[tuple[str, bool]] = []  # of the open block, each with whether it is bold
    heading = bold = 0

    def close_block() -> None:
        if text := clean("".join(piece for piece, _ in pieces)):
            lines.append(Line(text, bold=all(strong for piece, strong in pieces if piece.strip()), heading=heading))
        pieces.clear()

    for event, element in etree.iterwalk(top, events=("start", "end")):
        tag, opening = str(element.tag), event == "start"
        if tag in ("td", "th") or (tag == "br" and heading):
            pieces.append((" ", True))
        elif not _INLINE.fullmatch(tag):
            close_block()
        if re.fullmatch(r"h[1-6]", tag):
            heading = int(tag[1]) if opening else 0
        elif tag in ("b", "strong"):
            bold += 1 if opening else -1
        text = element.text if opening else None if element is top else element.tail
        pieces.append((text or "", bold > 0))
    close_block()
    return tuple(lines)
