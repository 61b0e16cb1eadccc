"""A part of a PDF's page as a PNG file."""

import io
import math

import pypdfium2 as pdfium

from engine.reading.document import Box

DPI = 150
MOST_PIXELS = 1_500_000
_PADDING = 2  # points


def crop(page: pdfium.PdfPage, box: Box, turn: int = 0) -> bytes | None:
    """Turned clockwise by `turn`. None where the box is off the page."""
    width, height = page.get_size()
    left, top = max(box[0] - _PADDING, 0), max(box[1] - _PADDING, 0)
    right, bottom = min(box[2] + _PADDING, width), min(box[3] + _PADDING, height)
    if min(right - left, bottom - top) <= 2 * _PADDING:
        return None
    scale = min(DPI / 72, math.sqrt(MOST_PIXELS / ((right - left) * (bottom - top))))
    if min(right - left, bottom - top) * scale < 2 * _PADDING:
        return None
    bitmap = page.render(scale=scale, crop=(left, height - bottom, width - right, top), rev_byteorder=True)
    output = io.BytesIO()
    bitmap.to_pil().rotate(-turn, expand=True).save(output, "PNG", compress_level=1)
    return output.getvalue()
