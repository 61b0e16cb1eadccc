"""The pictures of an image file, and those packed in a Word, PowerPoint, OpenDocument or EPUB file."""

import io
import re
import struct
import warnings
from collections.abc import Hashable
from pathlib import Path
from typing import IO

from PIL import Image

from engine.errors import Unreadable
from engine.reading.document import Document
from engine.reading.packages import open_package
from engine.reading.visuals.model import Placement, Raster, Visuals, count_words, text_area
from engine.reading.visuals.rasters import Gallery, sample_size

_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP")
_PICTURE = re.compile(r"(?!docProps/|Thumbnails/).*\.(?:png|jpe?g|gif|tiff?|bmp|webp)", re.IGNORECASE)
_DAMAGE = (OSError, SyntaxError, ValueError, TypeError, KeyError, EOFError, struct.error, Image.DecompressionBombError)
_POINTS_A_PIXEL = 0.75
_WIDEST = 468  # points: the text of a letter page
_FEWEST_WORDS_OF_A_SCAN = 20
_LEAST_SATURATION, _MOST_COLOUR_IN_A_SCAN = 100, 0.05


def visuals_of_package(path: Path, document: Document, thumbnails: bool) -> Visuals:
    visuals = Visuals(text_area=text_area(document))
    gallery = Gallery(visuals.omissions, thumbnails)
    with open_package(path) as package:
        for member in package.members:
            if not _PICTURE.fullmatch(member.filename):
                continue
            try:
                file = io.BytesIO(package.read(member.filename, is_markup=False))
            except Unreadable:
                file = io.BytesIO()  # it is then counted among those that could not be decoded
            if raster := _frame(gallery, (member.CRC, member.file_size), file, 0):
                _place(visuals, raster, None)
    return visuals


def visuals_of_image(path: Path, document: Document, thumbnails: bool) -> Visuals:
    visuals = Visuals(text_area=text_area(document))
    gallery = Gallery(visuals.omissions, thumbnails)
    with path.open("rb") as file:
        for index, words in enumerate(map(count_words, document.pages) if document.pages else [0]):
            raster = _frame(gallery, index, file, index)
            if raster and words >= _FEWEST_WORDS_OF_A_SCAN and not _is_colourful(raster):
                visuals.scanned_pages += 1
            elif raster:
                _place(visuals, raster, index + 1)
    return visuals


def _frame(gallery: Gallery, key: Hashable, file: IO[bytes], index: int) -> Raster | None:
    with warnings.catch_warnings(action="ignore"):  # of odd tags, and of sizes that the gallery checks
        try:
            image = Image.open(file, formats=_FORMATS)
            image.seek(index)
        except _DAMAGE:
            return gallery.raster(key, (0, 0), lambda: None)
        return gallery.raster(key, image.size, lambda: _decoded(image))


def _decoded(image: Image.Image) -> Image.Image | None:
    try:
        image.draft(None, sample_size(image.size))  # a JPEG file can be decoded at an eighth of its size
        image.load()
    except _DAMAGE:
        return None
    return image


def _place(visuals: Visuals, raster: Raster, page: int | None) -> None:
    scale = min(_POINTS_A_PIXEL, _WIDEST / max(raster.width, raster.height))
    visuals.images.append(Placement(raster, page, raster.width * scale, raster.height * scale))
    visuals.image_area += raster.width * raster.height * scale**2


def _is_colourful(raster: Raster) -> bool:
    channels = ((bytes.fromhex(name[1:]), share) for name, share in raster.colours.items())
    return sum(share for each, share in channels if max(each) - min(each) > _LEAST_SATURATION) > _MOST_COLOUR_IN_A_SCAN
