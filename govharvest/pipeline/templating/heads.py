"""A publication's head as the workspace read it, which a worker takes in place of a file."""

from dataclasses import dataclass

from engine.context import Context
from engine.reading.document import Document
from govharvest.pipeline.examining import LocalFile, Tools, read_local, unpacked


@dataclass(frozen=True, slots=True)
class Head:
    publication: str  # its id
    url: str
    sha256: str
    packed: bytes
    context: Context


def read_either(tools: Tools, file: LocalFile | Head) -> Document:
    return unpacked(file.packed) if isinstance(file, Head) else read_local(tools, file)
