"""Tesseract: finding it, running it, and translating its failures."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.errors import TryAgain
from engine.reading.cleaning import clean
from engine.reading.document import Page

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = "it needs OCR, and Tesseract is not installed"
_LANGUAGES = ("eng", "spa")
_SECONDS_A_PASS = 60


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
        """Turned upright and level. Raises TryAgain."""
        from engine.reading.scans.recognising import recognise  # loads NumPy

        return recognise(image, dpi, number, self._run)

    def read_block(self, image: "Image") -> str:
        """Its table of words, for a few level lines of clean type. Raises TryAgain."""
        return self._run(image, 300, 6)

    def _run(self, image: "Image", dpi: float, segmentation: int, language: str | None = None) -> str:
        import pytesseract

        # Its own threads make it several times slower when every core already has a worker.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        pytesseract.pytesseract.tesseract_cmd = self.program
        image.format = "PPM"  # spares the PNG compression of a file that is read once
        languages = language if language in self.languages.split("+") else self.languages
        options = f"--dpi {round(dpi)} --psm {segmentation}"
        try:
            return str(pytesseract.image_to_data(image, languages, options, timeout=_SECONDS_A_PASS))
        except (RuntimeError, OSError) as error:
            raise TryAgain(f"Tesseract failed: {clean(str(error))}") from error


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
