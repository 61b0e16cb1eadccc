"""What is drawn on a scanned page, as boxes."""

import numpy as np
import pypdfium2 as pdfium

from engine.reading.document import Box, Page

_SCALE = 1.0  # pixels to a point
_CELL = 4  # pixels
_DARKER = 45  # than the paper, of 255
_EDGE = 0.03  # of the page, where the scanner leaves shadows
_LEAST_INK = 2  # pixels in a cell; fewer are a speck
_LONGEST_SIDE = 1600  # pixels


def ink_of(pdf_page: pdfium.PdfPage, page: Page) -> list[Box]:
    """Upright strips, one cell wide. The words that were read are left out."""
    width, height = pdf_page.get_size()
    scale = min(_SCALE, _LONGEST_SIDE / max(width, height, 1))
    grey = np.array(pdf_page.render(scale=scale, grayscale=True).to_pil())
    ink = grey < np.percentile(grey[::8, ::8], 80) - _DARKER
    for line in page.lines:
        if line.box and line.box[3] - line.box[1] < 20 and sum(map(str.isalnum, line.text)) > len(line.text) / 2:
            left, top, right, bottom = (
                max(round((side + pad) * scale), 0) for side, pad in zip(line.box, (-4, -3, 4, 3), strict=True)
            )
            ink[top:bottom, left:right] = False
    rows, columns = ink.shape[0] // _CELL, ink.shape[1] // _CELL
    cells = ink[: rows * _CELL, : columns * _CELL].reshape(rows, _CELL, columns, _CELL).sum(axis=(1, 3)) >= _LEAST_INK
    edge = round(_EDGE * max(rows, columns)) + 1
    cells[:edge] = cells[-edge:] = cells[:, :edge] = cells[:, -edge:] = False
    around = sum(np.roll(cells, (down, across), (0, 1)).astype(int) for down in range(-2, 3) for across in range(-2, 3))
    steps = np.diff((cells & (around > 4)).T.astype(np.int8), axis=1)
    (places, tops), (_, bottoms) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    strips = np.stack([places, tops + 1, places + 1, bottoms + 1], axis=1) * (_CELL / scale)
    return [(left, top, right, bottom) for left, top, right, bottom in strips.tolist()]
