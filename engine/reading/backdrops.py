"""A web page's watermark, known by the name of an element or of a background picture."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from engine.reading.furniture import Extents

_LONGEST, _MOST_CANDIDATES = 60, 200
_WORDS = "draft|borrador|sample|superseded|obsolete"
_WORD = re.compile(rf"(?<![a-z])(?:{_WORDS})(?![a-z])")
_URL = re.compile(r"background[\w-]{0,10}\s*:[^;(]{0,100}\(([^)]{1,500})\)")
# The whole name, since "draft-horses.jpg" is a photograph.
_PICTURE = re.compile(rf"(?:bg|background)?[-_]?({_WORDS})[-_]?(?:bg|background|stamp)?\d*\.\w+")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_CANDIDATES = "//*[self::body or @background or @*[contains(., 'atermark') or contains(., 'ATERMARK')]]"


def backdrops(root: HtmlElement, extents: Extents) -> Iterator[str]:
    """Style sheets are not read: a site's rule for drafts is on all its pages."""
    for element in root.xpath(_CANDIDATES)[:_MOST_CANDIDATES]:
        style = element.get("style", "").lower()
        if element.get("hidden") is not None or _HIDDEN.search(style):
            continue
        background = _file(element.get("background") or next(iter(_URL.findall(style)), ""))
        names = [*f"{element.get('id', '')} {element.get('class', '')}".lower().split(), background]
        names += [_file(element.get("src", ""))] * (element.tag == "img")
        marks = [name for name in names if "watermark" in name and not name.startswith(("no-", "no_"))]
        words = _WORD.findall(" ".join(marks).replace("watermark", " "))
        # A mere "watermark" is as often a photographer's credit, or the hint in a search box.
        text = element.text_content() if marks and extents[element].length <= _LONGEST else ""
        if _WORD.search(text.lower()):
            yield text
        elif words:
            yield words[0].upper()
        elif picture := _PICTURE.fullmatch(background):
            yield picture[1].upper()


def _file(address: str) -> str:
    return address[:500].strip("'\" ").partition("?")[0].rpartition("/")[2].lower()
