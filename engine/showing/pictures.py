"""A page as a JPEG picture, in the frame that its lines' boxes are in."""

import io
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from engine.errors import Unreadable, Unsupported
from engine.reading.formats import identify
from engine.reading.images import page_as_read
from engine.reading.scans.straightening import turned

LONGEST_SIDE = 1600  # pixels
_NO_SUCH_PAGE = "the file has no such page"


def page_picture(path: Path, number: int, turn: float) -> bytes:
    """`turn` is the page's own, from its reading. Raises Unreadable."""
    form = identify(path)
    if form not in ("pdf", "image"):
        raise Unsupported("only PDF files and scans have page images")
    image = _of_pdf(path, number) if form == "pdf" else page_as_read(path, number)
    if image is None:
        raise Unreadable(_NO_SUCH_PAGE)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image = _upright(image, turn)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(output := io.BytesIO(), "JPEG", quality=82)
    return output.getvalue()


def _of_pdf(path: Path, number: int) -> Image.Image | None:
    """PDFium applies the page's own rotation and crop box, as it did for the reader."""
    try:
        with closing(pdfium.PdfDocument(path)) as pdf:
            if number > len(pdf):
                return None
            pdf.init_forms()  # a documentation page may have its values only in form fields
            with closing(pdf[number - 1]) as page:
                image: Image.Image = page.render(scale=(LONGEST_SIDE - 0.5) / max(*page.get_size(), 1)).to_pil()
                return image.convert("RGB")
    except pdfium.PdfiumError as error:
        raise Unreadable("the PDF is damaged, or needs a password") from error


def _upright(image: Image.Image, turn: float) -> Image.Image:
    """In the reader's two steps, since only a steep skew makes the sheet grow."""
    quarters = 90 * round(turn / 90)
    for degrees in filter(None, (round(turn - quarters, 1), quarters)):
        image = Image.merge(image.mode, [turned(band, degrees) for band in image.split()])
    return image
