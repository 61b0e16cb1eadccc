"""A web page or an SVG drawing, written anew with nothing that runs, loads or leads anywhere.

A content policy does not stop a click on a link, or a hint to connect early. And a browser may parse odd markup
otherwise than we do, so nothing is passed through: only known names are written, and all text is escaped.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from lxml import etree
from lxml.html import HtmlElement

from engine.errors import Unsupported
from engine.reading.formats import identify
from engine.reading.html import parse_html

_DROPPED = ("script", "template", "title", "iframe", "noembed", "noframes", "select", "textarea", "metadata", "desc")
_EMPTY = re.compile("br|col|hr|img|wbr")
_ELEMENTS = re.compile(
    "a|abbr|address|article|aside|b|bdi|big|blockquote|body|br|caption|center|cite|code|col|colgroup|d[dlt]|del|"
    "details|dfn|div|em|fieldset|figcaption|figure|font|footer|h[1-6r]|header|i|img|ins|kbd|label|legend|li|main|mark|"
    "nav|[ou]l|p|pre|q|s|samp|section|small|span|strike|strong|style|su[bp]|summary|table|tbody|t[dhrt]|tfoot|thead|"
    "time|u|var|wbr|"
    "svg|circle|clippath|defs|ellipse|g|image|line|(?:linear|radial)gradient|marker|mask|path|pattern|polygon|"
    "polyline|rect|stop|symbol|text|textpath|tspan|use"
)
_ATTRIBUTES = re.compile(
    "v?align|alt|bgcolor|border|cellpadding|cellspacing|class|color|(?:col|row)?span|dir|face|height|hidden|id|lang|"
    "name|open|scope|size|start|style|title|width|"
    "[cdfr]?[xy][12]?|d|r|clip-path|display|(?:fill|font|marker|stop|stroke|text)(?:-[a-z]+)?|mask|offset|opacity|"
    "(?:gradient|pattern)?(?:transform|units)|points|preserveaspectratio|viewbox"
)
_ADDRESSES = {"href": "href", "xlink:href": "href", "src": "src"}
_WITHIN_THE_FILE = r"#|data:image/(?:png|jpeg|gif|webp)[;,]"
_LOADING_STYLE = re.compile(rf"@import|image-set\(|url\((?![\s'\"]*+(?:{_WITHIN_THE_FILE}))", re.IGNORECASE)


def inert_copy(path: Path, charset: str | None) -> bytes:
    """As HTML in UTF-8. Raises Unreadable."""
    form = identify(path)
    root = parse_html(path, charset) if form in ("html", "picture") else None
    if root is None or (form == "picture" and root.find("body/svg") is None):
        raise Unsupported("it is neither a web page nor an SVG drawing")
    etree.strip_elements(root, *_DROPPED, with_tail=False)
    return f"<!doctype html><title>Stored copy</title>{''.join(_written(root))}".encode(errors="replace")


def _written(root: HtmlElement) -> Iterator[str]:
    """An unknown element leaves its content."""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        name = str(element.tag)
        if event == "start":
            if _ELEMENTS.fullmatch(name):
                yield f"<{name}{''.join(_attributes(element))}>"
            text = element.text or ""
            yield _without_loads(text).replace("<", r"\3c ") if name == "style" else escape(text)
        else:
            if _ELEMENTS.fullmatch(name) and not _EMPTY.fullmatch(name):
                yield f"</{name}>"
            yield escape(element.tail or "")


def _attributes(element: HtmlElement) -> Iterator[str]:
    for name, value in element.items():
        if _ATTRIBUTES.fullmatch(name):
            yield f' {name}="{escape(_without_loads(value))}"'
        elif name in _ADDRESSES and _stays_within(str(element.tag), value):
            yield f' {_ADDRESSES[name]}="{escape(value)}"'


def _stays_within(element: str, address: str) -> bool:
    return bool(re.match(_WITHIN_THE_FILE, address)) and address.startswith("data:") == (element in ("img", "image"))


def _without_loads(style: str) -> str:
    """The content policy refuses these too, and whatever spelling is missed here."""
    return _LOADING_STYLE.sub(lambda found: "removed(" if found[0].endswith("(") else "@removed", style)
