"""What a file shows besides its words, and the limits within which that is read."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.reading.document import Document, Page

MOST_IMAGES = 2000  # distinct ones
MOST_PIXELS_OF_AN_IMAGE = 80_000_000
MOST_PIXELS = 2_000_000_000
MOST_OBJECTS_OF_A_PAGE = 100_000
MOST_SEGMENTS_OF_A_PAGE = 200_000
MOST_SEGMENTS = 2_000_000
_AREA_OF_A_CHARACTER = 60  # square points, in type of 11 points


@dataclass(frozen=True, slots=True)
class Raster:
    digest: str  # of its sampled pixels, so the same however they are packed without loss
    look: str  # a coarse likeness, which outlasts resampling and lossy compression
    width: int  # in pixels
    height: int
    colours: dict[str, float]  # the share of each, by names such as "#ff3300"
    thumbnail: bytes = b""  # a JPEG file, if it was asked for


@dataclass(frozen=True, slots=True)
class Placement:
    raster: Raster
    page: int | None  # None where the format does not tell cheaply
    width: float  # in points
    height: float


@dataclass(frozen=True, slots=True)
class Strokes:
    """A page's paths. A curve is given by its control points, which move, scale and turn as it does."""

    points: NDArray[np.float64]  # a row of x and y for each
    starts: NDArray[np.bool_]  # whether the pen was lifted to reach it


@dataclass(slots=True)
class Visuals:
    images: list[Placement] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    text_area: float = 0.0  # square points, over all pages
    image_area: float = 0.0
    graphics_area: float = 0.0
    scanned_pages: int = 0  # pictures of text, which count as text and not as images
    looked: bool = True  # False for a format whose images are not read
    omissions: set[str] = field(default_factory=set)  # what was left out, each as a phrase


def text_area(document: Document) -> float:
    """An estimate, for formats that do not place their lines."""
    return _AREA_OF_A_CHARACTER * sum(len(line.text) for line in document.lines())


def count_words(page: Page) -> int:
    return sum(line.text.count(" ") + 1 for line in page.lines)
