"""Real PDF files, made from a few lines of text."""

import io

import pypdf
import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

PROSE = [
    "The survey crews measured the depth of the channel at each of the forty stations in the basin.",
    "Their readings show that the lower reaches have filled with silt faster than was expected.",
    "This study describes the methods that were used and what the results mean for the harbor.",
] * 6
_made = {}


def make_pdf(*pages, title="", author=""):
    """Each page is a list of lines: a string (11 points), or (text, size), or (text, size, "bold"). "" leaves a gap."""
    pages = [list(lines) for lines in pages]
    if (key := repr((pages, title, author))) not in _made:
        _made[key] = _typeset(pages, title, author)
    return _made[key]


def _typeset(pages, title, author):
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor(author)
    canvas.setSubject("")
    for lines in pages:
        y = 730
        for line in lines:
            text, size, *bold = (line, 11) if isinstance(line, str) else line
            y -= size * 1.3
            canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
            canvas.drawString(60, y, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def make_report(
    title, *, number="HSB-TR-2021-04", date="March 2021", by="Maria T. Okafor and Daniel Reyes", body=PROSE
):
    """A technical report of the invented Harbor Survey Bureau, with a cover and a table of contents."""
    cover = [(number, 12), "", "", (title, 22, "bold"), "", "", (f"By {by}", 13), "", (date, 13), *[""] * 20]
    cover += [("Harbor Survey Bureau", 13), ("U.S. Department of Commerce", 13)]
    contents = [("Table of Contents", 14, "bold"), "Abstract .......... 1", "1 Introduction .......... 2"]
    contents += ["2 Methods and results .......... 3", "References .......... 4"]
    chapters = [[(heading, 14, "bold"), *body] for heading in ("Abstract", "1 Introduction", "References")]
    return make_pdf(cover, contents, *chapters)


def scanned(pdf, pages=1):
    """The first pages as pictures, with no text layer."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    source = pypdfium2.PdfDocument(pdf)
    for index in range(pages):
        picture = source[index].render(scale=200 / 72, grayscale=True).to_pil()
        canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)
        canvas.showPage()
    source.close()
    canvas.save()
    return output.getvalue()


def encrypted(pdf, password="secret"):
    output = io.BytesIO()
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    writer.encrypt(user_password=password, owner_password="owner")
    writer.write(output)
    return output.getvalue()
