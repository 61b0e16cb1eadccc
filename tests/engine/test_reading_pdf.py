import io

import pypdf
import pytest

from engine.errors import TryAgain, Unreadable
from engine.reading import read
from engine.reading.ocr import Tesseract, find_tesseract
from tests.support.drawing import drawn, edited
from tests.support.pdfs import PROSE, encrypted, make_pdf, make_report, scanned

TESSERACT = find_tesseract()
needs_tesseract = pytest.mark.skipif(TESSERACT is None, reason="Tesseract is not installed")


@pytest.fixture
def reading(tmp_path):
    def run(data, tesseract=None):
        path = tmp_path / "no-suffix"
        path.write_bytes(data)
        return read(path, tesseract)

    return run


def texts(document):
    return [line.text for line in document.lines()]


def test_lines_have_their_type_and_place(reading):
    document = reading(make_pdf([("Harbor Silt", 20, "bold"), "A plain line"], title="Silt", author="Clerk"))
    title, plain = document.lines()
    assert (title.text, title.size, title.bold) == ("Harbor Silt", 20, True)
    assert (plain.text, plain.size, plain.bold) == ("A plain line", 11, False)
    assert title.box == pytest.approx((60, 70, 162, 92), abs=3)
    assert (document.embedded("title"), document.embedded("subject", "author")) == ("Silt", "Clerk")


def test_only_the_ends_of_a_long_file_are_read(reading):
    document = reading(make_pdf(*[[f"Leaf {number}"] for number in range(1, 31)]))
    assert [page.number for page in document.pages] == [1, 2, 3, 4, 5, 26, 27, 28, 29, 30]
    assert (document.page_count, document.pages[-1].text) == (30, "Leaf 30")


def test_a_size_set_by_the_matrix_is_the_size_seen(reading):
    def draw(canvas):
        canvas.scale(18, 18)
        canvas.setFont("Helvetica", 1)
        canvas.drawString(4, 30, "Harbor Silt")

    assert [line.size for line in reading(drawn(draw)).lines()] == [18]


@pytest.mark.parametrize(("rotation", "origin"), [(0, (0, 0)), (90, (612, 0)), (180, (612, 792)), (270, (0, 792))])
def test_boxes_are_those_of_the_page_as_displayed(reading, rotation, origin):
    def draw(canvas):
        canvas.translate(*origin)
        canvas.rotate(rotation)
        canvas.setFont("Helvetica-Bold", 20)
        canvas.drawString(60, (612 if rotation % 180 else 792) - 88, "Harbor Silt")

    (page,) = reading(edited(drawn(draw), lambda writer: writer.pages[0].rotate(rotation))).pages
    assert page.width == (792 if rotation % 180 else 612)
    assert page.lines[0].box == pytest.approx((60, 70, 162, 92), abs=3)
    assert not page.lines[0].turned


def test_a_crop_moves_the_origin_and_hides_what_is_outside(reading):
    def crop(writer):
        writer.pages[0].cropbox = pypdf.generic.RectangleObject((50, 0, 612, 690))

    (line,) = reading(edited(make_pdf(["Printer's slug", *[""] * 4, "Kept"]), crop)).lines()
    assert line.text == "Kept"
    assert line.box[:2] == pytest.approx((10, 36), abs=3)


def test_a_watermark_is_marked_as_turned(reading):
    def draw(canvas):
        canvas.drawString(60, 700, "Level")
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT")

    assert {line.text: line.turned for line in reading(drawn(draw)).lines()} == {"Level": False, "DRAFT": True}


def test_columns_on_one_baseline_stay_apart(reading):
    def draw(canvas):
        canvas.drawString(60, 700, "Harbor Survey Bureau")
        canvas.drawString(450, 700, "March 2021")

    assert texts(reading(drawn(draw))) == ["Harbor Survey Bureau", "March 2021"]


def test_a_raised_ending_stays_in_its_line(reading):
    def draw(canvas):
        text = canvas.beginText(60, 700)
        for words, size, rise in (("The 40", 12, 0), ("th", 7, 5), (" survey of the basin", 12, 0)):
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert texts(reading(drawn(draw))) == ["The 40th survey of the basin"]


def test_a_hyphen_at_the_end_of_a_line_is_kept(reading):
    assert texts(reading(make_pdf(["The depth of the chan-", "nel was measured"]))) == [
        "The depth of the chan-",
        "nel was measured",
    ]


def test_an_accent_set_apart_joins_its_letter(reading):
    assert texts(reading(make_pdf(["Jos´e Mu˜noz"]))) == ["José Muñoz"]


def test_fields_to_fill_in_are_counted(reading):
    def draw(canvas):
        canvas.drawString(60, 700, "Application")
        canvas.acroForm.textfield(name="name", x=60, y=600)
        canvas.showPage()

    assert reading(drawn(draw)).form_fields == 1


def test_a_file_that_opens_without_a_password_is_read(reading):
    assert texts(reading(encrypted(make_pdf(["Harbor Silt"]), password=""))) == ["Harbor Silt"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (make_report("Silt")[:-400], "truncated"),
        (encrypted(make_pdf(PROSE)), "password"),
        (b"%PDF-1.4\nnothing of use\n%%EOF\n", "damaged"),
    ],
    ids=["empty", "truncated", "encrypted", "damaged"],
)
def test_a_bad_file_is_refused_with_its_reason(reading, data, reason):
    with pytest.raises(Unreadable, match=reason):
        reading(data)


@needs_tesseract
def test_a_scan_is_read_by_ocr(reading):
    (page,) = reading(scanned(make_report("Silt in the Lower Basin")), TESSERACT).pages
    title = max(page.lines, key=lambda line: line.size)
    assert page.ocr
    assert title.text == "Silt in the Lower Basin"
    assert title.size == pytest.approx(22, abs=3)
    assert title.box[0] == pytest.approx(60, abs=3)


def test_a_scan_without_tesseract_is_tried_again_later(reading):
    with pytest.raises(TryAgain, match="Tesseract is not installed"):
        reading(scanned(make_report("Silt")))


def test_a_scanned_cover_without_tesseract_is_marked_unread(reading):
    cover = io.BytesIO(scanned(make_report("Silt")))
    document = reading(edited(make_pdf(PROSE), lambda writer: writer.merge(0, cover)))
    assert [page.unread for page in document.pages] == [True, False]


def test_a_blank_page_needs_no_ocr(reading):
    assert [page.unread for page in reading(make_pdf([], PROSE)).pages] == [False, False]


def test_a_tesseract_that_has_gone_is_tried_again_later(reading, tmp_path):
    with pytest.raises(TryAgain, match="Tesseract failed"):
        reading(scanned(make_report("Silt")), Tesseract(str(tmp_path / "gone"), "5", "eng"))


def test_a_missing_tesseract_is_not_found():
    assert find_tesseract("no-such-ocr-program") is None
