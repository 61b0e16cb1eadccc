"""MARC-in-JSON: one record, an array of them, or one to a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from catalog_match.marc.pieces import by_line, parsed, pieces
from catalog_match.marc.record import Damage, Malformed, Record, control_field, data_field
from engine.decoding import decode

# Inside a record, an object starts with a tag, a subfield code, "ind1", "ind2" or "subfields".
_BEFORE_RECORD = re.compile(rb'(?=\{\s{0,200}"(?!ind[12]"|subfields")(?:\w{4,40}|_?id)"\s{0,20}:)')
_RECORD_KEY = re.compile(rb'"(?:leader|fields)"\s{0,20}:')


def recognises(start: bytes) -> bool:
    return start.lstrip().startswith((b"[", b"{")) and bool(_RECORD_KEY.search(start))


def read(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    stretches = by_line(pieces(chunks, _BEFORE_RECORD))
    return parsed(((f"line {line}", raw) for line, raw in stretches if _RECORD_KEY.search(raw)), _parse)


def _parse(raw: bytes) -> Record:
    try:
        record, _ = json.JSONDecoder(strict=False).raw_decode(decode(raw).lstrip())
    except RecursionError:
        raise Malformed("its brackets are nested too deeply") from None
    except ValueError:
        raise Malformed("it is not valid JSON") from None
    try:
        fields = [_field(tag, content) for field in record["fields"] for tag, content in field.items()]
        if not fields:
            raise Malformed("it has no fields")
        return Record.of(record.get("leader") or "", fields)
    except (AttributeError, KeyError, TypeError):
        raise Malformed("it does not have the structure of MARC-in-JSON") from None


def _field(tag: str, content: Any) -> str:
    if isinstance(content, str | int):
        return control_field(tag, str(content))
    indicators = f"{content.get('ind1') or ' '}{content.get('ind2') or ' '}"
    parts = [(code, str(value)) for part in content["subfields"] for code, value in part.items() if value is not None]
    return data_field(tag, indicators, parts)
