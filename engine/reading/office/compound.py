"""Compound files, the wrapping of DOC, PPT and XLS and of any Office file that has a password."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import olefile

from engine.decoding import decode
from engine.errors import Unreadable
from engine.reading.blocks import gathered

ENCRYPTED = "the Office file is encrypted and needs a password"
DAMAGED = "the Office file is truncated or damaged"
_MAIN_STREAMS = {
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
    "PerfectOffice_MAIN": "wordperfect",
}
_TEXTS = {"title": 2, "subject": 3, "author": 4, "keywords": 5, "comments": 6}  # ids in the summary
_DATES = {"creationdate": 12, "moddate": 13}
_CODE_PAGE, _PAGES, _COMPANY = 1, 14, 15
_ENCODINGS = {65001: "utf-8", 10000: "mac_roman"}


@contextmanager
def open_compound(path: Path) -> Iterator[olefile.OleFileIO]:
    """Whatever is out of place in the streams, too, is reported as damage."""
    with path.open("rb") as file:
        _refuse_false_header(file.read(76), path.stat().st_size)
        try:
            with olefile.OleFileIO(file) as compound:
                # olefile gives what is left of a cut-off stream.
                if any(compound.nb_sect <= sector < olefile.MAXREGSECT for sector in compound.fat):
                    raise Unreadable(DAMAGED)
                yield compound
        except (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error) as error:
            raise Unreadable(DAMAGED) from error


def _refuse_false_header(header: bytes, size: int) -> None:
    """olefile follows the allocation table for as many sectors as the header claims."""
    if int.from_bytes(header[44:48], "little") > size / 512 / 128 + 2:
        raise Unreadable(DAMAGED)


def compound_format(path: Path) -> str:
    with open_compound(path) as compound:
        if compound.exists("EncryptedPackage") or compound.exists("EncryptedSummary"):
            raise Unreadable(ENCRYPTED)
        return next((name for stream, name in _MAIN_STREAMS.items() if compound.exists(stream)), "binary")


def read_properties(compound: olefile.OleFileIO) -> dict[str, tuple[str, ...]]:
    summary, further = (_property_set(compound, f"\x05{name}SummaryInformation") for name in ("", "Document"))
    pairs = [(name, _text(summary, key)) for name, key in _TEXTS.items()]
    # A date that was never set reads as 1601.
    pairs += [
        (name, f"{value:%Y-%m-%d}")
        for name, key in _DATES.items()
        if isinstance(value := summary.get(key), datetime) and value.year > 1980
    ]
    return gathered([*pairs, ("company", _text(further, _COMPANY)), ("pages", str(summary.get(_PAGES) or ""))])


def _property_set(compound: olefile.OleFileIO, stream: str) -> dict[int, object]:
    return dict(compound.getproperties(stream, convert_time=True)) if compound.exists(stream) else {}


def _text(values: dict[int, object], key: int) -> str | None:
    value, page = values.get(key), values.get(_CODE_PAGE)
    if not isinstance(value, bytes):
        return value if isinstance(value, str) else None
    page = page & 0xFFFF if isinstance(page, int) else 1252
    return decode(value, _ENCODINGS.get(page, f"cp{page}"))
