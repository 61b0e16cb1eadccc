"""The first line and header fields of an HTTP message or a WARC record."""

import io
import re
from dataclasses import dataclass
from functools import cached_property

from crawler.streams import CutOff, Damaged

_MOST_BYTES = 1 << 20
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})\b")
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
        text = self._fields.get(name.encode(), b"").decode(errors="surrogateescape")
        return re.sub("[\x00\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", text)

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
    def _fields(self) -> dict[bytes, bytes]:
        lines = re.sub(rb"\r?\n[ \t]+", b" ", self.raw).split(b"\n")[1:]
        fields = (line.partition(b":") for line in reversed(lines))
        return {name.strip().lower(): value.strip() for name, _, value in fields}
