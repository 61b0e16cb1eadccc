"""The words of a watermark that is only a picture or outlines, by OCR of a rendering of nothing else."""

import math
from contextlib import closing, suppress

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageOps
from pypdfium2 import raw

from engine.errors import TryAgain
from engine.reading.ocr import Tesseract
from engine.reading.pdf.overlays import LARGE
from engine.reading.scans.sightings import parse_rows, words_of

_PIXELS = 600  # along the page's longer side: lettering this large needs no more
_MOST_OBJECTS = 20_000
_LEAST_CONTRAST = 8
_MOST_INK = 0.6  # of the box around it: more is a photograph
_SURE = 0.75
_MOST_WORDS, _MOST_LINES = 12, 4


def pictured_words(pdf: pdfium.PdfDocument, index: int, objects: list[int], tesseract: Tesseract) -> str:
    """Of those objects on the page; or, given none, of its annotations."""
    # A watermark is not worth the loss of a document that has been read.
    with suppress(pdfium.PdfiumError, TryAgain), closing(pdf[index]) as page:
        if (image := _alone(page, objects)) and (ink := _ink(image)):
            readings = (_read(ink, angle, LARGE * min(image.size) / 2, tesseract) for angle in _angles(ink))
            return next(filter(None, readings), "")
    return ""


def _alone(page: pdfium.PdfPage, objects: list[int]) -> Image.Image | None:
    count, (shorter, longer) = raw.FPDFPage_CountObjects(page), sorted(page.get_size())
    if count > _MOST_OBJECTS or not 0 < longer < 10 * shorter:
        return None
    for index in range(count):
        kind = raw.FPDFPageObj_GetType(each := raw.FPDFPage_GetObject(page, index))
        # A letter such as I is too plain a path to have been listed.
        is_letter = kind == raw.FPDF_PAGEOBJ_PATH and len(objects) > 1 and objects[0] < index < objects[-1]
        raw.FPDFPageObj_SetIsActive(each, index in objects or is_letter)
    bitmap = page.render(scale=_PIXELS / longer, grayscale=True, draw_annots=not objects, may_draw_forms=False)
    image: Image.Image = bitmap.to_pil()
    return image.convert("L")


def _ink(image: Image.Image) -> Image.Image | None:
    """White on black, at full contrast, and cropped."""
    ink = ImageOps.invert(image)
    strongest = int(np.asarray(ink).max())
    if strongest < _LEAST_CONTRAST:
        return None
    marks = ink.point(lambda level: 255 * (level > strongest / 3))
    box = marks.getbbox()
    return ImageOps.autocontrast(ink.crop(box)) if np.asarray(marks.crop(box)).mean() < 255 * _MOST_INK else None


def _angles(ink: Image.Image) -> list[int]:
    """That of the ink's long axis, then the usual ones that differ from it."""
    down, across = np.nonzero(np.asarray(ink) > 127)
    if len(down) < 2:
        return []
    (wide, skew), (_, tall) = np.cov(across, -down)
    own = round(math.degrees(math.atan2(2 * skew, wide - tall)) / 2)
    return [own, *(angle for angle in (0, 45, -45) if abs(angle - own) > 1)]


def _is_lettering(level: Image.Image, least_height: float) -> bool:
    """A few tall lines, wider than they are high together. It spares OCR of seals, charts and body text."""
    inked = np.asarray(np.asarray(level).max(axis=1) > 127)
    lines = int(inked[0]) + int((inked[1:] & ~inked[:-1]).sum())
    return 0 < lines <= _MOST_LINES and int(inked.sum()) >= lines * least_height and level.width > 1.5 * level.height


def _read(ink: Image.Image, angle: int, least_height: float, tesseract: Tesseract) -> str:
    level = ink.rotate(-angle, Image.Resampling.BICUBIC, expand=True)
    if not _is_lettering(level := level.crop(level.getbbox()), least_height):
        return ""
    level = ImageOps.invert(ImageOps.expand(level, 20))
    words = words_of(parse_rows(tesseract.read_block(level)))
    sure = [word for word in words if word.confidence >= _SURE and word.box[3] - word.box[1] >= least_height]
    letters = sum(word.letters for word in sure)
    if len(words) > _MOST_WORDS or letters < max(4, 0.7 * sum(word.letters for word in words)):
        return ""
    return " ".join(word.text for word in words)
