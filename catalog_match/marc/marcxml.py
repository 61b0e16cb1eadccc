"""MARCXML, bare or inside an OAI-PMH or SRU reply.

Each record is parsed apart from its document. So a fault in one spares the others, and no DTD or entity is ever read.
"""

import html
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from lxml import etree

from catalog_match.marc.pieces import by_line, parsed, pieces
from catalog_match.marc.record import Damage, Malformed, Record, control_field, data_field
from engine.decoding import decode
from engine.xml_text import limit_reached

_PREFIX = rb"(?:[\w.-]{1,40}:)?"
_START = re.compile(rb"<" + _PREFIX + rb"record(?:\s[^<>]{0,2000})?>")
_END = re.compile(rb"</" + _PREFIX + rb"record\s{0,100}>")
_MARC = re.compile(rb"<" + _PREFIX + rb"(?:leader|controlfield|datafield)\b")
_PACKED = re.compile(rb"&(?:lt|#0{0,3}60|#x0{0,3}3[cC]);" + _PREFIX + rb"(?:leader|controlfield|datafield)\b")
_MARKUP_ESCAPE = re.compile(rb"&(?:lt|gt|amp|quot|apos|#0{0,3}(?:3[489]|6[02])|#x0{0,3}(?:2[267]|3[cCeE]));")
_ELEMENT_PREFIX = re.compile(r"(</?)[\w.-]{1,40}:")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0{0,3}1[bB]|27);")
_LINE_BREAK = re.compile(r"\n\s*")
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w.-]{1,40})""")


def recognises(start: bytes) -> bool:
    return start.lstrip().startswith(b"<")


def read(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    chunks = iter(chunks)
    start = next(chunks, b"")
    return read_fragment(chain([start], chunks), declared_encoding(start))


def read_fragment(chunks: Iterable[bytes], encoding: str | None) -> Iterator[Record | Damage]:
    return parsed(_records(chunks), partial(_parse, encoding))


def declared_encoding(start: bytes) -> str | None:
    declared = _DECLARED_ENCODING.search(start, 0, 1000)
    return declared[1].decode() if declared else None


def parse_xml(text: str) -> etree._Element:
    """Without the characters that XML cannot carry, which MARC-8 leaves in real records."""
    try:
        return etree.fromstring(
            _FORBIDDEN.sub("", text).encode(errors="replace"),
            etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True),
        )
    except etree.XMLSyntaxError as error:
        raise Malformed(limit_reached(error) or "it is not well-formed XML") from None


def _records(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    in_comment = False
    for line, piece in by_line(pieces(chunks, _END)):
        piece, in_comment = _without_comments(piece, in_comment)
        if not _MARC.search(piece) and _PACKED.search(piece):
            piece = _unpacked(piece)
        # All but the last of these are envelopes, or records that lack their end tag.
        for stretch in _START.split(piece):
            if _MARC.search(stretch):
                yield f"line {line}", stretch
            line += stretch.count(b"\n")


def _unpacked(piece: bytes) -> bytes:
    """SRU can pack a record as a string, with its markup escaped."""
    piece = _MARKUP_ESCAPE.sub(lambda escape: html.unescape(escape[0].decode()).encode(), piece)
    return piece[: end.end()] if (end := _END.search(piece)) else piece


def _without_comments(piece: bytes, in_comment: bool) -> tuple[bytes, bool]:
    kept, position = [], 0
    while True:
        mark = b"-->" if in_comment else b"<!--"
        found = piece.find(mark, position)
        stretch = piece[position : found if found >= 0 else None]
        kept.append(b"\n" * stretch.count(b"\n") if in_comment else stretch)
        if found < 0:
            return b"".join(kept), in_comment
        position, in_comment = found + len(mark), not in_comment


def _parse(encoding: str | None, after_start_tag: bytes) -> Record:
    record = parse_xml("<record>" + _ELEMENT_PREFIX.sub(r"\1", decode(after_start_tag, encoding)))
    fields = [_field(element) for element in record.iterchildren("{*}controlfield", "{*}datafield")]
    if not fields:
        raise Malformed("it has no fields")
    return Record.of(record.findtext("{*}leader") or "", fields)


def _field(element: etree._Element) -> str:
    tag = element.get("tag", "")
    if etree.QName(element).localname == "controlfield":
        return control_field(tag, element.text or "")
    indicators = (element.get("ind1") or " ")[0] + (element.get("ind2") or " ")[0]
    parts = ((part.get("code", ""), _unwrapped(part)) for part in element.iterchildren("{*}subfield"))
    return data_field(tag, indicators, parts)


def _unwrapped(element: etree._Element) -> str:
    text = element.text or ""
    return _LINE_BREAK.sub(" ", text).strip() if "\n" in text else text
