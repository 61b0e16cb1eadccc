"""Addresses that stand as plain text in scripts, option lists and style sheets."""

import re
from collections.abc import Iterator

from crawler.steering.ranking import DOCUMENT_ENDINGS

_MOST = 10_000
_NAMED_FILE = re.compile(rf"[\w%)]\.(?:{DOCUMENT_ENDINGS}|s?html?|php|aspx?|cfm|jsp)(?:[?#].*[^=&?#])?$", re.IGNORECASE)
_STRING = re.compile(r"""(["'`])((?:[^"'`\\\r\n]|\\/|\\u00[2-7][0-9a-fA-F]){4,1000}+)\1""")
_GOES_THERE = re.compile(r"(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|window\.open\()\s*$")
_ESCAPE = re.compile(r"\\/|\\u00([0-9a-fA-F]{2})")
_NOT_IN_AN_ADDRESS = re.compile(r"[<>{}|^*]|^[\s,;+]|\s\s")
_IN_STYLE = re.compile(r"""(?:url\(\s*+|@import\s++(?=["']))(?:(["'])(.{1,2000}?)\1|([^\s"')]{1,2000}+))""", re.I)
_LIBRARY = re.compile(
    r"jquery|bootstrap|modernizr|polyfill|analytics|uswds|mathjax|tinymce|ckeditor|leaflet|highcharts|plotly|\.axd",
    re.IGNORECASE,
)


def in_script(script: str) -> Iterator[str]:
    """A string counts if it names a document or a page, or the script goes to it; not if it is part of a sum."""
    count = 0
    for found in _STRING.finditer(script):
        before, text = script[max(0, found.start() - 40) : found.start()].rstrip(), found[2]
        if before.endswith("+") or script[found.end() : found.end() + 10].lstrip().startswith("+"):
            continue
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "/", text)
        is_whole = text.startswith(("http://", "https://", "ftp://")) and text.endswith("/")
        if (is_whole or _names_a_file(text) or _GOES_THERE.search(before)) and not _NOT_IN_AN_ADDRESS.search(text):
            yield text
            if (count := count + 1) >= _MOST:
                return


def is_address(value: str) -> bool:
    """For the value of an option, or of a data attribute."""
    is_rooted = value.startswith(("http://", "https://", "ftp://", "/", "../", "./")) and len(value) > 1
    return (is_rooted or _names_a_file(value)) and not _NOT_IN_AN_ADDRESS.search(value)


def in_style(style: str) -> list[str]:
    references = (found[2] or found[3] for found in _IN_STYLE.finditer(style))
    return [each for each in references if not each.startswith(("data:", "#"))][:_MOST]


def is_library(script_address: str) -> bool:
    """Such a script holds none of the site's addresses."""
    return bool(_LIBRARY.search(script_address))


def _names_a_file(text: str) -> bool:
    """A sentence can end in a file's name, too."""
    return len(text) <= 1000 and ("/" in text or " " not in text) and bool(_NAMED_FILE.search(text))
