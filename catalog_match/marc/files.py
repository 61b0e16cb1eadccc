"""Reading a catalog file, whose packing and format are told from its bytes."""

import bz2
import codecs
import copy
import errno
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from catalog_match.errors import CatalogError
from catalog_match.marc import deletions, iso2709, marcjson, marcxml, mnemonic
from catalog_match.marc.order import turn_of
from catalog_match.marc.record import Damage, Item, Refused
from engine.decoding import unicode_encoding

MAX_NESTING = 3
MAX_MEMBERS = 10_000
MAX_EXPANSION = 200  # times the file's size; real records pack 5 to 30 times
MIN_ALLOWANCE = 32 << 20
MAX_DAMAGED_IN_A_ROW = 1000
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_CHUNK_BYTES = 1 << 18
_READ_BYTES = 1 << 12  # zipfile unpacks as many bytes of LZMA as are asked for, whatever they come to
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_BROKEN_PACKING = (
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    UnicodeError,
    NotImplementedError,
)
_OF_BROKEN_PACKING = (None, errno.EINVAL)  # the error numbers of bad bzip2 data, and of an offset before the start
_DOCUMENT = re.compile(r"^(?:readme|licen[sc]e)(?:\.|$)|\.(?:md|pdf|html?|xlsx?|docx?|png|jpe?g|gif|sqlite[-a-z]*)$")
_WANTED = "give a file of MARC, MARCXML, .mrk or MARC-in-JSON records, or GPO's CSV list of deletions"


class NoRecords(CatalogError):
    """The file is sound, but it is no file of records."""


class _Useless(Refused):
    pass


def read_file(path: Path) -> Generator[Item, None, None]:
    """Raises CatalogError, perhaps after the last item, unless the file held something to load."""
    try:
        with path.open("rb") as stream:
            if not (size := path.stat().st_size):
                raise _Useless("it is empty; download or export it again")
            yield from _unless_useless(_Unpacker(max(MIN_ALLOWANCE, MAX_EXPANSION * size)).items(stream, path.name))
    except (_Useless, deletions.OtherList) as refusal:
        raise NoRecords(f"Cannot load {path}: {refusal}.") from None
    except Refused as refusal:
        raise CatalogError(f"Cannot load {path}: {refusal}.") from None
    except _BROKEN_PACKING:
        raise _broken(path) from None
    except OSError as error:
        raise (_broken(path) if error.errno in _OF_BROKEN_PACKING else cannot_open(path, error)) from None


def _broken(path: Path) -> CatalogError:
    return CatalogError(f"Cannot load {path}: the archive is damaged or cut short; download it again.")


def cannot_open(path: Path, error: OSError) -> CatalogError:
    if path.is_dir():
        return CatalogError(f"Cannot load {path}: it is a folder; name the files in it.")
    return CatalogError(f"Cannot load {path}: {(error.strerror or str(error)).lower()}; check the path and the file.")


def is_document(name: str) -> bool:
    """Whether the name is that of something which is published beside records."""
    return bool(_DOCUMENT.search(name.casefold()))


def _unless_useless(items: Iterable[Item]) -> Iterator[Item]:
    """Loaded as an empty catalog, a file with no sound record would make every publication look unreported."""
    any_sound, damaged = False, list[Damage]()
    for item in items:
        if isinstance(item, Damage):
            damaged.append(item)
            if len(damaged) == MAX_DAMAGED_IN_A_ROW:
                break
        else:
            any_sound, damaged = True, []
        yield item
    else:
        if any_sound:
            return
    if damaged:
        raise Refused(f"nothing can be read from {damaged[0].position} on, as {damaged[0].cause}; export it again")
    raise _Useless(f"it holds no MARC records (a failed download is often a web page); {_WANTED}")


@dataclass
class _Unpacker:
    allowance: int  # bytes that may still be unpacked
    members: int = 0

    def items(self, stream: IO[bytes] | gzip.GzipFile, name: str, depth: int = 0) -> Iterator[Item]:
        signature = stream.read(len(_ZIP))
        stream.seek(0)
        if not signature.startswith((_GZIP, _ZIP)):
            yield from _items(self._chunks(stream), name)
        elif depth == MAX_NESTING:
            raise Refused(f"it has archives nested more than {MAX_NESTING} deep; unpack it first")
        elif signature == _ZIP:
            yield from self._zip(stream, depth)
        else:
            with gzip.GzipFile(fileobj=stream, mode="rb") as unpacked:
                yield from self.items(unpacked, name, depth + 1)

    def _zip(self, stream: IO[bytes] | gzip.GzipFile, depth: int) -> Iterator[Item]:
        with ExitStack() as stack:
            if depth:  # ZIP is read by seeking, which is slow inside another archive
                chunks, stream = self._chunks(stream), stack.enter_context(tempfile.TemporaryFile())
                stream.writelines(chunks)
            archive = stack.enter_context(zipfile.ZipFile(stream))
            self.members += len(archive.infolist())
            if self.members > MAX_MEMBERS:
                raise Refused(f"it holds more than {MAX_MEMBERS:,} files; unpack it and load them in parts")
            for member in sorted(archive.infolist(), key=lambda each: turn_of(each.filename)):
                yield from self._member(archive, member, depth)

    def _member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int) -> Iterator[Item]:
        try:
            stream = _opened(archive, member)
        except RuntimeError:  # NotImplementedError too
            raise Refused(f"{member.filename!r} in it is encrypted or unusually packed; unpack it first") from None
        with stream, suppress(deletions.OtherList):
            for item in self.items(stream, PurePosixPath(member.filename).name, depth + 1):
                yield Damage(f"{member.filename!r}, {item.position}", item.cause) if isinstance(item, Damage) else item

    def _chunks(self, stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
        while chunk := b"".join(stream.read(_READ_BYTES) for _ in range(_CHUNK_BYTES // _READ_BYTES)):
            self.allowance -= len(chunk)
            if self.allowance < 0:
                raise Refused(
                    f"it unpacks to more than {MAX_EXPANSION} times its size; if it is sound, unpack it first"
                )
            yield chunk


def _opened(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(member)
    # zipfile would unpack gigabytes in one read, so it gives the packed bytes, which have checksums of their own.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    packed.CRC = None  # type: ignore[assignment]
    return bz2.BZ2File(archive.open(packed))


def _items(chunks: Iterator[bytes], name: str) -> Iterator[Item]:
    """Nothing for a file in no known format, such as the README in an archive."""
    chunks = _without_wide_characters(chunks)
    start = next(chunks, b"")
    chunks = chain([start], chunks)
    if start.startswith(LFS_POINTER) and not is_document(name):
        raise Refused(
            f"{name!r} is only a Git LFS pointer to the records; run `git lfs pull` in the clone, "
            "or get GPO's records with `catalog fetch gpo`"
        )
    for reader in (iso2709, marcxml, marcjson, mnemonic):
        if reader.recognises(start):
            yield from reader.read(chunks)
            return
    if deletions.recognises(start):
        yield from deletions.read(chunks, name)


def _without_wide_characters(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-16 and UTF-32 as UTF-8, and no byte order mark. Other encodings are told apart record by record."""
    start = next(chunks, b"")
    encoding = unicode_encoding(start)
    if encoding in (None, "utf-8-sig"):
        return chain([start.removeprefix(codecs.BOM_UTF8)], chunks)
    return (text.encode() for text in codecs.iterdecode(chain([start], chunks), encoding, errors="replace"))
