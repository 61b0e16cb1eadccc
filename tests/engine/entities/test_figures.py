import io

import pytest
from PIL import Image

from engine.entities.figures import cropping, extractor
from engine.entities.figures.extractor import FigureExtractor
from engine.reading import read
from engine.reading.document import Document, Line, Page
from tests.support.layouts import NARROW, WIDE, Layout, source_of
from tests.support.pdfs import scanned


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path / "report.pdf")


def places(source):
    return [(figure.page, figure.box) for figure in FigureExtractor().extract(source)]


def at(page, *box):
    return page, pytest.approx(box, abs=5)


def picture(source, name):
    return Image.open(io.BytesIO(source.attached[name])).convert("RGB")


def test_a_photograph_is_cropped(layout):
    layout.prose(80, "The launch is shown in Fig. 1 at its mooring.").photograph(100, 200, 244, 272)
    source = layout.text(100, 290, "Figure 1. The launch.", size=8).prose(330).source()
    (figure,) = FigureExtractor().extract(source)
    assert (figure.label, figure.caption, figure.box) == ("Figure 1", "The launch.", (100, 200, 244, 272))
    assert [mention.sentence[-25:] for mention in figure.mentions] == ["in Fig. 1 at its mooring."]
    crop = picture(source, figure.image)
    assert (figure.image, crop.size) == ("figure-1.png", pytest.approx((308, 158), abs=2))
    assert [crop.getpixel(place) for place in ((1, 1), (8, 8), (299, 149))] == [(255, 255, 255), *[(0, 0, 128)] * 2]


def test_panels_and_their_lettering_are_one_picture_without_the_heading_over_it(layout):
    layout.prose(80).text(60, 175, "3 Results", size=12, bold=True)
    layout.chart(80, 190, 280, 280).chart(320, 190, 520, 280).chart(80, 310, 280, 400)
    layout.text(150, 412, "Station", size=7).text(60, 430, "Figure 1. Depths.", size=8).prose(470)
    assert places(layout.source()) == [at(1, 80, 190, 520, 414)]


def test_pictures_in_neighbouring_columns(layout):
    layout.chart(60, 100, 290, 200).text(60, 215, "Figure 1. Depths.", size=8).prose(250, count=20, line=NARROW)
    layout.chart(320, 100, 550, 300).text(320, 315, "Figure 2. Tides.", size=8).prose(350, left=320, line=NARROW)
    assert places(layout.source()) == [at(1, 60, 100, 290, 200), at(1, 320, 100, 550, 300)]


def test_captions_over_their_pictures(layout):
    layout.prose(80).text(60, 180, "Figure 1. Depths.", bold=True).chart(60, 200, 400, 300)
    layout.text(60, 315, "Figure 2. Tides.", bold=True).chart(60, 335, 400, 450).prose(490)
    assert places(layout.source()) == [at(1, 60, 200, 400, 300), at(1, 60, 335, 400, 450)]


def test_captions_in_the_margin(layout):
    layout.text(60, 108, "Fig. 1 Depths", "in the spring", size=8).photograph(200, 100, 540, 250)
    layout.text(60, 278, "Fig. 2 Tides", size=8).chart(200, 270, 540, 400).prose(440)
    assert places(layout.source()) == [at(1, 200, 100, 540, 250), at(1, 200, 270, 540, 400)]


def test_a_table_over_the_picture_is_left_out(layout):
    layout.text(60, 100, "Table 1. Soundings.", size=8).rule(60, 300, 106).cells(60, 118).rule(60, 300, 156)
    layout.chart(60, 185, 300, 300).text(60, 315, "Figure 1. Depths.", size=8).prose(350)
    assert places(layout.source()) == [at(1, 60, 185, 300, 300)]


def test_a_sideways_figure_is_turned_upright(layout):
    layout.prose(100, left=340, count=40, line=NARROW).photograph(60, 300, 160, 700)
    source = layout.text(180, 700, "Figure 1. The whole channel.", sideways=True).source()
    assert places(source) == [at(1, 60, 300, 160, 700)]
    width, height = picture(source, "figure-1.png").size
    assert width > 3 * height


@pytest.mark.parametrize("stamped", [True, False])
def test_a_manuscript_with_its_pictures_at_the_end(layout, stamped):
    layout.prose(80).text(60, 200, "Figure 1. Depths in spring.").text(60, 230, "Figure 2. Tides in the fall.")
    for number in (1, 2):
        layout.page().chart(60, 100, 500, 400).text(60, 760, f"Figure {number}" if stamped else "")
    figures = FigureExtractor().extract(layout.source())
    assert [figure.caption for figure in figures] == ["Depths in spring.", "Tides in the fall."]
    assert [(figure.page, figure.box) for figure in figures] == [at(2, 60, 100, 500, 400), at(3, 60, 100, 500, 400)]


def test_the_ink_of_a_scan(layout, tmp_path):
    page = layout.prose(80).chart(100, 200, 400, 350).text(100, 375, "Figure 1. Depths.").prose(420).document().pages[0]
    (tmp_path / "scan.pdf").write_bytes(scanned(layout.path.read_bytes()))
    document = Document("pdf", (Page(1, page.lines, page.width, page.height, ocr=True),))
    assert places(source_of(tmp_path / "scan.pdf", document)) == [at(1, 100, 200, 400, 350)]


def test_a_figure_with_no_picture_still_counts(layout, tmp_path):
    layout.prose(80).text(60, 180, "Figure 1. Depths.", bold=True).prose(210)
    (tmp_path / "page.html").write_text(f"<html><body><p>{WIDE}</p><p>Figure 1. Depths.</p></body></html>")
    for source in (layout.source(), source_of(tmp_path / "page.html", read(tmp_path / "page.html", None, whole=True))):
        assert [(each.label, each.box, each.image) for each in FigureExtractor().extract(source)] == [
            ("Figure 1", None, None)
        ]


def test_a_file_that_is_no_longer_a_pdf_gives_no_crop(tmp_path):
    (tmp_path / "bundle").write_bytes(b"not a PDF")
    page = Page(1, (Line("Figure 1. Depths.", (60, 300, 150, 310), 10),), 612, 792)
    (figure,) = FigureExtractor().extract(source_of(tmp_path / "bundle", Document("pdf", (page,))))
    assert (figure.label, figure.image) == ("Figure 1", None)


@pytest.mark.parametrize(("cap", "value", "kept"), [("MOST_CROPS", 1, 1), ("MOST_BYTES", 10, 0)])
def test_caps_on_crops(layout, monkeypatch, cap, value, kept):
    monkeypatch.setattr(extractor, cap, value)
    monkeypatch.setattr(cropping, "MOST_PIXELS", 10_000)
    layout.chart(60, 100, 400, 200).text(60, 215, "Figure 1. Depths.")
    source = layout.chart(60, 300, 400, 400).text(60, 415, "Figure 2. Tides.").source()
    assert len(FigureExtractor().extract(source)) == 2
    assert [picture(source, name).width < 200 for name in source.attached] == [True] * kept


def test_a_picture_close_under_a_table_is_found_without_the_cells(layout):
    layout.prose(80).text(100, 180, "Table 1. Depths.", size=8).cells(100, 196).photograph(100, 238, 300, 340)
    layout.text(100, 352, "(a) The launch", size=8).text(100, 366, "Figure 1. The boats.", size=8).prose(400)
    assert places(layout.source()) == [at(1, 100, 238, 300, 354)]


def test_a_picture_close_under_the_caption_that_ends_a_table(layout):
    layout.prose(80).cells(100, 180).text(100, 228, "Table 1. Depths.", size=8).photograph(100, 240, 300, 340)
    layout.text(100, 352, "(a) The launch", size=8).text(100, 366, "Figure 1. The boats.", size=8).prose(400)
    assert places(layout.source()) == [at(1, 100, 240, 300, 354)]
