"""The addresses in a style sheet."""

import codecs
import re
import sys

from crawler.finding.pages import decode
from crawler.offline.linking import Linker, Use

NOTHING = "data:,"  # an address that needs no request

_ESCAPED = r"\\(?:[0-9a-fA-F]{1,6}\s?|.)"
_STRING = rf""""(?:[^"\\\n]|{_ESCAPED})*+"?|'(?:[^'\\\n]|{_ESCAPED})*+'?"""
_TOKEN = re.compile(
    rf"/\*.*?(?:\*/|\Z)|(?P<string>{_STRING})|(?P<word>@?(?:[\w-]|{_ESCAPED})++\(?)|[(){{}};]", re.DOTALL
)
_ADDRESS = re.compile(rf"\s*+(?:({_STRING})[^)]*+|((?:[^)\\]|{_ESCAPED})*+))\)?", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|\r?\n|(.))", re.DOTALL)
_CHARSET = re.compile(r"""@charset ["']([\w.:-]{1,40})["'];""", re.ASCII)
_LISTS_PICTURES = ("image-set(", "-webkit-image-set(")


def rewrite_sheet(data: bytes, charset: str | None, linker: Linker) -> bytes:
    """In UTF-8. The mark at its start outranks whatever a server says of it later."""
    declared = _CHARSET.match(data[:60].decode("latin-1"))
    text = decode(data, charset or (declared[1] if declared else None))[1]
    text = text[found.end() :] if (found := _CHARSET.match(text)) else text
    return codecs.BOM_UTF8 + rewrite_style(text, linker).encode(errors="replace")


def rewrite_style(style: str, linker: Linker) -> str:
    written: list[str] = []
    position, rule, rule_at, functions = 0, "", 0, list[str]()
    while found := _TOKEN.search(style, position):
        written.append(style[position : found.start()])
        token, position = found[0], found.end()
        word = _unescaped(token).lower() if found["word"] else ""
        use = Use.STYLE if rule == "@import" else Use.MEDIA
        if word == "url(" and rule != "@namespace" and (address := _ADDRESS.match(style, position)):
            reference = _unquoted(address[1]) if address[1] else _unescaped(address[2])
            token, position = _url(linker.loaded(reference, use)), address.end()
        elif found["string"] and (functions[-1] in _LISTS_PICTURES if functions else rule == "@import"):
            token = _url(linker.loaded(_unquoted(token), use))
        elif token in ("{", "}", ";"):
            rule, functions = "", []
        elif token == ")":
            del functions[-1:]
        elif token == "(" or word.endswith("("):
            functions.append(word)
        elif word.startswith("@"):
            rule, rule_at = word, len(written)
        if rule == "@import" and token == _url(None):
            written[rule_at] = "@not-captured"  # a browser passes over a rule that it does not know
        written.append(token)
    return "".join(written) + style[position:]


def _url(address: str | None) -> str:
    return 'url("' + re.sub(r'["\\\f<]', lambda found: f"\\{ord(found[0]):x} ", address or NOTHING) + '")'


def _unquoted(string: str) -> str:
    return _unescaped(string[1:].removesuffix(string[0]))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _character(int(found[1], 16)) if found[1] else found[2] or "", text)


def _character(code: int) -> str:
    return chr(code) if 0 < code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else "\ufffd"
