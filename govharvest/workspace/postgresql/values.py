"""Values on their way to the server and back.

PostgreSQL keeps no NUL in text, and finds nothing in JSON that has a NUL or half of a surrogate pair anywhere. So
these are stored as U+0001 and a code, as U+0001 itself is. Texts keep their order, and come back as they were.
"""

import json
import re
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.types.json import set_json_dumps, set_json_loads

_ESCAPED = re.compile("\x01(\x01|\x02|\x03[0-9a-f]{4})")
_CHARACTERS = {"\x01": "\x00", "\x02": "\x01"}
_MAY_NEED_ESCAPING = re.compile(r"\\u(?:000[01]|d[89a-f])|Infinity|NaN")
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|Infinity|NaN')
_JSON_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u(000[01]|d[89a-f]..)|\\.")
_JSON_ESCAPED = re.compile(r"\\u0001\\u000(1|2|3....)|\\.")
_STORED_CODES, _GIVEN_CODES = {"0000": "1", "0001": "2"}, {"1": "0000", "2": "0001"}
_NOT_IN_JSON = {"Infinity": "1e999", "NaN": "null"}  # as SQLite reads them


def adapters() -> AdaptersMap:
    adapting = AdaptersMap(psycopg.adapters)
    adapting.register_dumper(str, _TextDumper)
    for name in ("text", "varchar"):
        adapting.register_loader(name, _TextLoader)
    adapting.register_loader("numeric", _NumberLoader)
    set_json_dumps(_dump_json, adapting)
    set_json_loads(_load_json, adapting)
    return adapting


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace("\x01", "\x01\x02").replace("\x00", "\x01\x01").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPED.sub(_character, text) if "\x01" in text else text


class _NumberLoader(Loader):
    """A sum of whole numbers is one too, and not a Decimal."""

    def load(self, data: Buffer) -> float:
        text = str(data, "ascii")
        return int(text) if text.lstrip("-").isdigit() else float(text)


def _character(escaped: re.Match[str]) -> str:
    return _CHARACTERS.get(escaped[1]) or chr(int(escaped[1][1:], 16))


def _dump_json(value: object) -> str:
    text = json.dumps(value)
    return _JSON_TOKEN.sub(_storable, text) if _MAY_NEED_ESCAPING.search(text) else text


def _storable(token: re.Match[str]) -> str:
    return _NOT_IN_JSON.get(token[0]) or _JSON_ESCAPE.sub(_stored_escape, token[0])


def _stored_escape(escape: re.Match[str]) -> str:
    return rf"\u0001\u000{_STORED_CODES.get(code, f'3{code}')}" if (code := escape[1]) else escape[0]


def _load_json(data: str | bytes) -> Any:
    text = data if isinstance(data, str) else data.decode()
    return json.loads(_JSON_ESCAPED.sub(_given_escape, text) if r"\u0001" in text else text)


def _given_escape(escape: re.Match[str]) -> str:
    return rf"\u{_GIVEN_CODES.get(code, code[1:])}" if (code := escape[1]) else escape[0]
