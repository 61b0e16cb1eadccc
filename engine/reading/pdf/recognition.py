"""Which pages of a PDF need OCR, and what is kept of the two readings.

OCR costs a hundred times as much as the text layer. So the layer is judged first, then the page's objects, then a
small rendering, and only a page that all three leave in doubt goes to Tesseract.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from engine.reading import legibility
from engine.reading.document import Box, Line, Page
from engine.reading.ocr import Tesseract
from engine.reading.ordering import in_reading_order
from engine.reading.pdf.artwork import Artwork
from engine.reading.pdf.text import TextLayer

if TYPE_CHECKING:
    from PIL.Image import Image

_TITLE_PAGES = 3
_MOST_UNMAPPED = 0.025
_MOST_LETTERS_ON_A_COVER = 600
_MOST_LETTERS_IN_A_STAMP = 300
_DISPLAY_SIZE = 20  # points
_SCAN = 0.85  # the share of the page that its picture covers
_USUAL_DPI, _LEAST_DPI, _MOST_DPI = 300, 190, 400
_PIXELS_OF_A_GLANCE, _USUAL_PIXELS, _MOST_PIXELS = 1_000_000, 12_000_000, 25_000_000


class _Fault(Enum):
    GARBLED = auto()  # symbols, or letters that make no words
    HOLED = auto()  # some characters have no Unicode
    GARBLED_TITLE = auto()
    NOISY = auto()  # left by poor OCR
    INCOMPLETE = auto()  # there is lettering in pictures or outlines


def completed(
    page: pdfium.PdfPage, layer: TextLayer, artwork: Callable[[], Artwork], tesseract: Tesseract | None
) -> Page:
    """The layer's page, improved by OCR if it needs that. `artwork` is asked for only if the layer is in doubt."""
    own = layer.page
    fault = _fault(layer, artwork)
    if fault is None or (fault is _Fault.INCOMPLETE and not _shows_more_lettering(page, own, artwork())):
        return own
    if tesseract is None:
        return replace(own, lines=() if fault is _Fault.GARBLED else own.lines, unread=True)
    dpi = _resolution(own, artwork())
    seen = tesseract.read(_rendered(page, dpi), dpi, own.number)
    return _better(own, replace(seen, turn=(own.turn + seen.turn) % 360 if own.turn else seen.turn), fault)


def _fault(layer: TextLayer, artwork: Callable[[], Artwork]) -> _Fault | None:
    own, text = layer.page, layer.page.text
    if legibility.is_garbled(text) or layer.unmapped > 0.5:
        return _Fault.GARBLED
    # Old fonts can lose just their digits, and with them the date and number. Further in, it is mostly formulas.
    if own.number <= _TITLE_PAGES and layer.unmapped > _MOST_UNMAPPED:
        return _Fault.HOLED
    if own.number == 1 and _has_garbled_title(own):
        return _Fault.GARBLED_TITLE
    # OCR makes a few stray words of any diagram, and would do so again.
    if layer.is_hidden and legibility.is_noisy(text, 8 if own.number <= _TITLE_PAGES else 80):
        return _Fault.NOISY if _pictured(own, artwork()) > 0.5 else None
    return _Fault.INCOMPLETE if _may_be_incomplete(layer, text, artwork) else None


def _has_garbled_title(own: Page) -> bool:
    largest = max((line.size for line in own.lines), default=0)
    title = " ".join(line.text for line in own.lines if line.size == largest)
    return legibility.is_scrambled(title, 3) or legibility.is_symbols(title, 12)


def _may_be_incomplete(layer: TextLayer, text: str, artwork: Callable[[], Artwork]) -> bool:
    own, is_cover = layer.page, layer.page.number == 1
    if len(text) > 3 * _MOST_LETTERS_ON_A_COVER:
        return False
    if legibility.has_letters(text, _MOST_LETTERS_ON_A_COVER if is_cover else _MOST_LETTERS_IN_A_STAMP):
        return False
    bare = not legibility.has_letters(text, legibility.FEWEST_LETTERS)
    if _has_display_type(own) or (layer.is_hidden and not bare):
        return False
    pictured = _pictured(own, artwork())
    if is_cover or (not text and own.number <= _TITLE_PAGES):
        return pictured > 0.04 or artwork().outlines >= 8
    # Further in, a page with a caption or a running head is a figure, unless the picture is the page itself.
    return pictured > (0.3 if bare else _SCAN) or (bare and artwork().outlines >= 100)


def _pictured(own: Page, artwork: Artwork) -> float:
    """The share of the page that pictures cover."""
    return sum(picture.area for picture in artwork.pictures) / max(own.width * own.height, 1)


def _has_display_type(own: Page) -> bool:
    """Enough of it to be a title, where a year or an acronym is not."""
    large = (line.text for line in own.lines if line.size >= _DISPLAY_SIZE and not line.turned)
    return legibility.has_letters("".join(large), 12)


def _shows_more_lettering(page: pdfium.PdfPage, own: Page, artwork: Artwork) -> bool:
    if own.number == 1 and not own.lines:
        return True  # a glance can miss a title that is set over a photograph
    from engine.reading.pdf.glance import shows_more  # it loads NumPy

    small_print = not legibility.has_letters(own.text, legibility.FEWEST_LETTERS) or _pictured(own, artwork) > _SCAN
    return shows_more(_rendered(page, _dpi_for(own, _PIXELS_OF_A_GLANCE)), own, small_print=small_print)


def _dpi_for(own: Page, pixels: int) -> float:
    return 72 * math.sqrt(pixels / max(own.width * own.height, 1))


def _resolution(own: Page, artwork: Artwork) -> float:
    """A scan's own, or a whole fraction of it, since resampling blurs thin strokes. A coarse scan is enlarged."""
    scan = max(artwork.pictures, key=lambda picture: picture.area, default=None)
    native = scan.dpi if scan and scan.area > 0.5 * own.width * own.height else 0
    if native >= _LEAST_DPI:
        wanted = native / math.ceil(native / _MOST_DPI - 0.01)
    else:
        wanted = max(min(_USUAL_DPI, _dpi_for(own, _USUAL_PIXELS)), native)
    return min(wanted, _dpi_for(own, _MOST_PIXELS))


def _rendered(page: pdfium.PdfPage, dpi: float) -> "Image":
    image: Image = page.render(scale=dpi / 72, grayscale=True).to_pil()
    return image.copy()  # the original is PDFium's memory, and cannot be written to


def _better(own: Page, seen: Page, fault: _Fault) -> Page:
    had, found = (legibility.count_sound_words(page.text) for page in (own, seen))
    if fault is _Fault.GARBLED:
        # Codes and formulas look garbled too, but OCR then reads the same.
        return own if _agree(own, seen) else seen
    if fault is _Fault.NOISY:
        return seen if found > 1.1 * had else own
    if fault is not _Fault.INCOMPLETE:
        return seen if found > 0.8 * had and not (fault is _Fault.GARBLED_TITLE and _title_was_seen(own, seen)) else own
    if not own.lines or abs((seen.turn - own.turn + 180) % 360 - 180) > 45:
        return seen if found > had else own
    return _merged(own, seen)


def _agree(own: Page, seen: Page) -> bool:
    words, read = own.text.lower().split(), set(seen.text.lower().split())
    return sum(len(word) for word in words if word in read) > 0.5 * sum(map(len, words))


def _title_was_seen(own: Page, seen: Page) -> bool:
    return _agree(replace(own, lines=(max(own.lines, key=lambda line: line.size),)), seen)


def _merged(own: Page, seen: Page) -> Page:
    """The layer's lines are exact, so OCR adds only those that stand elsewhere."""
    taken = [line.box for line in own.lines if line.box and not line.turned]
    # Small print in a picture on a page that has text of its own is a seal, a chart or a screenshot.
    smallest = 0.8 * min(line.size for line in own.lines)
    added = [line for line in seen.lines if line.size >= smallest and _is_new(line, taken)]
    if not legibility.count_sound_words(" ".join(line.text for line in added)):
        return own
    return in_reading_order(replace(own, lines=(*own.lines, *added), ocr=True))


def _is_new(line: Line, taken: list[Box]) -> bool:
    if line.box is None:
        return False
    left, top, right, bottom = line.box
    level = (box for box in taken if box[1] < (top + bottom) / 2 < box[3])
    return sum(max(min(right, box[2]) - max(left, box[0]), 0) for box in level) < 0.5 * (right - left)
