"""Reading a file that a person typed or saved: rules, a template or a list."""

import unicodedata
from pathlib import Path

from engine.decoding import decode_typed
from engine.errors import FaultyFile

MOST_BYTES = 1_000_000


def read_within(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise FaultyFile(f"{path}: the file cannot be read ({error.strerror}).") from error
    if len(data) > most_bytes:
        raise FaultyFile(f"{path}: the file is larger than the limit of {most_bytes // 1_000_000} MB; split it.")
    return data


def read_typed(path: Path) -> str:
    text = decode_typed(read_within(path, MOST_BYTES))
    return unicodedata.normalize("NFC", text).rstrip("\x1a")  # composed, as documents are


def read_sheet(path: Path, most_bytes: int) -> bytes:
    data = read_within(path, most_bytes)
    check_is_no_workbook(data, str(path))
    return data


def check_is_no_workbook(data: bytes, name: str) -> None:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FaultyFile(f"{name} is a workbook or an archive; save it as CSV.")
