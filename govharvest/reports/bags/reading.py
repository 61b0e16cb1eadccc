"""Reading a bag, whether a folder or a ZIP file, and checking it against its manifests."""

import hashlib
import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from crawler.archiving.streams import pieces
from govharvest.reports.bags.bagit import DECLARATION, INFO, PAYLOAD

# zipfile has the last two for an unknown compression and for a password.
UNREADABLE = (OSError, BadZipFile, zlib.error, EOFError, ValueError, LookupError, NotImplementedError, RuntimeError)
_MANIFEST = re.compile(r"(tag)?manifest-(md5|sha1|sha224|sha256|sha384|sha512)\.txt")
_LINE = re.compile(r"([0-9a-fA-F]+)[ \t]+\*?(?:\./)?(.+)")
_ENCODED = re.compile(r"%(0[aAdD]|25)")
_MOST_IN_A_TAG_FILE = 1 << 28


@dataclass
class Bag:
    files: dict[str, Callable[[], IO[bytes]]]  # nothing else is ever opened, whatever a manifest names
    size_read: int = 0

    def elements(self, name: str) -> dict[str, str]:
        pairs = (line.partition(":") for line in self._lines(name) if not line[0].isspace())
        return {label.strip(): value.strip() for label, _, value in pairs}

    def unlisted(self) -> list[str]:
        manifests = [name for name in self.files if _MANIFEST.fullmatch(name)]
        listed = {path for name in manifests for path in self._manifest(name)}
        return sorted(self.files.keys() - listed - set(manifests))

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each is a path in the bag and a clause."""
        expected: defaultdict[str, dict[str, str]] = defaultdict(dict)
        payload = {name for name in self.files if name.startswith(f"{PAYLOAD}/")}
        if "BagIt-Version" not in self.elements(DECLARATION):
            yield DECLARATION, "it is missing, or names no version of BagIt"
        manifests = [found for name in sorted(self.files) if (found := _MANIFEST.fullmatch(name))]
        if all(each[1] for each in manifests):
            yield "manifest-sha256.txt", "the bag has no manifest of its payload"
        unlisted: dict[str, str] = {}
        for manifest in manifests:
            listed = self._manifest(manifest[0])
            for path, digest in listed.items():
                expected[path][manifest[2]] = digest
            unlisted |= dict.fromkeys(() if manifest[1] else payload - listed.keys(), manifest[0])
        yield from ((path, f"it is not listed in {unlisted[path]}") for path in sorted(unlisted))
        sizes: dict[str, int] = {}
        wrong = [(path, problem) for path in sorted(expected) if (problem := self._check(path, expected[path], sizes))]
        yield from wrong
        oxum = f"{sum(sizes.get(each, 0) for each in payload)}.{len(payload)}"
        if not (wrong or unlisted) and manifests and self.elements(INFO).get("Payload-Oxum", oxum) != oxum:
            yield INFO, f"its Payload-Oxum is not that of the payload, {oxum}"

    def _check(self, path: str, expected: dict[str, str], sizes: dict[str, int]) -> str | None:
        if path not in self.files:
            return "it is missing"
        digests = {name: hashlib.new(name, usedforsecurity=False) for name in expected}
        try:
            with self.files[path]() as file:
                for piece in pieces(file):
                    sizes[path] = sizes.get(path, 0) + len(piece)
                    self.size_read += len(piece)
                    for digest in digests.values():
                        digest.update(piece)
        except UNREADABLE as error:
            return f"it cannot be read ({error})"
        return None if all(digests[name].hexdigest() == expected[name] for name in expected) else "it has changed"

    def _manifest(self, name: str) -> dict[str, str]:
        lines = filter(None, map(_LINE.fullmatch, self._lines(name)))
        return {_normal(_ENCODED.sub(lambda each: chr(int(each[1], 16)), line[2])): line[1].lower() for line in lines}

    def _lines(self, name: str) -> list[str]:
        if name not in self.files:
            return []
        declared = {} if name == DECLARATION else self.elements(DECLARATION)
        with self.files[name]() as file:
            text = file.read(_MOST_IN_A_TAG_FILE).decode(
                declared.get("Tag-File-Character-Encoding", "utf-8"), "replace"
            )
        return re.findall(r"[^\r\n]+", text.removeprefix("\ufeff"))


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """Anything in `UNREADABLE` may be raised."""
    if path.is_dir():
        paths = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        yield Bag({_normal(each.relative_to(path).as_posix()): partial(_open_plain, each) for each in paths})
        return
    with ZipFile(path) as packed:
        names = [name for name in packed.namelist() if not name.endswith("/")]
        declarations = (name for name in names if name.rpartition("/")[2] == DECLARATION)
        top = min(declarations, key=len, default="").removesuffix(DECLARATION)
        yield Bag({_normal(name.removeprefix(top)): partial(packed.open, name) for name in names})


def _open_plain(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():
        raise OSError("it is no ordinary file")
    return path.open("rb")


def _normal(name: str) -> str:
    """Some file systems store an accent apart from its letter."""
    return unicodedata.normalize("NFC", name)
