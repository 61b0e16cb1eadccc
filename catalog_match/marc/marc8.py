"""MARC-8, the character set of older library systems."""

import re
import sys

from pymarc.marc8 import marc8_to_unicode

ESCAPE = b"\x1b"
_VALUE = re.compile(rb"(?:^|(?<=\x1f.))[^\x1f]+", re.DOTALL)
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{4,6});")
_EXTENDED_LATIN = ESCAPE + b")!E"  # pymarc knows this designation only without its "!"


def decode_field(field: bytes) -> str:
    """Each subfield starts again in the default character sets."""
    decoded = _VALUE.sub(lambda value: decode_text(value[0]).encode(), field)
    return decoded.decode(errors="replace")


def decode_text(raw: bytes) -> str:
    if raw.isascii() and ESCAPE not in raw:
        return _with_references(raw.decode())
    try:
        return _with_references(marc8_to_unicode(raw.replace(_EXTENDED_LATIN, ESCAPE + b")E"), True))
    except UnicodeDecodeError:  # an escape sequence that breaks off
        return _with_references(marc8_to_unicode(raw.replace(ESCAPE, b""), True))


def _with_references(text: str) -> str:
    """Characters that MARC-8 lacks are written as references, such as `&#x2019;`."""
    return _REFERENCE.sub(lambda found: character(int(found[1], 16)), text)


def character(code: int) -> str:
    return chr(code) if 0x20 <= code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else "\ufffd"
