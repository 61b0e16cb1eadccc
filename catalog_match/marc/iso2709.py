"""Binary MARC (ISO 2709), in UTF-8 or MARC-8."""

import re
import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import add

from catalog_match.marc import marc8
from catalog_match.marc.pieces import parsed, pieces
from catalog_match.marc.record import FIELD_END, LEADER_LENGTH, Damage, Malformed, Record

_RECORD_END = re.compile(rb"\x1d(?:[\s\x00\x1a\x1d]*\x1d)?")  # a million empty records are one piece
_PADDING = b" \t\r\n\x00\x1a\x1d\xef\xbb\xbf"  # what editors and transfers leave between records
_LEADER = re.compile(rb"(?=(\d{5})[ -~]{7}\d{5}[ -~]{7}[0-9A-Za-z]{3}\d{9})")
_ENTRY = re.compile(r"([0-9A-Za-z]{3})([0-9]{4})([0-9]{5})")
_ENTRY_LENGTH = 12
_STATED_LENGTHS = {length: b"%04d" % (length + 1) for length in range(9999)}  # which count the terminator


def recognises(start: bytes) -> bool:
    return bool(_LEADER.match(start.lstrip(_PADDING)) or (b"\x1e\x1d" in start and _LEADER.search(start)))


def read(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    return parsed(((f"byte {offset}", raw) for offset, raw in _records(chunks)), _parse)


def _records(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    for offset, piece in pieces(chunks, _RECORD_END):
        if raw := piece.lstrip(_PADDING):
            offset += len(piece) - len(raw)
            raw = raw[: raw.find(b"\x1d") + 1 or None]
            if cut := _start_of_whole_record(raw):
                yield offset, raw[:cut]
            yield offset + cut, raw[cut:]


def _start_of_whole_record(raw: bytes) -> int:
    """A record that broke off has no terminator, and so runs into the sound one after it."""
    if raw.startswith(b"%05d" % len(raw)):
        return 0
    return next((found.start() for found in _LEADER.finditer(raw) if int(found[1]) == len(raw) - found.start()), 0)


def _parse(raw: bytes) -> Record:
    has_reference = b"#" in raw and b"&#x" in raw  # one byte is searched for ten times as fast
    is_plain = raw.isascii() and marc8.ESCAPE not in raw and not has_reference
    if in_order := _fields_in_order(raw):
        fields = [b"\x1e".join(in_order).decode()] if is_plain else _decoded(in_order, raw)
        return Record.of(raw[:LEADER_LENGTH].decode("latin-1"), fields)
    # Latin-1 keeps one character to a byte, so the directory's positions hold.
    try:
        fields = _fields(raw.decode("latin-1"))
    except Malformed:
        if raw.isascii():
            raise
        # Some exporters count characters, not bytes.
        return Record.of(raw[:LEADER_LENGTH].decode("latin-1"), _fields(raw.decode(errors="replace")))
    if not is_plain:
        fields = _decoded([field.encode("latin-1") for field in fields], raw)
    return Record.of(raw[:LEADER_LENGTH].decode("latin-1"), fields)


def _fields_in_order(raw: bytes) -> list[bytes] | None:
    """Nearly every record lays its fields end to end, and is then checked and cut up without a loop of ours."""
    directory, *contents, _ = raw.split(b"\x1e") if raw.endswith(b"\x1e\x1d") else (b"", b"")
    if len(directory) != LEADER_LENGTH + len(contents) * _ENTRY_LENGTH:
        return None
    entries = _directory(len(contents)).unpack_from(directory, LEADER_LENGTH)
    tags, lengths, offsets = entries[::3], entries[1::3], list(entries[2::3])
    is_sound = lengths == tuple(map(_STATED_LENGTHS.get, map(len, contents))) and directory[LEADER_LENGTH:].isdigit()
    return list(map(add, tags, contents)) if is_sound and offsets == sorted(offsets) else None


@lru_cache(300)
def _directory(entries: int) -> struct.Struct:
    return struct.Struct("3s4s5s" * entries)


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
