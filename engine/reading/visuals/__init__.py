"""The second pass over a file: its images and drawings, and how much of its pages each kind of content covers."""

from pathlib import Path

from engine.reading import formats
from engine.reading.document import Document
from engine.reading.visuals.model import Visuals, text_area

_PACKAGES = ("docx", "pptx", "odt", "odp", "epub")


def read_visuals(path: Path, document: Document, *, thumbnails: bool = False) -> Visuals:
    """`document` is the same file, read whole. The bytes are untrusted, so call this in a capped worker."""
    # Not `document.format`, which for a ZIP file is that of the document in it.
    form = formats.identify(path)
    if form == "pdf":
        from engine.reading.visuals.pdf import visuals_of_pdf

        return visuals_of_pdf(path, document, thumbnails)
    if form == "image" or form in _PACKAGES:
        from engine.reading.visuals.files import visuals_of_image, visuals_of_package

        return (visuals_of_image if form == "image" else visuals_of_package)(path, document, thumbnails)
    return Visuals(text_area=text_area(document), looked=False)
