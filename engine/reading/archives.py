"""A ZIP or gzip file is read as the document in it."""

import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from engine.errors import Unreadable, Unsupported
from engine.reading import formats
from engine.reading.blocks import gathered
from engine.reading.document import Document
from engine.reading.packages import MOST_DOCUMENT_BYTES, Package, open_package, refuse_bomb

_MOST_LOOKED_AT = 500
_MOST_TRIED = 3
_PIECE = 1_000_000
# The likeliest to be the publication come first.
_KINDS = (
    ("pdf", *formats.WORD_PROCESSING, "epub"),
    formats.SLIDES,
    ("html",),
    ("zip", "gzip"),
    formats.SPREADSHEETS,
    ("text", "idm"),
    ("image",),
)
_RANKS = {form: rank for rank, forms in enumerate(_KINDS) for form in forms}
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$)")
_NOTES = re.compile(
    r"(?:\w*[ _-])?(?:read[ _-]?me|léame)\b|(?:licen[cs]es?|copying|changelog)(?:\.\w+)?$", re.IGNORECASE
)
_ACCESSORY = re.compile(
    r"append(?:ix|ices)|attachment|annex|anexo|apéndice|supplement|errat|transmittal"
    r"|(?<![a-z])(?:letter|suppl(?!y|ie)|app[ _-]?\w\b)",
    re.IGNORECASE,
)
_OPENING = re.compile(r"(?<![a-z])(?:main|full|complete|index|cover|title ?page|front ?matter)(?![a-z])", re.IGNORECASE)
_DIVISION = re.compile(r"(?<![a-z])(?:chapter|chap|ch|volume|vol|part|section)[ _-]?(\d{1,3})(?!\d)", re.IGNORECASE)

Read = Callable[[Path], Document]
_Standing = tuple[int, bool, bool, int]


def read_zip(path: Path, read: Read) -> Document:
    """A principal document that is damaged makes the whole unreadable: an appendix must not stand in for it."""
    with open_package(path) as package, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        members = [member for member in package.members if not _LITTER.search(member.filename)]
        listing = gathered(("zip.members", member.filename) for member in members)
        copy = Path(scratch) / "member"
        ranked = _likeliest(package, members, copy)
        for member in list(ranked)[:_MOST_TRIED]:
            package.copy(member, copy)
            try:
                document = read(copy)
            except Unsupported:
                continue
            except Unreadable as error:
                raise Unreadable(f"{member.filename!r} in the ZIP file cannot be read: {error}") from error
            name = "/".join([member.filename, *document.properties.get("zip.member", ())])
            chosen = gathered([("zip.member", name), *(("zip.rivals", each) for each in _rivals(member, ranked))])
            return replace(document, properties=document.properties | listing | chosen)
    raise formats.NoReader("zip", properties=listing)


def _likeliest(package: Package, members: list[zipfile.ZipInfo], copy: Path) -> dict[zipfile.ZipInfo, _Standing]:
    works = [each for each in members if len(members) == 1 or not _NOTES.match(_name(each))]
    largest = sorted(works, key=lambda each: -each.file_size)[:_MOST_LOOKED_AT]
    kinds = dict(_kinds(package, largest, copy))
    ranked = sorted(kinds, key=lambda each: (kinds[each], _standing(each), not _is_pdf(each), -each.file_size))
    return {each: (kinds[each], *_standing(each)) for each in ranked}


def _rivals(member: zipfile.ZipInfo, ranked: dict[zipfile.ZipInfo, _Standing]) -> list[str]:
    """The other documents that only their size put behind it. One with its name is the same in another format."""
    stem = _name(member).rpartition(".")[0]
    equals = (each for each, standing in ranked.items() if standing == ranked[member])
    return [each.filename for each in equals if _name(each).rpartition(".")[0] != stem]


def _kinds(package: Package, members: list[zipfile.ZipInfo], copy: Path) -> Iterator[tuple[zipfile.ZipInfo, int]]:
    for member in members:
        with package.open(member) as file:
            start = file.read(formats.SIGNATURE_BYTES)
        form = formats.by_signature(start) if start.strip() else "binary"
        if form in formats.WRAPPINGS and member.file_size <= MOST_DOCUMENT_BYTES:
            package.copy(member, copy)
            try:
                form = formats.identify(copy)
            except Unreadable:
                form = "zip"  # if it comes to be tried, its fault is reported
        if form in _RANKS:
            yield member, _RANKS[form]


def _standing(member: zipfile.ZipInfo) -> tuple[bool, bool, int]:
    """Among documents of one kind: the whole work or its opening, else its first division."""
    name = _name(member)
    division = int(found[1]) if (found := _DIVISION.search(name)) else 0
    return bool(_ACCESSORY.search(name)), not _OPENING.search(name), division


def _is_pdf(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith(".pdf")


def _name(member: zipfile.ZipInfo) -> str:
    return member.filename.rpartition("/")[2]


def read_gzip(path: Path, read: Read) -> Document:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch) / "member"
        try:
            _unpack(path, copy)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise Unreadable("the gzip file is truncated or damaged") from error
        return read(copy)


def _unpack(path: Path, copy: Path) -> None:
    with gzip.open(path) as file, copy.open("wb") as out:
        out.write(start := file.read(formats.SIGNATURE_BYTES))
        if (form := formats.by_signature(start)) in formats.UNREAD:  # so that a large tar file is not unpacked
            raise formats.NoReader(form)
        while piece := file.read(_PIECE):
            out.write(piece)
            refuse_bomb(out.tell(), path.stat().st_size, MOST_DOCUMENT_BYTES)
