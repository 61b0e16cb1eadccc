"""Binary MARC (ISO 2709), in UTF-8 or MARC-8."""

import re
from collections.abc import Iterable, Iterator

from catalog_match.marc import marc8
from catalog_match.marc.pieces import parsed, pieces
from catalog_match.marc.record import FIELD_END, LEADER_LENGTH, Damage, Malformed, Record

_RECORD_END = re.compile(rb"\x1d")
_PADDING = b" \t\r\n\x00\x1a\x1d\xef\xbb\xbf"  # what editors and transfers leave between records
_LEADER = re.compile(rb"(?=(\d{5})[ -~]{7}\d{5}[ -~]{7}[0-9A-Za-z]{3}\d{9})")
_ENTRY = re.compile(r"([0-9A-Za-z]{3})([0-9]{4})([0-9]{5})")
_ENTRY_LENGTH = 12


def recognises(start: bytes) -> bool:
    return bool(_LEADER.match(start.lstrip(_PADDING)) or (b"\x1e\x1d" in start and _LEADER.search(start)))


def read(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    return parsed(((f"byte {offset}", raw) for offset, raw in _records(chunks)), _parse)


def _records(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    for offset, piece in pieces(chunks, _RECORD_END):
        if raw := piece.lstrip(_PADDING):
            offset += len(piece) - len(raw)
            if cut := _start_of_whole_record(raw):
                yield offset, raw[:cut]
            yield offset + cut, raw[cut:]


def _start_of_whole_record(raw: bytes) -> int:
    """A record that broke off has no terminator, and so runs into the sound one after it."""
    return next((found.start() for found in _LEADER.finditer(raw) if int(found[1]) == len(raw) - found.start()), 0)


def _parse(raw: bytes) -> Record:
    # Latin-1 keeps one character to a byte, so the directory's positions hold.
    try:
        fields = _fields(raw.decode("latin-1"))
    except Malformed:
        if raw.isascii():
            raise
        # Some exporters count characters, not bytes.
        return Record.of(raw[:LEADER_LENGTH].decode("latin-1"), _fields(raw.decode(errors="replace")))
    if not raw.isascii() or marc8.ESCAPE in raw or b"&#x" in raw:
        fields = _decoded([field.encode("latin-1") for field in fields], raw)
    return Record.of(raw[:LEADER_LENGTH].decode("latin-1"), fields)


def _fields(text: str) -> list[str]:
    base = text.find(FIELD_END) + 1
    entries = _ENTRY.findall(text, LEADER_LENGTH, base)
    if not entries or LEADER_LENGTH + len(entries) * _ENTRY_LENGTH + 1 != base:
        raise Malformed("its leader or directory is broken")
    fields, position = [], base
    for tag, length, offset in entries:
        start = base + int(offset)
        end = start + int(length) - 1
        position += int(length)
        if position > len(text) or text.find(FIELD_END, start) != end:
            raise Malformed("it is cut short" if end >= len(text) else f"field {tag} is not where its directory says")
        fields.append(tag + text[start:end])
    return fields


def _decoded(fields: list[bytes], raw: bytes) -> list[str]:
    if _is_utf8(raw):
        return [field.decode(errors="replace") for field in fields]
    return [field[:3].decode() + marc8.decode_field(field[3:]) for field in fields]


def _is_utf8(raw: bytes) -> bool:
    """Leaders are often wrong, so the bytes decide. MARC-8 hardly ever forms a valid UTF-8 sequence."""
    sound = raw.decode(errors="ignore")
    non_ascii = len(sound) - len(sound.encode("ascii", errors="ignore"))
    return non_ascii > 0 and non_ascii >= len(raw) - len(sound.encode())
