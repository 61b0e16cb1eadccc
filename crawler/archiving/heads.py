"""The first line and header fields of an HTTP message or a WARC record."""

import io
import re
from dataclasses import dataclass
from functools import cached_property

from crawler.archiving.streams import CutOff, Damaged

_MOST_BYTES = 1 << 20
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})\b")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_TRANSFER_ENCODING = re.compile(rb"^(?=transfer-encoding[ \t]*:)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Head:
    raw: bytes  # up to and with the blank line

    @classmethod
    def read(cls, file: io.BufferedReader, first_line: bytes = b"") -> "Head":
        raw = bytearray(first_line)
        while len(raw) < _MOST_BYTES:
            line = file.readline(_MOST_BYTES)
            raw += line
            if not line:
                raise CutOff
            if line in (b"\r\n", b"\n"):
                return cls(bytes(raw))
        raise Damaged("its headers have no end")

    def get(self, name: str) -> str:
        """The first field of this name, given in lower case. Bytes that are not UTF-8 are percent-encoded."""
        values = self._fields.get(name.encode())
        return _text(values[0]) if values else ""

    def get_all(self, name: str) -> list[str]:
        return [_text(value) for value in self._fields.get(name.encode(), ())]

    @property
    def status(self) -> int | None:
        found = _STATUS.match(self.raw)
        return int(found[1]) if found else None

    @property
    def length(self) -> int | None:
        declared = self.get("content-length")
        return int(declared) if re.fullmatch("[0-9]{1,18}", declared) else None

    def for_unchunked_body(self) -> "Head":
        """Bodies are stored without their chunks, so the field that announces them is set aside by a prefix."""
        return Head(_TRANSFER_ENCODING.sub(b"X-Crawler-", self.raw))

    @cached_property
    def _fields(self) -> dict[bytes, list[bytes]]:
        fields: dict[bytes, list[bytes]] = {}
        for line in _FOLD.sub(b" ", self.raw).split(b"\n")[1:]:
            name, _, value = line.partition(b":")
            fields.setdefault(name.strip().lower(), []).append(value.strip())
        return fields


def _text(value: bytes) -> str:
    return _NOT_TEXT.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", value.decode(errors="surrogateescape"))
