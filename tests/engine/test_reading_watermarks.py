"""The watermarks, links and emphasis of PDF and Word files."""

import io
import zipfile

import pypdf
import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject, TextStringObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.reading import read
from engine.reading.document import Anchor
from engine.reading.ocr import Tesseract, find_tesseract
from tests.support.offices import NAMESPACES, make_docx, para, run, zipped
from tests.support.pdfs import PROSE

LONG = "DRAFT - Do Not Cite or Quote"
TESSERACT = find_tesseract()
needs_tesseract = pytest.mark.skipif(TESSERACT is None, reason="Tesseract is not installed")


@pytest.fixture
def reading(tmp_path):
    def run(content, tesseract=None):
        (path := tmp_path / "file").write_bytes(content)
        return read(path, tesseract)

    return run


def pdf_with(draw, *, pages=1, after=0, prose=PROSE * 2, angle=0, grey=0.75):
    """`draw` is called with the origin in the middle of each page, after so many lines of prose."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    for _ in range(pages):
        for place, line in enumerate([*prose, ""]):
            if place == after:
                canvas.saveState()
                canvas.translate(306, 396)
                canvas.rotate(angle)
                canvas.setFillGray(grey)
                draw(canvas)
                canvas.restoreState()
            canvas.drawString(50, 730 - 18 * place, line)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def typed(text, size, y=0):
    def draw(canvas):
        canvas.setFont("Helvetica", size)
        canvas.drawCentredString(0, y, text)

    return draw


def letter_by_letter(canvas):
    canvas.setFont("Helvetica", 44)
    for place, letter in enumerate(LONG):
        canvas.drawString(canvas.stringWidth(LONG[:place]) - 300, 0, letter.strip())


def in_a_form(canvas):
    if not canvas.hasForm("mark"):
        canvas.beginForm("mark", -50, -50, 50, 50)
        typed("BORRADOR", 8)(canvas)
        canvas.endForm()
    canvas.scale(9, 9)
    canvas.doForm("mark")


def marked(draw, subtype="Watermark"):
    def draw_marked(canvas):
        canvas.addLiteral(f"/Artifact <</Type /Pagination /Subtype /{subtype}>> BDC")
        draw(canvas)
        canvas.addLiteral("EMC")

    return draw_marked


def lettering():
    image = Image.new("L", (440, 130), 255)
    ImageDraw.Draw(image).text((220, 65), "DRAFT", 200, ImageFont.load_default(120), "mm")
    return image


def pictured(canvas):
    canvas.drawImage(ImageReader(lettering()), -220, -65, 440, 130)


def outlined(canvas):
    path, image = canvas.beginPath(), lettering()
    for y in range(0, 130, 2):
        for x in range(0, 440, 2):
            if image.getpixel((x, y)) < 228:
                path.rect(x - 220, 65 - y, 2.5, 2.5)
    canvas.drawPath(path, stroke=0, fill=1, fillMode=1)


def annotated(subtype, appearance=None, **entries):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf_with(lambda canvas: None)))
    corners = ArrayObject(map(NumberObject, (0, 0, 612, 792)))
    entries |= {"Subtype": NameObject(subtype), "Rect": corners}
    if appearance:
        form = DecodedStreamObject()
        form.set_data(appearance)
        form.update({NameObject("/BBox"): corners, NameObject("/Resources"): writer.pages[0]["/Resources"]})
        entries["AP"] = DictionaryObject({NameObject("/N"): writer._add_object(form)})
    writer.add_annotation(0, DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()}))
    writer.write(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize("after", [0, 18, 36])
@pytest.mark.parametrize("angle", [45, -30])
@pytest.mark.parametrize(
    ("draw", "text"), [(typed("DRAFT", 100), "DRAFT"), (letter_by_letter, LONG), (in_a_form, "BORRADOR")]
)
def test_diagonal_type_is_a_watermark(reading, draw, text, angle, after):
    assert reading(pdf_with(draw, pages=2, angle=angle, after=after)).watermarks == (text,)


def test_level_type_is_one_if_it_is_marked_or_pale(reading):
    assert reading(pdf_with(marked(typed("For review only", 30)), grey=0)).watermarks == ("For review only",)
    assert reading(pdf_with(typed("SAMPLE", 90))).watermarks == ("SAMPLE",)
    assert reading(pdf_with(typed("SAMPLE", 90), prose=[], pages=2)).watermarks == ("SAMPLE",)


@pytest.mark.parametrize(
    ("draw", "options"),
    [
        (typed("Annual Report", 40, y=280), {"angle": 90}),
        (typed("Depth in metres", 10), {"angle": 45}),
        (typed("Harbor Silt", 70), {"grey": 0}),
        (typed("Harbor Silt", 70), {"grey": 1}),
        (typed("Harbor Silt", 70), {"prose": []}),
        (marked(typed("Fact Sheet", 30, y=350), "Header"), {}),
        (marked(typed("What the crews found", 30), "Footer"), {"prose": []}),
    ],
    ids=["spine", "chart label", "black title", "white title", "pale title", "running head", "mistagged slide"],
)
def test_what_is_no_watermark(reading, draw, options):
    assert reading(pdf_with(draw, **options)).watermarks == ()


def test_stamp_and_watermark_annotations(reading):
    assert reading(annotated("/Stamp", Name=NameObject("/Draft"))).watermarks == ("DRAFT",)
    assert reading(annotated("/Stamp", Name=NameObject("/SBForComment"))).watermarks == ("FOR COMMENT",)
    assert reading(annotated("/Watermark", Contents=TextStringObject("Sample"))).watermarks == ("Sample",)
    assert reading(annotated("/Watermark", b"BT /F1 90 Tf (VOID) Tj ET")).watermarks == ("VOID",)
    assert reading(annotated("/Stamp", Name=NameObject("/Draft"), F=NumberObject(2))).watermarks == ()
    assert reading(annotated("/Stamp", Name=NameObject("/#a1b2"))).watermarks == ()


@needs_tesseract
@pytest.mark.parametrize(
    "pdf",
    [
        lambda: pdf_with(pictured, pages=2, angle=45),
        lambda: pdf_with(marked(outlined), angle=55),
        lambda: annotated("/Watermark", b"BT /F1 120 Tf 0.7 g 100 400 Td <4452414654> Tj ET"),
    ],
    ids=["picture", "outlines", "annotation"],
)
def test_a_watermark_without_text_is_read_by_ocr(reading, pdf):
    document, plain = reading(pdf(), TESSERACT), reading(pdf())
    assert (document.watermarks, plain.watermarks) == (("DRAFT",), ())
    assert document.pages == plain.pages


@needs_tesseract
def test_a_picture_on_one_page_is_a_figure(reading):
    assert reading(pdf_with(pictured), TESSERACT).watermarks == ()


def test_failing_ocr_of_a_watermark_costs_no_document(reading, tmp_path):
    document = reading(pdf_with(pictured, pages=2), Tesseract(str(tmp_path / "missing"), "5", "eng"))
    assert (document.watermarks, document.page_count) == ((), 2)


def test_a_pdf_gives_its_links_to_the_web(reading):
    def draw(canvas):
        for y, text in ((0, "the full"), (-14, "report")):
            canvas.drawString(0, y, text)
            canvas.linkURL("https://harbor.example/silt.pdf", (-1, y - 3, 40, y + 11), relative=1)
        canvas.drawString(45, 0, "and more")
        canvas.linkURL("mailto:silt@harbor.example", (45, -3, 90, 11), relative=1)
        canvas.bookmarkPage("top")
        canvas.linkRect("", "top", (0, 50, 40, 60))

    assert reading(pdf_with(draw, prose=[])).anchors == (Anchor("the full report", "https://harbor.example/silt.pdf"),)


def test_a_word_file_gives_its_watermark_links_and_emphasis(reading):
    link = f'<w:hyperlink r:id="link">{run("the data")}</w:hyperlink><w:hyperlink w:anchor="a">{run("!")}</w:hyperlink>'
    body = para("It is ", more=run("not ", "<w:b/>") + run("final", "<w:i/>") + run(". See ") + link)
    archive = zipfile.ZipFile(io.BytesIO(make_docx(body, para("All ", "Strong", more=run("bold")))))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    shape = '<w:pict><v:shape><v:textpath on="t"/><v:textpath string="DRAFT"/></v:shape></w:pict>'
    parts["word/header.xml"] = f"<w:hdr {NAMESPACES}><w:p><w:r>{shape}</w:r></w:p></w:hdr>"
    relations = "word/_rels/document.xml.rels"
    parts[relations] = parts[relations].replace("</", '<Relationship Id="link" Target="../a%20b.csv"/></')
    document = reading(zipped(parts))
    assert (document.watermarks, document.emphasis) == (("DRAFT",), ("not final",))
    assert document.anchors == (Anchor("the data", "../a%20b.csv"),)


def test_rtf_gives_its_emphasis(reading):
    assert reading(rb"{\rtf1 It is {\b not final} yet.\par {\i All italic}\par}").emphasis == ("not final",)
