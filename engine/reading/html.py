"""Web pages: the main text block by block, apart from the menus around it, and the meta tags."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from lxml import etree, html
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from engine.decoding import decode
from engine.errors import Unreadable
from engine.reading.backdrops import backdrops
from engine.reading.blocks import ends, gathered
from engine.reading.breadcrumbs import breadcrumbs
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page
from engine.reading.excerpts import anchors_of, emphasis_of, stressed, watermarks_of
from engine.reading.furniture import furniture_in, main_element, measure
from engine.reading.linked_data import declared_trail, linked_data

MOST_BYTES = 20_000_000
_MOST_ATTRIBUTES = 10_000  # of one tag; building its tree takes time that grows with their square
_HARMLESS_BYTES = 200_000
_MOST_FURNITURE = 20_000
_MOST_STEPS_IN_A_LINK = 40
_UNSEEN = ("script", "style", "template", "svg", "noscript", "option", "button", "xml")
_INLINE = re.compile(
    "a|abbr|acronym|b|bdi|big|cite|code|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|s|samp|small|span|strong|sub|"
    "sup|time|tt|u|var|wbr"
)
# Browsers show what follows these, as where an included file brings its own; the parser drops it.
_EARLY_END = re.compile(r"</(?:html|body)>", re.IGNORECASE)
_EMPTY_TAG = re.compile(r"<(?:title|script|style)\b[^<>]*/>")
_FIELDS = ".//textarea | .//select | .//input[not(@type='hidden' or @type='submit' or @type='search' or @type='image')]"


def parse_html(path: Path, charset: str | None) -> html.HtmlElement:
    with path.open("rb") as file:
        return _parse(_decoded(file.read(MOST_BYTES + 1), charset))


def read_html(path: Path, charset: str | None, *, whole: bool) -> Document:
    root = parse_html(path, charset)
    scripts = [each.text or "" for each in root.iter("script") if "ld+json" in each.get("type", "").lower()]
    properties = _properties(root, scripts)
    _strip_unseen(root)
    extents = measure(root)
    trail, watermarks = breadcrumbs(root, extents, declared_trail(scripts)), watermarks_of(backdrops(root, extents))
    main = main_element(root, extents)
    furniture: list[Line] = []
    for element in furniture_in(main, extents):
        furniture += _blocks(element)
        element.clear(keep_tail=True)
    passages: list[str] = []
    lines, anchors = _blocks(main, passages), anchors_of(_links(main))
    linked = sum(extents[link].length for link in main.iterfind(".//a[@href]"))
    length = sum(len(line.text) - line.text.count(" ") for line in lines)
    form_fields = len(main.xpath(_FIELDS))
    main.clear(keep_tail=True)
    around = "\n".join(line.text for line in (*_blocks(root), *furniture))
    return Document(
        "html",
        (Page(1, ends(lines, whole=whole)),),
        properties=properties,
        furniture=around[:_MOST_FURNITURE],
        link_density=round(min(1.0, linked / max(1, length)), 3),
        form_fields=form_fields,
        breadcrumbs=trail,
        emphasis=emphasis_of(passages),
        anchors=anchors,
        watermarks=watermarks,
    )


def read_chapter(data: bytes) -> tuple[Line, ...]:
    """All the text of an e-book's file. It is XHTML, where a tag such as <title/> closes itself."""
    text = _EMPTY_TAG.sub("", _decoded(data, None))
    root = _parse(f"<html>{text}")
    _strip_unseen(root)
    return _blocks(root)


def _decoded(data: bytes, charset: str | None) -> str:
    if len(data) > MOST_BYTES:
        raise Unreadable(f"the web page is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    return decode(data, resolve_encoding(charset) if charset else html_body_declared_encoding(data))


def _strip_unseen(root: html.HtmlElement) -> None:
    # Not the whole head: where a page has no <body> tag, the parser leaves <main> and its like there.
    etree.strip_elements(root, "title", *_UNSEEN, with_tail=False)


class _AttributeCheck:
    """The parser calls it, and builds no tree."""

    def start(self, _tag: str, attributes: Mapping[str, str]) -> None:
        if len(attributes) > _MOST_ATTRIBUTES:
            raise Unreadable(f"a tag of the web page has more attributes than the limit of {_MOST_ATTRIBUTES:,}")

    def close(self) -> None:
        pass


def _parse(text: str) -> html.HtmlElement:
    data = _EARLY_END.sub("", text).encode(errors="replace")
    if len(data) > _HARMLESS_BYTES:
        etree.fromstring(data, etree.HTMLParser(target=_AttributeCheck(), encoding="utf-8", huge_tree=True))  # type: ignore[call-overload]
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(data, parser)
    except etree.ParserError as error:
        raise Unreadable("the web page is empty") from error
    # The parser drops all that follows, and half a page must not pass for the whole.
    if any(fault.type_name == "ERR_RESOURCE_LIMIT" for fault in parser.error_log):
        raise Unreadable("the web page nests its elements deeper than the limit of 2,048")
    return root


def _properties(root: html.HtmlElement, scripts: list[str]) -> dict[str, tuple[str, ...]]:
    pairs = [("title", root.findtext(".//title")), ("lang", root.get("lang") or root.get("xml:lang"))]
    pairs += [(meta.get("name") or meta.get("property") or "", meta.get("content")) for meta in root.iter("meta")]
    pairs += [("canonical", link.get("href")) for link in root.iter("link") if link.get("rel") == "canonical"]
    pairs += [("h1", heading.text_content()) for heading in islice(root.iter("h1"), 3)]  # even outside the main text
    return gathered([*pairs, *linked_data(scripts)])


def _links(top: html.HtmlElement) -> Iterator[tuple[str, str]]:
    for link in top.iter("a", "area"):
        if target := link.get("href"):
            yield _label(link), target


def _label(link: html.HtmlElement) -> str:
    # Only so far: links that are never closed each hold the rest of the page.
    steps = list(islice(etree.iterwalk(link, events=("start", "end")), _MOST_STEPS_IN_A_LINK))
    text = "".join(
        " " * (not _INLINE.fullmatch(str(each.tag))) + ((each.text if event == "start" else each.tail) or "")[:1000]
        for event, each in steps
        if event == "start" or each is not link
    )
    others = (each.get(name, "") for name in ("alt", "aria-label", "title") for _, each in steps)
    return (text.strip() or next(filter(str.strip, others), ""))[:1000]


def _blocks(top: html.HtmlElement, passages: list[str] | None = None) -> tuple[Line, ...]:
    """What stands out within the lines is added to `passages`."""
    lines: list[Line] = []
    pieces: list[tuple[str, bool, bool, bool]] = []  # of the open line, each with whether it is bold, italic, marked
    heading = bold = italic = marked = preformatted = region = 0

    def close_line(*, ends_region: bool) -> None:
        nonlocal region
        if text := clean("".join(piece[0] for piece in pieces)):
            is_bold, is_italic = (all(piece[n] for piece in pieces if piece[0].strip()) for n in (1, 2))
            lines.append(Line(text, bold=is_bold, italic=is_italic, heading=heading, region=region))
            if passages is not None:
                # A line's own flags tell of what is bold or italic throughout.
                passages.extend(stressed([(words, b > is_bold or i > is_italic or m) for words, b, i, m in pieces]))
        if lines and (ends_region or not text):
            region = lines[-1].region + 1
        pieces.clear()

    for event, element in etree.iterwalk(top, events=("start", "end")):
        tag, opening = str(element.tag), event == "start"
        step = 1 if opening else -1
        if tag in ("td", "th") or (heading and tag in ("br", "div")):
            pieces.append((" ", True, True, False))
        elif not _INLINE.fullmatch(tag) and (opening or tag != "br"):
            close_line(ends_region=tag != "br")
        if re.fullmatch(r"h[1-6]", tag):
            heading = int(tag[1]) if opening else 0
        bold += step * (tag in ("b", "strong"))
        italic += step * (tag in ("i", "em", "cite"))
        marked += step * (tag in ("mark", "u"))
        preformatted += step * (tag == "pre")
        text = (element.text if opening else None if element is top else element.tail) or ""
        for index, piece in enumerate(text.split("\n") if preformatted else [text]):
            if index:
                close_line(ends_region=False)
            pieces.append((piece, bold > 0, italic > 0, marked > 0))
    close_line(ends_region=True)
    return tuple(lines)
