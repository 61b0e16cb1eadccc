"""PDF pages with text and drawings at given places, in points from the top left corner."""

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.entities.body import body_of
from engine.entities.sections import find_sections
from engine.extractors.interface import Source
from engine.reading import read

WIDTH, HEIGHT = 612, 792
WIDE = "the crews sounded the channel at each of the stations and wrote down how much silt had come to rest there"
NARROW = "the crews sounded the channel at each of the stations"


class Layout:
    def __init__(self, path):
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), invariant=True)

    def text(self, left, baseline, *lines, size=10, bold=False, leading=1.2, sideways=False):
        self.canvas.saveState()
        self.canvas.translate(left, HEIGHT - baseline)
        self.canvas.rotate(90 * sideways)
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        for place, line in enumerate(lines):
            self.canvas.drawString(0, -place * size * leading, line)
        self.canvas.restoreState()
        return self

    def prose(self, baseline, *last, left=60, count=6, line=WIDE):
        return self.text(left, baseline, *[line] * count, *last)

    def chart(self, left, top, right, bottom):
        self.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top)
        self.canvas.line(left, HEIGHT - bottom, right, HEIGHT - top)
        return self

    def photograph(self, left, top, right, bottom, colour="navy"):
        picture = ImageReader(Image.new("RGB", (8, 8), colour))
        self.canvas.drawImage(picture, left, HEIGHT - bottom, right - left, bottom - top)
        return self

    def rule(self, left, right, height):
        self.canvas.line(left, HEIGHT - height, right, HEIGHT - height)
        return self

    def cells(self, left, baseline):
        for column in range(3):
            self.text(left + 70 * column, baseline, f"Reach {column}", "14.5", "12.1", "9.8", size=9)
        return self

    def page(self):
        self.canvas.showPage()
        return self

    def document(self):
        self.canvas.save()
        return read(self.path, None, whole=True)

    def source(self):
        return source_of(self.path, self.document())


def source_of(path, document):
    return Source(path, {"reading": document, "sections": find_sections(body_of(document))})
