"""TIFF, JPEG and PNG: scans, posters and infographics are read by OCR; icons, logos and photographs are refused."""

import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from engine.errors import NotADocument, TryAgain, Unreadable
from engine.reading import ocr
from engine.reading.document import Document, Page, pages_to_read
from engine.reading.scans.lettering import shows_lettering

_FORMATS = ("TIFF", "JPEG", "PNG")
_PICTURE = "it is a picture, not a document"
_MOST_PIXELS = 80_000_000
_TOO_LARGE = f"the image has more than {_MOST_PIXELS // 10**6} million pixels"
_MOST_PAGES = 5000
_SHORTEST_SIDE = 400
_FEWEST_PIXELS = 300_000
_LETTER_WIDTH = 8.5  # inches
# A scanned cover may say little. Anything else must say more than a seal, a banner or a signpost does.
_FEWEST_WORDS_SCANNED = 3
_FEWEST_WORDS = 15
_SUBFILE_TYPE, _REDUCED_COPY, _ORIENTATION = 254, 1, 274  # TIFF and EXIF tags
_SIDEWAYS = (5, 6, 7, 8)


@dataclass(frozen=True)
class _Frame:
    image: Image.Image  # grey, as displayed, with square pixels
    dpi: float
    scanned: bool  # it states a scanner's resolution and a paper's size, or is in black and white


def read_image(path: Path, tesseract: ocr.Tesseract | None, *, whole: bool) -> Document:
    with path.open("rb") as stream:  # given a path, Pillow garbles an uncompressed TIFF that lies on its side
        with _faults_translated():
            file = Image.open(stream, formats=_FORMATS)
            positions = _page_positions(file)
        pages, scanned = [], len(positions) > 1
        for index in pages_to_read(len(positions), whole=whole):
            with _faults_translated():
                frame = _frame(file, positions[index])
            pages.append(_read_page(frame, index + 1, tesseract))
            scanned = scanned or frame.scanned
    if _count_words(pages) < (_FEWEST_WORDS_SCANNED if scanned else _FEWEST_WORDS):
        raise NotADocument(_PICTURE)
    return Document("image", tuple(pages), len(positions))


def page_as_read(path: Path, number: int) -> Image.Image | None:
    """Grey, and as displayed. None where the file has no such page."""
    with path.open("rb") as stream, _faults_translated():
        file = Image.open(stream, formats=_FORMATS)
        positions = _page_positions(file)
        return _frame(file, positions[number - 1]).image if number <= len(positions) else None


@contextmanager
def _faults_translated() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd tags, and of sizes that are checked here
            yield
    except Image.DecompressionBombError as error:
        raise Unreadable(_TOO_LARGE) from error
    except (OSError, SyntaxError, ValueError, TypeError, KeyError, EOFError, struct.error) as error:
        raise Unreadable("the image is damaged or truncated") from error


def _page_positions(file: Image.Image) -> list[int]:
    """The frames that are large enough to be pages. Those after the first of a PNG or JPEG are never pages."""
    positions = []
    for position in range(_MOST_PAGES + 1 if file.format == "TIFF" else 1):
        try:
            file.seek(position)
        except EOFError:
            break
        if position == _MOST_PAGES:
            raise Unreadable(f"the image has more than {_MOST_PAGES:,} pages")
        is_preview = position > 0 and file.getexif().get(_SUBFILE_TYPE) == _REDUCED_COPY
        if min(file.size) >= _SHORTEST_SIDE and math.prod(file.size) >= _FEWEST_PIXELS and not is_preview:
            positions.append(position)
    return positions


def _frame(file: Image.Image, position: int) -> _Frame:
    file.seek(position)
    if math.prod(file.size) > _MOST_PIXELS:
        raise Unreadable(_TOO_LARGE)
    across, down = _stated_resolution(file)
    dpi = max(across, down)
    is_bilevel = file.mode == "1"
    file.draft("L", None)  # spares decoding a JPEG's colours
    image = _grey(ImageOps.exif_transpose(file))
    image = image.resize((round(image.width * dpi / across), round(image.height * dpi / down)))
    inches = min(image.size) / dpi
    if dpi >= 100 and 3 <= inches <= 48:  # cameras and editors write 72 or 96 whatever the picture is of
        return _Frame(image, dpi, is_bilevel or inches >= 5)
    return _Frame(image, min(image.size) / _LETTER_WIDTH, is_bilevel)


def _stated_resolution(file: Image.Image) -> tuple[float, float]:
    """Across and down, as displayed. A fax has twice as many dots across; ratios far beyond that are faults."""
    across, down = map(float, file.info.get("dpi", (1, 1)))
    if not (0 < down < 10_000 and 0.25 <= across / down <= 4):
        return 1, 1
    return (down, across) if file.getexif().get(_ORIENTATION) in _SIDEWAYS else (across, down)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16 bits to 8, and leave a white page
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
        levels = levels - levels.min()
        return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        grey, opacity = image.convert("RGBA").convert("LA").split()
        darkest, _ = Image.composite(grey, Image.new("L", image.size, 255), opacity).getextrema()
        paper = 0 if isinstance(darkest, int) and darkest > 200 else 255  # white lettering is meant for a dark page
        return Image.composite(grey, Image.new("L", image.size, paper), opacity)
    return image.getchannel("L") if image.mode == "LAB" else image.convert("L")


def _read_page(frame: _Frame, number: int, tesseract: ocr.Tesseract | None) -> Page:
    if not shows_lettering(frame.image):
        width, height = (round(side * 72 / frame.dpi, 1) for side in frame.image.size)
        return Page(number, (), width, height)
    if tesseract is None:
        raise TryAgain(ocr.MISSING)
    return tesseract.read(frame.image, frame.dpi, number)


def _count_words(pages: list[Page]) -> int:
    words = (word for page in pages for line in page.lines for word in line.words)
    return sum(word.confidence >= 0.6 and sum(map(str.isalpha, word.text)) >= 3 for word in words)
