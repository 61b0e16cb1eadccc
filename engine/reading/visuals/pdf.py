"""A PDF's images and paths, those inside form XObjects too."""

import ctypes
import hashlib
import math
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from engine.errors import Unreadable
from engine.reading.document import Box, Document, Page
from engine.reading.pdf.artwork import drawn, own_matrix
from engine.reading.pdf.characters import Frame
from engine.reading.visuals import model
from engine.reading.visuals.coverage import covered
from engine.reading.visuals.model import Placement, Raster, Visuals, count_words
from engine.reading.visuals.paths import Pen
from engine.reading.visuals.rasters import Gallery, sample_size

_SMALLEST_IMAGE = 4  # points; thinner ones are rules and specks
_SCAN = 0.7  # the share of the page that its pictures cover
_FEWEST_WORDS_OF_A_SCAN, _MOST_WORDS_OVER_A_PHOTOGRAPH = 10, 100

_Found = tuple[Any, pdfium.PdfMatrix, Box]  # an image object, its place on the page, and its box


def visuals_of_pdf(path: Path, document: Document, thumbnails: bool) -> Visuals:
    try:
        with closing(pdfium.PdfDocument(path)) as pdf:
            survey = _Survey(pdf, thumbnails)
            for read in document.pages:
                with closing(pdf[read.number - 1]) as page:
                    survey.add(page, read)
    except pdfium.PdfiumError as error:
        raise Unreadable("the PDF is damaged") from error
    return survey.visuals


class _Survey:
    def __init__(self, pdf: pdfium.PdfDocument, thumbnails: bool) -> None:
        self.visuals = Visuals()
        self._pdf, self._gallery = pdf, Gallery(self.visuals.omissions, thumbnails)
        self._segments_left = model.MOST_SEGMENTS

    def add(self, page: pdfium.PdfPage, read: Page) -> None:
        if quarters := round(read.turn / 90):  # so that our boxes are in the frame of its lines
            page.set_rotation((page.get_rotation() + 90 * quarters) % 360)
        frame, visuals = Frame(page), self.visuals
        pen = Pen(frame, min(model.MOST_SEGMENTS_OF_A_PAGE, self._segments_left))
        images, has_hidden_text = self._walk(page, frame, pen)
        self._segments_left -= pen.segments
        if pen.ran_out:
            most = f"{model.MOST_SEGMENTS_OF_A_PAGE:,} segments a page or {model.MOST_SEGMENTS:,} in all"
            visuals.omissions.add(f"vector graphics beyond {most}")
        if images and _is_scan(read, frame, images, has_hidden_text):
            visuals.scanned_pages += 1
            images = []
        for image, matrix, _ in images:
            if raster := self._raster(page, image):
                visuals.images.append(Placement(raster, read.number, *_sides(matrix)))
        lines = [line.box for line in read.lines if line.box and not line.turned]
        strokes, drawings = pen.drawing(lines)
        visuals.strokes.append(strokes)
        graphics, pictures, text = covered(frame.width, frame.height, drawings, (box for *_, box in images), lines)
        visuals.graphics_area += graphics
        visuals.image_area += pictures
        visuals.text_area += text

    def _walk(self, page: pdfium.PdfPage, frame: Frame, pen: Pen) -> tuple[list[_Found], bool]:
        images, has_hidden_text = list[_Found](), False
        members = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page)))
        for count, (each, kind, outer) in enumerate(drawn(members, pdfium.PdfMatrix(), 0)):
            if count == model.MOST_OBJECTS_OF_A_PAGE:
                self.visuals.omissions.add(f"objects after the first {count:,} of a page")
                break
            if kind == raw.FPDF_PAGEOBJ_PATH:
                pen.follow(each, outer)
            elif kind == raw.FPDF_PAGEOBJ_TEXT and not has_hidden_text:
                has_hidden_text = raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                matrix = own_matrix(each).multiply(outer)
                left, bottom, right, top = matrix.on_rect(0, 0, 1, 1)
                if frame.shows(box := frame.box(left, top, right, bottom)) and min(_sides(matrix)) >= _SMALLEST_IMAGE:
                    images.append((each, matrix, box))
        return images, has_hidden_text

    def _raster(self, page: pdfium.PdfPage, image: Any) -> Raster | None:
        columns, rows = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(image, columns, rows)
        size = columns.value, rows.value
        packed = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(image, None, 0))
        raw.FPDFImageObj_GetImageDataRaw(image, packed, len(packed))
        key = hashlib.sha256(packed).digest(), size
        return self._gallery.raster(key, size, lambda: self._rendered(page, image, size))

    def _rendered(self, page: pdfium.PdfPage, image: Any, size: tuple[int, int]) -> Image.Image | None:
        """Rendering applies its mask and colour space. It is first set upright and small, in our copy of the page."""
        width, height = sample_size(size)
        raw.FPDFImageObj_SetMatrix(image, width, 0, 0, height, 0, 0)
        if not (handle := raw.FPDFImageObj_GetRenderedBitmap(self._pdf, page, image)):
            return None
        sample: Image.Image = pdfium.PdfBitmap.from_raw(handle).to_pil().copy()
        return sample


def _sides(matrix: pdfium.PdfMatrix) -> tuple[float, float]:
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)


def _is_scan(read: Page, frame: Frame, images: list[_Found], has_hidden_text: bool) -> bool:
    """All scans have much the same colours, so as images they would make any two works alike."""
    (pictured,) = covered(frame.width, frame.height, (box for *_, box in images))
    if pictured < _SCAN * frame.width * frame.height:
        return False
    fewest = _FEWEST_WORDS_OF_A_SCAN if read.ocr or has_hidden_text else _MOST_WORDS_OVER_A_PHOTOGRAPH
    return read.unread or count_words(read) >= fewest
