"""Invented documents with prose, pictures and drawings, each made from a seed."""

import io
import random
import textwrap

from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.reading import read
from engine.reading.visuals import read_visuals
from engine.running_text import running_text
from grouping.similarity.profiles import profile_from

_SYLLABLES = [consonant + vowel for consonant in "bdlmnprst" for vowel in "aeio"]


def sentences(seed, count):
    """Of ten words each. Texts of different seeds have only function words in common."""
    chooser = random.Random(seed)
    vocabulary = ["".join(chooser.choices(_SYLLABLES, k=chooser.randint(3, 4))) for _ in range(300)]
    frame = "The {} of the {} was {} and {} in {}."
    return [frame.format(*chooser.choices(vocabulary, k=5)).replace(" the ", " ", 1) for _ in range(count)]


def picture(seed, size=(240, 180)):
    chooser = random.Random(seed)
    colours = [tuple(chooser.randrange(0, 256, 51) for _ in range(3)) for _ in range(4)]
    image = Image.new("RGB", (240, 180), colours[0])
    for number in range(9):
        x, y = chooser.randrange(190), chooser.randrange(130)
        ImageDraw.Draw(image).ellipse((x, y, x + 60, y + 50), fill=colours[1 + number % 3])
    return image.resize(size)


def encoded(image, form="PNG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def illustrated(text, pictures=(), *, cover=(), width=90, head=None, compressed=True):
    """Pictures (images, or the bytes of files) have a page of their own. Long words are hyphenated at a line's end."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True, pageCompression=compressed)
    for index, line in enumerate(cover):
        canvas.setFont("Helvetica-Bold", 12 if index else 22)
        canvas.drawString(60, 600 - 50 * index, line)
    if cover:
        canvas.showPage()
    lines = list(_hyphenated(textwrap.wrap(" ".join(text), width)))
    for start in range(0, len(lines), 40):
        canvas.setFont("Times-Roman", 11)
        for row, line in enumerate(lines[start : start + 40]):
            canvas.drawString(60, 670 - 14 * row, line)
        if head:
            canvas.drawString(60, 750, head)
            canvas.drawString(300, 40, str(canvas.getPageNumber()))
        canvas.showPage()
    for index, each in enumerate(pictures):
        source = ImageReader(io.BytesIO(each) if isinstance(each, bytes) else each)
        canvas.drawImage(source, 60 + 170 * (index % 3), 560 - 130 * (index // 3), 160, 120, mask="auto")
    if pictures:
        canvas.setFont("Helvetica-Bold", 24)  # with display type, the page is not taken for a scan
        canvas.drawString(60, 100, "Plates of the survey")
    canvas.save()
    return output.getvalue()


def _hyphenated(lines):
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if index % 3 == 0 and len(following) > 6 and following[:6].isalpha() and following[:6].islower():
            line, lines[index + 1] = f"{line} {following[:4]}-", following[4:]
        yield line


def profiled(folder, content):
    path = folder / f"file-{len(list(folder.iterdir()))}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    document = read(path, None, whole=True)
    return profile_from(path, document, running_text(document), read_visuals(path, document))
