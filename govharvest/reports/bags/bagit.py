"""Writing a bag in BagIt 1.0 (RFC 8493). The `bagit` library writes 0.97, and changes the working folder."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PAYLOAD = "data"
DECLARATION, INFO = "bagit.txt", "bag-info.txt"
_ALGORITHMS = ("sha256", "sha512")  # the workspace's own, and the one that the RFC recommends
_MOST_IN_A_VALUE = 2000


@dataclass(frozen=True, slots=True)
class Written:
    size: int
    digests: dict[str, str]


class BagWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._payload: dict[str, Written] = {}

    def add(self, path: str, content: Iterable[bytes]) -> Written:
        """`path` is under the payload's folder."""
        self._payload[f"{PAYLOAD}/{path}"] = written = self._write(f"{PAYLOAD}/{path}", content)
        return written

    def discard(self, path: str) -> None:
        self._payload.pop(f"{PAYLOAD}/{path}", None)
        (self._folder / PAYLOAD / path).unlink(missing_ok=True)

    def finish(self, info: Sequence[tuple[str, str | None]]) -> int:
        """It gives the size of the payload."""
        size = sum(each.size for each in self._payload.values())
        elements = [*info, ("Payload-Oxum", f"{size}.{len(self._payload)}")]
        texts = {
            DECLARATION: "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
            INFO: "".join(f"{label}: {line}\n" for label, value in elements if (line := _one_line(value or ""))),
            **{f"manifest-{each}.txt": _manifest(self._payload, each) for each in _ALGORITHMS},
        }
        tags = {name: self._write(name, [text.encode()]) for name, text in texts.items()}
        for each in _ALGORITHMS:
            self._write(f"tagmanifest-{each}.txt", [_manifest(tags, each).encode()])
        return size

    def _write(self, path: str, content: Iterable[bytes]) -> Written:
        digests = [hashlib.new(each) for each in _ALGORITHMS]
        (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (self._folder / path).open("xb") as out:
            for piece in content:
                out.write(piece)
                for digest in digests:
                    digest.update(piece)
            out.flush()
            os.fsync(out.fileno())
            return Written(out.tell(), {each.name: each.hexdigest() for each in digests})


def _manifest(files: dict[str, Written], algorithm: str) -> str:
    """Our names never hold the line ends and percent signs that a manifest would have to encode."""
    return "".join(f"{files[path].digests[algorithm]}  {path}\n" for path in sorted(files))


def _one_line(value: str) -> str:
    """Harvested text must not start an element of its own. It is not folded, since readers differ on unfolding."""
    return " ".join("".join(each if each.isprintable() else " " for each in value).split())[:_MOST_IN_A_VALUE]
