"""Reading one file outside any harvest, for `read`."""

from contextlib import closing
from functools import partial
from pathlib import Path

from engine.reading import read
from engine.reading.document import Document
from engine.reading.ocr import Tesseract, find_tesseract
from engine.runner import Failure, Limits, Workers
from govharvest.workspace.settings import Reading


def read_file(path: Path, chosen: Reading, *, whole: bool) -> Document | Failure:
    if not path.is_file():
        return Failure("it is not an ordinary file" if path.exists() else "there is no such file")
    limits = Limits(chosen.seconds_per_file, chosen.memory_mb)
    with closing(Workers(find_tesseract(chosen.tesseract), 1, limits)) as workers:
        ((_, result),) = workers.map(partial(_read, whole=whole), [path])
    return result


def _read(tesseract: Tesseract | None, path: Path, *, whole: bool) -> Document:
    return read(path, tesseract, whole=whole)
