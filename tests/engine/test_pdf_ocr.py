"""Which pages go to OCR. Without Tesseract such a page is marked unread, which tests the choice at no cost."""

import io
import random
import string

import pypdfium2
import pytest
from PIL import Image, ImageFilter
from pypdf.generic import DecodedStreamObject, NameObject
from reportlab.lib.utils import ImageReader

from engine.reading import legibility, read
from engine.reading.ocr import find_tesseract
from tests.support.drawing import drawn, edited, put
from tests.support.pdfs import PROSE, make_pdf

TESSERACT = find_tesseract()
needs_tesseract = pytest.mark.skipif(TESSERACT is None, reason="Tesseract is not installed")
TITLE = "Silt in the Lower Basin"
SHIFTED = str.maketrans(string.ascii_letters, string.ascii_letters[3:] + "abc")
IMPRINT = ["Harbor Survey Bureau, Office of Tides and Channels", "March 2021"]


@pytest.fixture
def first_page(tmp_path):
    def run(data, tesseract=None):
        (tmp_path / "file").write_bytes(edited(data, lambda writer: writer.append(io.BytesIO(make_pdf(PROSE)))))
        return read(tmp_path / "file", tesseract).pages[0]

    return run


def picture_of(lines, box=(0, 0, 612, 792)):
    with pypdfium2.PdfDocument(make_pdf(lines)) as pdf:
        return ImageReader(pdf[0].render(scale=2, grayscale=True).to_pil().crop([2 * side for side in box]))


def cover(artwork):
    def draw(canvas):
        artwork(canvas)
        put(canvas, IMPRINT[0], 60, 680, 12)
        put(canvas, IMPRINT[1], 60, 700, 12)

    return drawn(draw)


def pictured_title(size):
    return lambda canvas: canvas.drawImage(picture_of([(TITLE, size, "bold")], (0, 50, 612, 170)), 0, 520, 612, 120)


def outlined_title(canvas):
    """A square letter for each dark spot of the title, in one path."""
    image, path = picture_of([(TITLE, 30, "bold")], (50, 60, 450, 115))._image, canvas.beginPath()
    for y in range(image.height):
        for x in range(image.width):
            if image.getpixel((x, y)) < 128:
                path.rect(60 + x / 2, 600 - y / 2, 0.5, 0.5)
    canvas.drawPath(path, stroke=0, fill=1, fillMode=1)


def photograph(canvas):
    noise = Image.frombytes("L", (300, 300), random.Random(1).randbytes(90_000)).filter(ImageFilter.GaussianBlur(2))
    canvas.drawImage(ImageReader(noise), 60, 250, 490, 400)


def scan_over(layer):
    def draw(canvas):
        canvas.drawImage(picture_of(PROSE[:3]), 0, 0, 612, 792)
        text = canvas.beginText(60, 716)
        text.setFont("Helvetica", 11)
        text.setTextRenderMode(3)
        text.textLines(layer)
        canvas.drawText(text)

    return drawn(draw)


def wrongly_mapped(lines):
    """It looks right, but its map to Unicode is three letters out."""

    def edit(writer):
        pairs = "".join(f"<{code:02x}> <{ord(chr(code).translate(SHIFTED)):04x}>\n" for code in range(32, 127))
        stream = DecodedStreamObject()
        stream.set_data(f"begincmap\n95 beginbfchar\n{pairs}endbfchar\nendcmap".encode())
        fonts = [font.get_object() for font in writer.pages[0]["/Resources"]["/Font"].values()]
        fonts[-1][NameObject("/ToUnicode")] = writer._add_object(stream)

    return edited(make_pdf(lines), edit)


def stamped_scan(canvas):
    canvas.drawImage(picture_of(PROSE[:3]), 0, 0, 612, 792)
    put(canvas, IMPRINT[0], 60, 780, 8)


NOISE = [line.replace("e", "c~").replace("o", "0") for line in PROSE[:3]]
PAGES = {
    "wrong map": (lambda: wrongly_mapped(PROSE[:3]), PROSE[:3]),
    "wrong map in the title": (lambda: wrongly_mapped([(TITLE, 24, "bold"), *PROSE[:3]]), [TITLE, *PROSE[:3]]),
    "poor earlier OCR": (lambda: scan_over(NOISE), PROSE[:3]),
    "stamped scan": (lambda: drawn(stamped_scan), [*PROSE[:3], IMPRINT[0]]),
    "pictured title": (lambda: cover(pictured_title(28)), [TITLE, *IMPRINT]),
    "large pictured title": (lambda: cover(pictured_title(50)), [TITLE, *IMPRINT]),
    "outlined title": (lambda: cover(outlined_title), [TITLE, *IMPRINT]),
}


@needs_tesseract
@pytest.mark.parametrize("name", PAGES)
def test_what_the_layer_lacks_is_read_by_ocr(first_page, name):
    make, expected = PAGES[name]
    page = first_page(make(), TESSERACT)
    assert (page.ocr, [line.text for line in page.lines]) == (True, expected)


@needs_tesseract
def test_a_layer_that_ocr_cannot_better_is_kept(first_page):
    codes = ["Qxk Wbzz Jvvy Kwpq Zzyx Bmfk Vwxq Gjkz Pfwb Hkvz"] * 2
    assert first_page(make_pdf(codes)).unread
    page = first_page(make_pdf(codes), TESSERACT)
    assert (page.ocr, [line.text for line in page.lines]) == (False, codes)


@pytest.mark.parametrize(
    "make",
    [
        lambda: cover(photograph),
        lambda: cover(lambda canvas: [pictured_title(28)(canvas), put(canvas, TITLE, 60, 400, 24)]),
        lambda: cover(lambda canvas: canvas.grid(range(60, 500, 10), range(200, 700, 10))),
        lambda: scan_over(PROSE[:3]),
        lambda: make_pdf([f"Chapter {number} {'…' * 30} {number}" for number in range(9)]),
    ],
    ids=["photograph", "real title", "ruled", "good earlier OCR", "leaders"],
)
def test_a_sound_page_needs_no_ocr(first_page, make):
    assert not first_page(make()).unread


def test_a_cover_says_where_its_pictures_are(first_page):
    def nested(canvas):
        canvas.beginForm("art")
        photograph(canvas)
        canvas.endForm()
        canvas.saveState()
        canvas.translate(10, 20)
        canvas.doForm("art")
        canvas.restoreState()

    assert first_page(cover(photograph)).pictures == ((60, 142, 550, 542),)
    assert first_page(cover(nested)).pictures == ((70, 122, 560, 522),)


@pytest.mark.parametrize(
    "text",
    [
        "Las cuadrillas midieron la profundidad del canal en cada una de las cuarenta estaciones de la cuenca.",
        "Các đội khảo sát đã đo độ sâu của luồng tại mỗi trạm trong lưu vực và ghi lại kết quả vào tháng ba.",
        "Ekip yo te mezire pwofondè kanal la nan chak estasyon ki nan basen an, epi yo ekri kisa yo jwenn.",
        "Бригады измерили глубину канала на каждой из сорока станций бассейна (HSB, NOAA, PDF).",
        "调查人员在流域内的四十个站点分别测量了航道的深度，结果表明下游淤积的速度比预期的更快，需要尽早疏浚。",
        " ".join(f"wpp{port} = (wsp{port}+dpinf)/qcalc" for port in range(40)),
        " ".join(f"{row * 7.31:.2f} (0.{row})" for row in range(40)),
    ],
    ids=["Spanish", "Vietnamese", "Haitian", "Russian", "Chinese", "program", "figures"],
)
def test_other_languages_and_tables_are_not_garbage(text):
    assert not legibility.is_garbled(text)


def test_no_shift_of_the_alphabet_passes_for_text():
    letters, text = string.ascii_lowercase, " ".join(PROSE[:3]).lower()
    shifted = (text.translate(str.maketrans(letters, letters[by:] + letters[:by])) for by in range(26))
    assert [by for by, each in enumerate(shifted) if not legibility.is_garbled(each)] == [0]
