"""A stretch of a stored file, as a file that is fetched piece by piece."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Fetch = Callable[[int, int], bytes]  # from a start to an end; fewer bytes only where the file ends


class Range(io.RawIOBase):
    """Its positions are those of the whole file. Often only a record's head is wanted, so the first piece is small."""

    def __init__(self, fetch: Fetch, start: int, end: int, first_piece: int, later_pieces: int) -> None:
        self._fetch, self._end, self._later_pieces = fetch, end, later_pieces
        self._position = self._held_from = start
        self._held = self._piece(first_piece)  # now, so that a missing file is known on opening

    @property
    def holds_its_end(self) -> bool:
        return self._held_from + len(self._held) >= self._end

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._end}[whence]
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not 0 <= self._position - self._held_from < len(self._held):
            self._held, self._held_from = self._piece(self._later_pieces), self._position
        target, within = memoryview(buffer), self._position - self._held_from
        data = self._held[within : within + len(target)]
        target[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _piece(self, size: int) -> memoryview:
        end = min(self._position + size, self._end)
        return memoryview(self._fetch(self._position, end) if self._position < end else b"")
