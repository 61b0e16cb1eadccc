"""The tables of a Word 97-2003 file, as [MS-DOC] lays them out. A `cp` counts characters, and an `fc` bytes."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

Settings = dict[int, int]  # operands, by the code of the setting ("sprm")

# Places in the header's list of tables.
STYLES, SECTIONS, RUNNING, CHARACTERS, PARAGRAPHS, PIECES, ANCHORS, TEXT_BOXES = 1, 6, 11, 12, 13, 33, 40, 56
STYLE = 0x4600
_PAGE = 512
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)  # by the code's top three bits; None where the operand gives its length
_TABLE_DEFINITION = 0xD608  # gives its length in two bytes
_NO_STYLE = 0xFFF
_DEEPEST_STYLE = 20


@dataclass(frozen=True, slots=True)
class Span:
    """Text that is set alike, and lies within one paragraph."""

    cp: int
    text: str
    characters: Settings
    paragraph: Settings


class Streams:
    def __init__(self, main: bytes, tables: bytes) -> None:
        self._main, self._tables = main, tables
        # The body, footnotes, headers, macros, comments, endnotes and text boxes follow one another.
        starts = [0, *accumulate(struct.unpack_from("<7I", main, 0x4C))]
        self.body_end, self.running_start, self.text_boxes_start = starts[1], starts[2], starts[6]
        self._characters, self._paragraphs = self._formatting(CHARACTERS), self._formatting(PARAGRAPHS)
        self._styles = list(self._read_styles())
        self._resolved: dict[int, Settings] = {}

    def table(self, place: int) -> bytes:
        start, length = struct.unpack_from("<II", self._main, 0x9A + 8 * place)
        return self._tables[start : start + length]

    def entries(self, place: int, size: int) -> list[tuple[int, int, bytes]]:
        return _entries(self.table(place), size)

    def section(self, entry: bytes) -> Settings:
        (start,) = struct.unpack_from("<i", entry, 2)
        return {} if start < 0 else _settings(_counted(self._main, start))

    def style(self, index: int, depth: int = 0) -> Settings:
        if index >= min(len(self._styles), _NO_STYLE) or depth > _DEEPEST_STYLE:
            return {}
        if index not in self._resolved:
            based_on, own = self._styles[index]
            self._resolved[index] = self.style(based_on, depth + 1) | own
        return self._resolved[index]

    def spans(self, start: int, end: int) -> Iterator[Span]:
        for first, last, entry in self._pieces[max(bisect_right(self._pieces, start, key=_start) - 1, 0) :]:
            if first >= end:
                break
            (fc,) = struct.unpack_from("<I", entry, 2)
            fc, width = ((fc & 0x3FFFFFFF) // 2, 1) if fc & 0x40000000 else (fc, 2)
            cp = max(start, first)
            yield from self._within_piece(cp, fc + width * (cp - first), fc + width * (min(end, last) - first), width)

    def _within_piece(self, cp: int, fc: int, end: int, width: int) -> Iterator[Span]:
        if end > len(self._main):
            raise ValueError("the text runs past its stream")
        while fc < end:
            (one, characters), (other, paragraph) = _at(self._characters, fc, end), _at(self._paragraphs, fc, end)
            stop = min(one, other)
            text = self._main[fc:stop].decode("cp1252" if width == 1 else "utf-16-le", errors="replace")
            yield Span(cp, text, characters, paragraph)
            cp, fc = cp + (stop - fc) // width, stop

    @cached_property
    def _pieces(self) -> list[tuple[int, int, bytes]]:
        data, at = self.table(PIECES), 0
        while data[at] == 1:
            at += 3 + len(_counted(data, at + 1))
        return _entries(data[at + 5 :], 8)

    def _formatting(self, place: int) -> list[tuple[int, int, Settings]]:
        """Ranges of bytes with their settings, from the pages of 512 bytes that the table lists."""
        ranges = []
        size, read = (1, _character_settings) if place == CHARACTERS else (13, _paragraph_settings)
        for number in dict.fromkeys(
            int.from_bytes(entry, "little") & 0x3FFFFF for _, _, entry in self.entries(place, 4)
        ):
            page = self._main[number * _PAGE : (number + 1) * _PAGE]
            for start, end, entry in _entries(page[: 4 + (4 + size) * page[-1]], size):
                ranges.append((start, end, read(page, 2 * entry[0]) if entry[0] else {}))
        return sorted(ranges, key=_start)

    def _read_styles(self) -> Iterator[tuple[int, Settings]]:
        data = self.table(STYLES)
        header = _counted(data, 0)
        count, fixed = struct.unpack_from("<HH", header)
        at = 2 + len(header)
        for _ in range(count):
            style = _counted(data, at)
            at += 2 + len(style)
            yield _style(style, fixed) if style else (_NO_STYLE, {})


def _style(data: bytes, fixed: int) -> tuple[int, Settings]:
    """The style that it is based on, and its own settings, which follow its name."""
    (kind,), (name,) = struct.unpack_from("<H", data, 2), struct.unpack_from("<H", data, fixed)
    first = _counted(data, at := fixed + 4 + 2 * name)
    if kind & 0xF == 1:  # of paragraphs: their settings after the style's index, and then their characters'
        return kind >> 4, _settings(first[2:]) | _settings(_counted(data, at + 2 + len(first) + len(first) % 2))
    return kind >> 4, _settings(first) if kind & 0xF == 2 else {}


def _character_settings(page: bytes, at: int) -> Settings:
    return _settings(page[at + 1 : at + 1 + page[at]])


def _paragraph_settings(page: bytes, at: int) -> Settings:
    data = page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]
    return {STYLE: int.from_bytes(data[:2], "little")} | _settings(data[2:])


def _settings(data: bytes) -> Settings:
    settings, at = {}, 0
    while at + 2 < len(data):
        code = data[at] | data[at + 1] << 8
        at += 2
        if size := _OPERAND_BYTES[code >> 13]:
            settings[code] = int.from_bytes(data[at : at + size], "little")
        at += size or 1 + int.from_bytes(data[at : at + 1 + (code == _TABLE_DEFINITION)], "little")
    return settings


def _entries(data: bytes, size: int) -> list[tuple[int, int, bytes]]:
    """A "PLC": the bounds of some ranges, and then `size` bytes for each."""
    count = max(len(data) - 4, 0) // (4 + size)
    bounds, at = struct.unpack_from(f"<{count + 1}I", data) if count else (), 4 * (count + 1)
    return [(*pair, data[at + n * size : at + (n + 1) * size]) for n, pair in enumerate(pairwise(bounds))]


def _counted(data: bytes, at: int) -> bytes:
    return data[at + 2 : at + 2 + int.from_bytes(data[at : at + 2], "little")]


def _start(entry: tuple[int, int, object]) -> int:
    return entry[0]


def _at(ranges: list[tuple[int, int, Settings]], fc: int, end: int) -> tuple[int, Settings]:
    """The settings at a byte, and how far they hold."""
    index = bisect_right(ranges, fc, key=_start)
    if index and fc < ranges[index - 1][1]:
        return min(ranges[index - 1][1], end), ranges[index - 1][2]
    return min(ranges[index][0], end) if index < len(ranges) else end, {}
