"""Answers that a browser saves as a file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

_BYTES_AT_A_TIME = 1 << 18


def streamed(name: str, pieces: Iterable[bytes], media_type: str = "application/octet-stream") -> Response:
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return StreamingResponse(pieces, media_type=media_type, headers={"Content-Disposition": disposition})


def spooled(name: str, write: Callable[[BinaryIO], object], folder: Path) -> Response:
    """It is written whole first, so that a fault is told as one, and not as a file that is cut short."""
    with ExitStack() as on_a_fault:
        write(file := on_a_fault.enter_context(TemporaryFile(dir=folder)))
        on_a_fault.pop_all()
    response = streamed(name, _pieces(file))
    response.headers["Content-Length"] = str(file.tell())
    return response


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _BYTES_AT_A_TIME), b"")
