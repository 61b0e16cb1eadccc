"""Keeping a record within what every MARC format can carry."""

import re
import unicodedata
from collections import defaultdict

from pymarc import Field, Indicators, Record, Subfield

from catalog_match.marc.record import CONTROLS

MAX_FIELD_BYTES = 9_999
MAX_RECORD_BYTES = 99_999
RECORD_FRAME_BYTES = 26  # the leader and two terminators
_DIRECTORY_ENTRY_BYTES = 12
_ROOM_FOR_NOTE_BYTES = 300
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_CUT = " ..."


def clean(text: str | None) -> str:
    """One line in NFC, without the characters that MARC reserves or XML forbids."""
    return " ".join(_printable(text or "").split())


def shortened(text: str, max_bytes: int) -> str:
    raw = text.encode()
    if len(raw) <= max_bytes:
        return text
    return raw[: max(max_bytes - len(_CUT), 0)].decode(errors="ignore").rstrip() + _CUT


def fitted(record: Record) -> Record:
    """A copy that is valid in ISO 2709, whose limits pymarc does not check, with a note if fields had to go."""
    fields = [_fitted_field(field) for field in record.fields]
    if RECORD_FRAME_BYTES + sum(map(bytes_in_record, fields)) > MAX_RECORD_BYTES:
        fields = thinned(fields)
    return Record(fields=fields, leader=str(record.leader), force_utf8=True)


def _printable(text: str) -> str:
    return unicodedata.normalize("NFC", CONTROLS.sub(" ", _INVISIBLE.sub("", text)))


def _fitted_field(field: Field) -> Field:
    if field.control_field:
        return Field(field.tag, data=shortened(_printable(field.data or ""), MAX_FIELD_BYTES - 1))
    parts = [Subfield(code, _printable(value)) for code, value in field.subfields]
    copy = Field(field.tag, field.indicators, parts)
    while (excess := len(copy.as_marc("utf-8")) - MAX_FIELD_BYTES) > 0:
        longest = max(range(len(parts)), key=lambda position: len(parts[position].value.encode()))
        code, value = parts[longest]
        if (room := len(value.encode()) - excess) > len(_CUT):
            parts[longest] = Subfield(code, shortened(value, room))
        else:
            parts.pop()
    return copy


def thinned(fields: list[Field]) -> list[Field]:
    """Drops the last of whichever kind of field takes most room, so that a few links outlive a thousand authors."""
    kinds: defaultdict[tuple[str, str], list[Field]] = defaultdict(list)
    sizes: defaultdict[tuple[str, str], int] = defaultdict(int)
    for field in fields:
        kinds[field.tag, field.indicator2].append(field)
        sizes[field.tag, field.indicator2] += bytes_in_record(field)
    dropped = {}
    while sum(sizes.values()) > MAX_RECORD_BYTES - RECORD_FRAME_BYTES - _ROOM_FOR_NOTE_BYTES:
        kind = max(sizes, key=lambda each: (len(kinds[each]) > 1, sizes[each]))
        field = kinds[kind].pop()
        sizes[kind] -= bytes_in_record(field)
        dropped[id(field)] = field.tag
    kept = [field for field in fields if id(field) not in dropped]
    tags = ", ".join(sorted(set(dropped.values()))[:20])
    note = Subfield("a", f"Too long for MARC: {len(dropped):,} more fields ({tags}) are left out.")
    kept.insert(sum(field.tag <= "500" for field in kept), Field("500", Indicators(" ", " "), [note]))
    return kept


def bytes_in_record(field: Field) -> int:
    return len(field.as_marc("utf-8")) + _DIRECTORY_ENTRY_BYTES
