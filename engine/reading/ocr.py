"""Tesseract: finding it, running it, and translating its failures."""

import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING

from engine.errors import TryAgain
from engine.reading.cleaning import clean
from engine.reading.document import Line, Page, enclosing

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = "it needs OCR, and Tesseract is not installed"
_LANGUAGES = ("eng", "spa")
_SECONDS_A_PAGE = 60
_LEAST_CONFIDENCE = 40


@dataclass(frozen=True, slots=True)
class Tesseract:
    program: str
    version: str
    languages: str

    @property
    def setup(self) -> str:
        """All that its results depend on."""
        return f"{self.version} {self.languages}"

    def read(self, image: "Image", dpi: float, number: int) -> Page:
        import pytesseract

        # Its own threads make it several times slower when every core already has a worker.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        pytesseract.pytesseract.tesseract_cmd = self.program
        image.format = "PPM"  # spares the PNG compression of a file that is read once
        try:
            table = pytesseract.image_to_data(image, self.languages, f"--dpi {round(dpi)}", timeout=_SECONDS_A_PAGE)
        except (RuntimeError, OSError) as error:
            raise TryAgain(f"Tesseract failed: {clean(str(error))}") from error
        width, height = (round(side * 72 / dpi, 1) for side in image.size)
        return Page(number, _lines(table, 72 / dpi), width, height, ocr=True)


def find_tesseract(program: str = "tesseract") -> Tesseract | None:
    """The installed Tesseract, if it runs and knows English."""
    windows_default = os.path.expandvars(r"%ProgramFiles%\Tesseract-OCR")  # its installer leaves PATH alone
    found = shutil.which(program) or shutil.which(program, path=windows_default)
    if found is None:
        return None
    try:
        version, installed = (
            subprocess.run([found, flag], capture_output=True, text=True, timeout=30, check=True).stdout
            for flag in ("--version", "--list-langs")
        )
    except (OSError, subprocess.SubprocessError):
        return None
    languages = [language for language in _LANGUAGES if language in installed.split()]
    return Tesseract(found, version.partition("\n")[0], "+".join(languages)) if "eng" in languages else None


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    left: float
    top: float
    width: float
    height: float
    confidence: float


def _lines(table: str, points_a_pixel: float) -> tuple[Line, ...]:
    words_by_line = defaultdict(list)
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := clean(cells[11])):
            left, top, width, height = (int(cell) * points_a_pixel for cell in cells[6:10])
            words_by_line[tuple(cells[2:5])].append(_Word(text, left, top, width, height, float(cells[10])))
    return tuple(
        _line(words)
        for words in words_by_line.values()
        if median(word.confidence for word in words) >= _LEAST_CONFIDENCE
    )


def _line(words: list[_Word]) -> Line:
    edges = enclosing((word.left, word.top, word.left + word.width, word.top + word.height) for word in words)
    left, top, right, bottom = (round(edge, 1) for edge in edges)
    return Line(
        " ".join(word.text for word in words), (left, top, right, bottom), round(median(map(_font_size, words)), 1)
    )


def _font_size(word: _Word) -> float:
    """From the height of the ink, which depends on whether the word has tall or descending letters."""
    tall = any(letter.isupper() or letter.isdigit() or letter in "bdfhiklt" for letter in word.text)
    descends = any(letter in "gjpqy,;()" for letter in word.text)
    return word.height / (0.48 + 0.22 * tall + 0.21 * descends)
