import io
import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from engine.errors import NotADocument, TryAgain, Unreadable
from engine.reading import read
from engine.reading.document import Page
from engine.reading.ocr import find_tesseract
from engine.reading.scans.ink import find_ink, without_rules, without_specks
from engine.reading.scans.sightings import Row, Sighting, merge
from engine.reading.scans.straightening import find_skew
from tests.support.pdfs import PROSE, make_pdf

TESSERACT = find_tesseract()
needs_tesseract = pytest.mark.skipif(TESSERACT is None, reason="Tesseract is not installed")
TITLE = "Silt in the Lower Basin"
DPI = 200


def rendered(*lines):
    """The head of a page, 8.5 inches by 4."""
    pdf = pypdfium2.PdfDocument(make_pdf(lines))
    image = pdf[0].render(scale=DPI / 72, grayscale=True).to_pil().convert("L").crop((0, 0, 1700, 800))
    pdf.close()
    return image


PAGE = rendered((TITLE, 22, "bold"), "", "", *PROSE[:2])


class Camera:
    """Keeps what would have gone to OCR."""

    def __init__(self):
        self.shots = []

    def read(self, image, dpi, number):
        self.shots.append((image, dpi, number))
        return Page(number, ())


@pytest.fixture
def saved(tmp_path):
    def save(image, kind, **options):
        path = tmp_path / "file"
        image.save(path, kind, **options)
        return path

    return save


def shots(path, whole=False):
    camera = Camera()
    with pytest.raises(NotADocument):  # since the camera reads no words
        read(path, camera, whole=whole)
    return camera.shots


def assert_shows_the_page(image):
    assert image.size == PAGE.size
    assert np.asarray(ImageChops.difference(image, PAGE)).mean() < 1.5


def transparent():
    image = Image.new("RGBA", PAGE.size, "black")
    image.putalpha(ImageChops.invert(PAGE))
    return image


def exif(orientation):
    tags = Image.Exif()
    tags[274] = orientation
    return tags


@pytest.mark.parametrize(
    ("make", "kind", "options"),
    [
        (transparent, "PNG", {}),
        (lambda: PAGE.convert("RGB").quantize(16), "PNG", {}),
        (lambda: Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 200 + 9000), "PNG", {}),
        (lambda: PAGE.convert("CMYK"), "JPEG", {}),
        (lambda: PAGE.rotate(90, expand=True), "JPEG", {"exif": exif(6)}),
        (lambda: PAGE.rotate(90, expand=True), "TIFF", {"exif": exif(6)}),
        (lambda: PAGE.resize((1700, 400)), "TIFF", {"dpi": (200, 100)}),
        (lambda: PAGE.resize((1700, 400)).rotate(90, expand=True), "JPEG", {"dpi": (100, 200), "exif": exif(6)}),
        (lambda: PAGE.resize((1700, 400)).rotate(90, expand=True), "TIFF", {"dpi": (100, 200), "exif": exif(6)}),
    ],
)
def test_a_page_reaches_ocr_as_it_is_displayed(saved, make, kind, options):
    ((image, _, _),) = shots(saved(make(), kind, **options))
    assert_shows_the_page(image)


@pytest.mark.parametrize("stated", [(1, 1), (72, 72), (60_000, 60_000), (300, 1)])
def test_an_absurd_resolution_gives_way_to_the_width_of_a_letter(saved, stated):
    ((image, dpi, _),) = shots(saved(PAGE, "TIFF", dpi=stated))
    assert min(image.size) / dpi == pytest.approx(8.5)


def test_only_the_ends_of_a_long_tiff_are_read_unless_all_is_asked_for(saved):
    page = PAGE.convert("1", dither=Image.Dither.NONE)
    path = saved(
        page, "TIFF", save_all=True, append_images=[page.resize((170, 80)), *[page] * 11], compression="group4"
    )
    assert [number for _, _, number in shots(path)] == [1, 2, 3, 4, 5, 8, 9, 10, 11, 12]
    assert len(shots(path, whole=True)) == 12


def photograph():
    noise = np.random.default_rng(1).integers(0, 256, (400, 500), dtype=np.uint8)
    return Image.fromarray(noise).filter(ImageFilter.GaussianBlur(0.6)).resize((1000, 800))


@pytest.mark.parametrize("make", [photograph, lambda: PAGE.resize((340, 160)), lambda: Image.new("L", (900, 900), 255)])
def test_photographs_icons_and_blanks_are_refused_without_ocr(saved, make):
    with pytest.raises(NotADocument, match="picture"):
        read(saved(make(), "JPEG"), None)


def test_a_scan_without_tesseract_is_tried_again_later(saved):
    with pytest.raises(TryAgain, match="Tesseract is not installed"):
        read(saved(PAGE, "PNG"), None)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_truncated_image_is_refused(saved, kind):
    path = saved(PAGE, kind)
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(Unreadable, match="damaged or truncated"):
        read(path, None)


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    small = io.BytesIO()
    Image.new("1", (1, 1)).save(small, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + small.getvalue()[24:29]
    path = tmp_path / "huge.png"
    path.write_bytes(small.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + small.getvalue()[33:])
    with pytest.raises(Unreadable, match="more than 80 million pixels"):
        read(path, None)


@needs_tesseract
def test_a_scan_gives_measured_lines(saved):
    document = read(saved(PAGE, "PNG", dpi=(DPI, DPI)), TESSERACT)
    (page,) = document.pages
    title, first, second = page.lines
    assert (document.format, document.page_count, page.ocr, page.turn) == ("image", 1, True, 0)
    assert [line.text for line in page.lines] == [TITLE, *PROSE[:2]]
    assert (title.size, first.size) == (pytest.approx(22, rel=0.1), pytest.approx(11, rel=0.1))
    assert (title.bold, first.bold) == (True, False)
    assert title.region != first.region == second.region
    assert title.measured[0].box[0] == pytest.approx(60, abs=2)
    assert 0.5 < title.measured[0].confidence < 1


@needs_tesseract
def test_a_logo_is_refused_after_ocr(saved):
    with pytest.raises(NotADocument):
        read(saved(rendered(("Harbor Survey Bureau", 20), ("Department of Commerce", 14)), "PNG"), TESSERACT)


@needs_tesseract
@pytest.mark.parametrize("degrees", [90, 183, 270])
def test_a_page_is_turned_upright(degrees):
    page = TESSERACT.read(PAGE.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255), DPI, 1)
    assert page.lines[0].text == TITLE
    assert page.turn == pytest.approx(degrees, abs=0.4)
    assert page.width > page.height


@needs_tesseract
def test_a_spanish_negative_keeps_its_accents():
    if "spa" not in TESSERACT.languages:
        pytest.skip("Tesseract lacks Spanish")
    text = "Guía para la protección de los niños y del océano"
    assert TESSERACT.read(ImageChops.invert(rendered((text, 14))), DPI, 1).text == text


@needs_tesseract
def test_a_ruled_and_speckled_form_is_read():
    image = rendered("Report date", "March 2021", "", "Author", "Maria Okafor", "", "Number of pages", "148")
    draw = ImageDraw.Draw(image)
    for top in (172, 292, 412, 520):
        draw.line((160, top, 1500, top), width=3, fill=0)
    for left in (160, 900, 1500):
        draw.line((left, 172, left, 520), width=3, fill=0)
    for x, y in np.random.default_rng(2).integers((420, 0), (1700, 800), (300, 2)):
        draw.ellipse((x, y, x + 3, y + 3), fill=0)
    text = TESSERACT.read(image, DPI, 1).text
    assert all(value in text for value in ("March 2021", "Maria Okafor", "Number of pages", "148"))


@pytest.mark.parametrize("degrees", [0, 0.8, -4, 12])
def test_skew_is_measured(degrees):
    image = PAGE.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert find_skew(find_ink(image, DPI)) == pytest.approx(degrees, abs=0.25)


def test_rules_and_specks_go_and_the_print_stays():
    marked = PAGE.copy()
    draw = ImageDraw.Draw(marked)
    draw.rectangle((100, 100, 1600, 700), outline=0, width=3)
    draw.ellipse((800, 600, 812, 612), fill=0)
    clean = find_ink(PAGE, DPI)
    cleaned = without_specks(without_rules(find_ink(marked, DPI), DPI), DPI)
    assert np.count_nonzero(cleaned != clean) < np.count_nonzero(clean) / 100
    assert not cleaned[500:].any()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(arrays(bool, st.tuples(st.integers(1, 40), st.integers(1, 40))), st.sampled_from([5, 60, 300]))
def test_cleaning_never_adds_ink(ink, dpi):
    for cleaned in (without_rules(ink, dpi), without_specks(ink, dpi)):
        assert cleaned.shape == ink.shape
        assert not (cleaned & ~ink).any()


def row(top, *words):
    return Row([Sighting(text, (left, top, left + 20 * len(text), top + 30), sure) for text, left, sure in words], None)


def test_two_looks_are_merged_word_by_word():
    first = [row(0, ("TIDAL", 0, 0.9), ("CHAN", 120, 0.4), ("NELS", 205, 0.5)), row(200, ("Okafor", 0, 0.9))]
    second = [row(0, ("TIDAI", 0, 0.6), ("CHANNELS", 120, 0.9)), row(100, ("by", 40, 0.9), ("~x", 600, 0.3))]
    merged = [[word.text for word in each.words] for each in merge(first, second)]
    assert merged == [["TIDAL", "CHANNELS"], ["by"], ["Okafor"]]
