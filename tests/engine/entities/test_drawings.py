import io
import zipfile

import pypdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.entities.drawings import Drawings
from engine.entities.drawn import Drawn
from engine.reading import read
from tests.support.pdfs import PROSE


def saved(tmp_path, draw):
    canvas = Canvas(str(tmp_path / "drawn.pdf"), pagesize=(600, 800))
    draw(canvas)
    for index, text in enumerate(PROSE[:3]):
        canvas.drawString(100, 700 - 14 * index, text)
    canvas.save()
    return tmp_path / "drawn.pdf"


def drawn_in(path):
    with Drawings(path, read(path, None, whole=True)) as found:
        return found.on(1)


def near(*boxes):
    return [pytest.approx(box, abs=1.1) for box in boxes]


def test_rules_are_lines_thin_rectangles_or_parts_of_a_path(tmp_path):
    def draw(canvas):
        canvas.line(100, 600, 300, 600)
        canvas.rect(100, 500, 200, 0.5, stroke=0, fill=1)
        canvas.lines([(100, 400, 300, 400), (100, 300, 100, 400), (100, 300, 300, 400)])

    drawn = drawn_in(saved(tmp_path, draw))
    assert drawn.horizontal == near((100, 200, 300, 200), (100, 300, 300, 300), (100, 400, 300, 400))
    assert drawn.vertical == near((100, 400, 100, 500))


def test_a_white_box_is_no_shade(tmp_path):
    def draw(canvas):
        for grey, bottom in (1, 500), (0.8, 400):
            canvas.setFillGray(grey)
            canvas.rect(100, bottom, 200, 20, stroke=0, fill=1)

    drawn = drawn_in(saved(tmp_path, draw))
    assert drawn.shades == drawn.shapes == near((100, 380, 300, 400))


def test_a_picture_in_a_form_is_placed_and_clipped(tmp_path):
    def draw(canvas):
        canvas.beginForm("inner")
        window = canvas.beginPath()
        window.rect(0, 0, 50, 100)
        canvas.clipPath(window, stroke=0)
        canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 100, 100)
        canvas.endForm()
        canvas.saveState()
        canvas.translate(200, 300)
        canvas.doForm("inner")
        canvas.restoreState()

    drawn = drawn_in(saved(tmp_path, draw))
    assert drawn.pictures == near((200, 400, 250, 500))
    assert len(drawn.forms) == 1


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_are_in_the_frame_of_the_lines(tmp_path, rotation):
    path = saved(tmp_path, lambda canvas: canvas.line(100, 715, 300, 715))
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(path.read_bytes()))
    writer.pages[0].rotate(rotation).cropbox = pypdf.generic.RectangleObject((30, 40, 590, 780))
    writer.write(path)
    document = read(path, None, whole=True)
    with Drawings(path, document) as found:
        with found.page(1):  # which must leave it unturned
            pass
        assert found.on(1).horizontal == near((70, 65, 270, 65))
    assert document.pages[0].lines[0].box[0] == pytest.approx(70, abs=1)


def test_a_page_is_walked_once_and_only_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.entities.drawn.MOST_OBJECTS", 5)
    path = saved(tmp_path, lambda canvas: [canvas.line(0, y, 99, y) for y in range(10, 200, 10)])
    document = read(path, None, whole=True)
    with Drawings(path, document) as found:
        drawn = found.on(1)
    assert (len(drawn.horizontal), drawn.capped) == (5, True)
    assert Drawings(tmp_path / "gone", document).on(1) is drawn


def test_a_pdf_in_an_archive_has_no_drawings(tmp_path):
    with zipfile.ZipFile(tmp_path / "packed", "w") as archive:
        archive.write(saved(tmp_path, lambda canvas: canvas.line(0, 9, 99, 9)), "drawn.pdf")
    assert drawn_in(tmp_path / "packed") == Drawn()
