"""PDF pages drawn stroke by stroke, for layouts that a list of lines cannot give."""

import io

import pypdf
from reportlab.pdfgen.canvas import Canvas


def drawn(draw):
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    draw(canvas)
    canvas.save()
    return output.getvalue()


def put(canvas, text, x, y, size=11, font="Helvetica"):
    """`y` is the baseline, from the top of the page."""
    canvas.setFont(font, size)
    canvas.drawString(x, 792 - y, text)


def placed(strings):
    """A page of strings in the order given, each as the arguments of `put`."""
    return drawn(lambda canvas: [put(canvas, *each) for each in strings])


def edited(pdf, edit):
    output = io.BytesIO()
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    edit(writer)
    writer.write(output)
    return output.getvalue()
