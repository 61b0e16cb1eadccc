"""An answer on its way into a WARC file, whether from a server, a folder or another archive."""

import mimetypes
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO

from crawler.archiving.disk import Disk
from crawler.archiving.heads import Head
from crawler.archiving.streams import decoded, pieces
from crawler.obstacles import Obstacle

TIMEOUTS_IN_ALL = 20  # a large file may take long as long as it keeps coming, but not for ever
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.IGNORECASE | re.ASCII)
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,100}/[\w.+-]{1,100}", re.ASCII)
_BETWEEN_LOOKS_AT_THE_DISK = 1 << 23


class NoAnswer(Exception):
    """The message is a clause that gives the cause. `status` is HTTP's nearest to an FTP server's reply."""

    def __init__(
        self, cause: str, obstacle: Obstacle = Obstacle.FAILED, *, status: int | None = None, is_lasting: bool = False
    ) -> None:
        super().__init__(cause)
        self.obstacle, self.status, self.is_lasting = obstacle, status, is_lasting


@dataclass
class Answer:
    url: str
    at: datetime
    body: IO[bytes]  # as it was sent, but not in chunks
    head: Head | None = None  # None for what did not come by HTTP
    content_type: str = ""
    truncated: str = ""  # why the body is not whole, in WARC's words: "length", "time", "disconnect", "unspecified"
    request: Head | None = None
    request_body: bytes = b""
    moved_to: str | None = None  # FTP's nearest thing to a redirect

    @property
    def status(self) -> int:
        return (self.head.status or 0) if self.head else 200

    @property
    def media_type(self) -> str | None:
        found = _MEDIA_TYPE.match(self.content_type)
        return found[0].lower() if found else None

    @property
    def charset(self) -> str | None:
        found = _CHARSET.search(self.content_type)
        return found[1].lower() if found else None

    def header(self, name: str) -> str:
        return self.head.get(name) if self.head else ""

    def headers(self, name: str) -> list[str]:
        return self.head.get_all(name) if self.head else []

    def add(self, piece: bytes, limit: int, disk: Disk | None = None) -> bool:
        """Lengthen the body, unless that takes it over the limit."""
        if (size := self.body.tell() + len(piece)) > limit:
            self.truncated = "length"
            return False
        if disk and size % _BETWEEN_LOOKS_AT_THE_DISK < len(piece):
            disk.ensure_room(size)  # for its copy in the WARC file
        self.body.write(piece)
        return True

    def fill(self, source: Iterable[bytes], limit: int) -> None:
        for piece in source:
            if not self.add(piece, limit):
                return

    def content(self) -> Iterator[bytes]:
        """The body without its content coding."""
        self.body.seek(0)
        return decoded(pieces(self.body), self.header("content-encoding"))


def spool(folder: Path) -> IO[bytes]:
    """Room for one body. A large one goes beside the WARC files, since the temporary folder is often in memory."""
    return SpooledTemporaryFile(1 << 20, dir=str(folder))


def media_type_by_name(name: str) -> str:
    """For what comes with no headers."""
    media_type, coding = mimetypes.guess_type("file" + PurePosixPath(name).suffix)
    return "" if coding else media_type or ""


def status_problem(status: int) -> str:
    try:
        return f"the server answered {status} {HTTPStatus(status).phrase}"
    except ValueError:
        return f"the server answered {status}"


def size_problem(limit: int) -> str:
    size = f"{limit // 1_000_000:,} MB" if limit and limit % 1_000_000 == 0 else f"{limit:,} bytes"
    return f"it is larger than the limit of {size}"
