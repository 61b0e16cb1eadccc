"""Seeded changes to a sound file. Each function takes a `random.Random` and bytes, and gives bytes."""

import copy
import datetime
import gzip
import io
import json
import math
import re
import tomllib
import zipfile

import tomlkit

from tests.support.offices import zipped

_BYTES = (
    *(b"\0", b"\xff", b"\n", b"\r", b" ", b"\x1b", b"\x1d", b"\x1e", b"\x1f", b"\xed\xa0\x80", "²".encode()),
    *(bytes([mark]) for mark in b"\"'[]{}<>&$\\=.,:()*-"),
    *(b"\xff\xff\xff\xff", b"\0\0\0\0", b"\\ud800", b"&#0;", b"{U+D800}", b"&#x110000;"),
)
_FIGURES = (b"0", b"-1", b"1", b"99999", b"4294967296", b"9" * 20, b"9" * 5000, b"1e999", b"nan", b"0.5", "²".encode())
_NUMBERS = (0, -1, 1, 0.5, -0.5, 5e-324, 10**9, -(10**9), 2**63, 10**400, 1e308, math.inf, -math.inf, math.nan)
_TEXTS = ("", " ", "x", "\0", "a\nb", "²", "İ", "-", "(", "*", "{x}", "{", "%", "(a*)*b", "()", "~x", "9" * 5000)
_OTHERS = (True, False, [], {}, [[]], [{}], [1, "a"], {"a": 1}, datetime.date(1, 1, 1), datetime.time(1))


def any_bytes(chance, data):
    for _ in range(chance.choice((1, 1, 2, 5))):
        data = chance.choice((_overwritten, _inserted, _flipped, _cut, _lines, _lying, _lying))(chance, data)
    return data


def toml(chance, data):
    if chance.random() < 0.25:
        return any_bytes(chance, data)
    return tomlkit.dumps(_restructured(chance, tomllib.loads(data.decode()), ())).encode()


def json_text(chance, data):
    if chance.random() < 0.3:
        return any_bytes(chance, data)
    return json.dumps(_restructured(chance, json.loads(data), (None, "\ud800")), default=str).encode()


def xml(chance, data):
    """The value of an attribute, the text of an element, or a whole element."""
    if chance.random() < 0.3:
        return any_bytes(chance, data)
    elements = list(re.finditer(rb"<(\w+)[^<>]*>[^<>]*</\1>", data))
    if chance.random() < 0.3:
        return _replaced(data, chance.choice(elements), chance.choice([b"", *(each[0] * 2 for each in elements)]))
    values = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+(?=</)', data))
    others = [*_FIGURES, *map(str.encode, _TEXTS), *(each[0] for each in values)]
    return _replaced(data, chance.choice(values), chance.choice(others))


def packed(mutate, pack):
    """Either what is packed changes, or its packing: checksums, lengths and offsets."""
    return lambda chance, data: pack(mutate(chance, data)) if chance.random() < 0.3 else _packing(chance, pack(data))


def gzipped(data):
    return gzip.compress(data, mtime=0)


def zipped_as(name, method=zipfile.ZIP_DEFLATED):
    return lambda data: zipped({name: data}, method)


def _packing(chance, data):
    if not zipfile.is_zipfile(io.BytesIO(data)) or chance.random() < 0.3:
        return any_bytes(chance, data)
    at = chance.choice([each.start() for each in re.finditer(rb"PK[\1\3\5]", data)]) + chance.randrange(4, 46, 2)
    lie = chance.choice((b"\0\0", b"\1\0", b"\xff\xff", b"\xff" * 4, b"\x0c\0", b"\x0e\0", chance.randbytes(2)))
    return data[:at] + lie + data[at + len(lie) :]


def _overwritten(chance, data):
    at, piece = chance.randint(0, len(data)), chance.choice(_BYTES)
    return data[:at] + piece + data[at + len(piece) :]


def _inserted(chance, data):
    at = chance.randint(0, len(data))
    return data[:at] + chance.choice(_BYTES) + data[at:]


def _flipped(chance, data):
    at = chance.randint(0, len(data))
    return data[:at] + bytes(byte ^ 1 << chance.randrange(8) for byte in data[at : at + 1]) + data[at + 1 :]


def _cut(chance, data):
    at = chance.randint(0, len(data))
    return data[:at] + data[at + chance.choice((1, 3, 20, len(data))) :]


def _lines(chance, data):
    """One is lost, or stands twice."""
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    lines[at : at + 1] = chance.choice(([], [lines[at]] * 2, [lines[at], chance.choice(lines)]))
    return b"\n".join(lines)


def _lying(chance, data):
    """Another number, perhaps of the same width, so that it can be a length or an offset in a fixed place."""
    if not (numbers := list(re.finditer(rb"\d{1,5}", data))):
        return data
    number = chance.choice(numbers)
    width = len(number[0])
    as_wide = b"%0*d" % (width, chance.choice((0, 10**width - 1, chance.randrange(10**width), int(number[0]) + 1)))
    return _replaced(data, number, chance.choice((as_wide, chance.choice(_FIGURES))))


def _replaced(data, match, other):
    return data[: match.start()] + other + data[match.end() :]


def _restructured(chance, document, odd_values):
    for _ in range(chance.choice((1, 1, 2))):
        if places := list(_places(document)):
            _change(chance, places, odd_values)
    return document


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _change(chance, places, odd_values):
    (holder, key), (other_holder, other_key) = chance.choice(places), chance.choice(places)
    value, borrowed = holder[key], copy.deepcopy(other_holder[other_key])
    match chance.randrange(8):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[chance.choice((key.upper(), chance.choice(_TEXTS)))] = copy.deepcopy(value)
        case 2 if isinstance(holder, dict):
            holder[str(other_key)] = borrowed
        case 3:
            holder[key] = chance.choice((borrowed, [value, copy.deepcopy(value)]))
        case 4:
            holder[key] = copy.deepcopy(chance.choice((*_NUMBERS, *_TEXTS, *_OTHERS, *odd_values)))
        case _ if isinstance(value, str):
            changed = any_bytes(chance, value.encode(errors="replace")).decode(errors="replace")
            holder[key] = chance.choice((changed, chance.choice(_TEXTS)))
        case _:
            holder[key] = chance.choice(_NUMBERS)
