"""ZIP files, as archives and as the wrapping of Office and EPUB documents, opened within limits."""

import posixpath
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from lxml import etree

from engine.errors import Unreadable

MOST_MEMBERS = 10_000
MOST_RATIO = 200
HARMLESS_BYTES = 10_000_000  # up to here, any ratio is allowed
MOST_DOCUMENT_BYTES = 500_000_000
_MOST_BYTES = 2_000_000_000
_MOST_PART_BYTES = 100_000_000
_MOST_LIST_BYTES = 400 * MOST_MEMBERS
_END_RECORD, _END_RECORD_REACH = b"PK\x05\x06", 66_000
# Python unpacks the other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_DAMAGED = "the ZIP or Office file is truncated or damaged"
_TOO_MANY = f"it holds more files than the limit of {MOST_MEMBERS:,}"

Element = etree._Element


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        self._named = {_plain(member.filename): member for member in self.members}
        self._read: set[zipfile.ZipInfo] = set()
        self._unpacked = self._packed = 0  # bytes of those

    def __contains__(self, name: str) -> bool:
        return _plain(name) in self._named

    @contextmanager
    def open(self, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        """It never gives more than the size that the member declares."""
        if member.flag_bits & 1:
            raise Unreadable("the ZIP file is encrypted and needs a password")
        if member.compress_type not in _METHODS:
            raise Unreadable("the ZIP file is compressed by another method than Deflate")
        if member.header_offset < 0:
            raise Unreadable(_DAMAGED)
        try:
            with self._archive.open(member) as file:
                yield file
        except _DAMAGE as error:
            raise Unreadable(_DAMAGED) from error

    def copy(self, member: zipfile.ZipInfo, path: Path) -> None:
        _refuse_beyond(member, MOST_DOCUMENT_BYTES)
        with self.open(member) as file, path.open("wb") as out:
            shutil.copyfileobj(file, out)

    def read(self, name: str, *, is_markup: bool = True) -> bytes:
        if (member := self._named.get(_plain(name))) is None:
            raise Unreadable(f"the file is damaged: it lacks its part {name!r}")
        _refuse_beyond(member, _MOST_PART_BYTES)
        if is_markup:
            self._count(member)
        with self.open(member) as file:
            return file.read(member.file_size + 1)

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        data = self.read(name)
        refuse_entities(data)
        try:
            return etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable(f"its part {name!r} is damaged, or nests deeper than the limit of 256") from error

    def optional_xml(self, name: str | None) -> Element:
        """An empty element stands for a part that is not there."""
        return self.xml(name) if name and name in self else etree.Element("absent")

    def _count(self, member: zipfile.ZipInfo) -> None:
        """A picture that does not shrink must not make up for millions of paragraphs that pack to nothing."""
        if member not in self._read:
            self._read.add(member)
            self._unpacked += member.file_size
            self._packed += member.compress_size
            refuse_bomb(self._unpacked, self._packed, _MOST_BYTES)


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    _refuse_long_list(path)
    try:
        archive = zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise Unreadable(_DAMAGED) from error
    with archive:
        package = Package(archive)
        if len(package.members) > MOST_MEMBERS:
            raise Unreadable(_TOO_MANY)
        refuse_bomb(sum(member.file_size for member in package.members), path.stat().st_size, _MOST_BYTES)
        yield package


def refuse_bomb(unpacked: int, packed: int, most: int) -> None:
    if unpacked > max(HARMLESS_BYTES, MOST_RATIO * packed):
        raise Unreadable(f"it unpacks to more than the limit of {MOST_RATIO} times its size")
    if unpacked > most:
        raise Unreadable(f"it unpacks to more than the limit of {most // 1_000_000:,} MB")


def refuse_entities(xml: bytes) -> None:
    if b"<!ENTITY" in xml[:100_000].replace(b"\0", b""):
        raise Unreadable("its XML declares entities, which are never expanded")


def resolved(part: str, target: str) -> str:
    """The name of the part that another part refers to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target))).lstrip("/")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """In whatever namespace: the editions of one format differ in little else."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def _refuse_long_list(path: Path) -> None:
    """Before `zipfile` loads the list of members, which for millions takes minutes."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _END_RECORD_REACH))
        _, found, record = file.read().rpartition(_END_RECORD)
    if found and _MOST_LIST_BYTES < int.from_bytes(record[8:12], "little") <= path.stat().st_size:
        raise Unreadable(_TOO_MANY)


def _refuse_beyond(member: zipfile.ZipInfo, most: int) -> None:
    if member.file_size > most:
        raise Unreadable(f"{member.filename!r} in it is larger than the limit of {most // 1_000_000} MB")


def _plain(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
