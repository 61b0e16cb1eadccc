"""Tables on pages that are drawn here. Heights are points from the top of the page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from engine.entities.drawn import Drawn
from engine.entities.model import Paragraph, Section
from engine.entities.tables import extractor
from engine.entities.tables.bounds import area_under
from engine.entities.tables.extractor import TableExtractor
from engine.entities.tables.grids import grid_in
from engine.entities.tables.sheets import sheet_of
from engine.extractors.interface import Source
from engine.reading import read
from engine.reading.document import Line
from tests.support.pdfs import PROSE

DEPTHS = (
    ("Station", "Depth (m)", "Silt (%)"),
    ("North pier", "12.5", "40"),
    ("Ferry slip", "8.1", ""),
    ("Outer buoy", "21.0", "7"),
)
TIDES = (("Month", "High", "Low"), ("March", "3.1", "0.4"), ("April", "2.9", "0.6"))
CAPTION = "Table 1. Depths at the stations."


class Printer:
    def __init__(self, path):
        self.path, self.canvas = path, Canvas(str(path), pagesize=(612, 792))

    def text(self, x, y, text, size=9, font="Helvetica"):
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, 792 - y, text)

    def prose(self, y, lines=4, x=72, width=468):
        for index, text in enumerate(simpleSplit(" ".join(PROSE), "Times-Roman", 11, width)[:lines]):
            self.text(x, y + 13 * index, text, 11, "Times-Roman")

    def rows(self, y, rows, xs=(80, 220, 330), pitch=14, **style):
        for index, row in enumerate(rows):
            for x, text in zip(xs, row, strict=True):
                self.text(x, y + pitch * index, text, **style)

    def rules(self, *ys, left=72, right=420):
        self.canvas.lines([(left, 792 - y, right, 792 - y) for y in ys])

    def walls(self, *xs, top, bottom):
        self.canvas.lines([(x, 792 - top, x, 792 - bottom) for x in xs])

    def ruled(self, y, rows, xs=(80, 220, 330), right=420):
        self.rows(y + 11, rows, xs)
        self.rules(y, y + 15, y + 14 * len(rows) + 2, left=xs[0] - 8, right=right)

    def tables(self, sections=()):
        self.canvas.save()
        document = read(self.path, None, whole=True)
        return TableExtractor().extract(Source(self.path, {"reading": document, "sections": sections}))

    def cells(self):
        return [table.cells for table in self.tables()]


@pytest.fixture
def page(tmp_path):
    printer = Printer(tmp_path / "tables.pdf")
    printer.prose(80)
    return printer


def test_a_journals_table_has_its_caption_box_and_mentions_but_not_its_notes(page):
    page.text(72, 160, CAPTION)
    page.ruled(170, DEPTHS)
    page.rows(240, [("Note: at low water.", "n = 3", "")], size=7)
    page.prose(270)
    page.rules(740)
    (table,) = page.tables((Section("Results", paragraphs=(Paragraph("Table 1 gives the depths."),)),))
    assert (table.label, table.caption, table.page, table.cells) == ("Table 1", "Depths at the stations.", 1, DEPTHS)
    assert table.box == pytest.approx((72, 170, 420, 228), abs=2)
    assert [mention.section for mention in table.mentions] == ["Results"]


def test_a_grid_joins_the_lines_of_a_cell_and_puts_a_span_in_its_first_cell(page):
    page.text(72, 160, CAPTION)
    page.text(80, 192, "Station")
    page.text(320, 182, "Depth")
    page.rows(200, [("", "Spring", "Autumn")])
    page.rows(218, [("North", "1", "2"), ("Pier", "", "")], pitch=11)
    page.rows(248, [("Slip", "3", "4")])
    page.rules(170, 206, 236, 254)
    page.rules(188, left=210)
    page.walls(72, 210, 420, top=170, bottom=254)
    page.walls(310, top=188, bottom=254)
    header = ("Station", "Depth", ""), ("", "Spring", "Autumn")
    assert page.cells() == [(*header, ("North Pier", "1", "2"), ("Slip", "3", "4"))]


def test_a_short_rule_shows_what_a_header_spans(page):
    page.text(72, 160, CAPTION)
    page.text(335, 181, "Survey")
    page.rows(198, DEPTHS)
    page.rules(170, 202, 246)
    page.rules(186, left=215)
    assert page.cells() == [(("", "Survey", ""), *DEPTHS)]


def test_shading_parts_rows(page):
    rows = [("Gear", "Use"), ("Lead line", "Shoals"), ("", "Locks"), ("Sonar", "Channels"), ("Pole", "Creeks")]
    page.text(72, 160, CAPTION)
    page.canvas.setFillGray(0.9)
    for top, height in (170, 14), (212, 14):
        page.canvas.rect(72, 792 - top - height, 348, height, stroke=0, fill=1)
    page.canvas.setFillGray(0)
    page.rows(180, rows, (80, 220))
    page.rules(240, 254)
    page.rows(250, [("Diver", "Piers")], (80, 220))
    assert page.cells() == [(rows[0], ("Lead line", "Shoals Locks"), *rows[3:], ("Diver", "Piers"))]


def test_wrapped_cells_are_joined_without_rules(page):
    page.text(72, 160, CAPTION)
    rows = [
        ("Station", "Bottom", "Depth"),
        ("North pier", "Soft mud with some sedi-", "12.5"),
        ("", "ment from the river", ""),
        ("Ferry slip and the", "Sand", "8.1"),
        ("old landing", "", ""),
        ("Outer buoy", "Rock", "21.0"),
    ]
    page.rows(180, rows, (80, 200, 350), pitch=11)
    page.prose(260)
    joined = ("North pier", "Soft mud with some sediment from the river", "12.5")
    assert page.cells() == [(rows[0], joined, ("Ferry slip and the old landing", "Sand", "8.1"), rows[-1])]


def test_a_typewritten_table_loses_its_leaders_and_subtitle(page):
    lines = [
        "TABLE 1.--Depths at the stations",
        "",
        "          [In meters]",
        "-" * 36,
        "Station             Spring   Autumn",
        "-" * 36,
        "North pier.......     12.5     12.1",
        "Ferry slip.......      8.1      7.9",
        "-" * 36,
    ]
    page.rows(160, [(line,) for line in lines], (72,), pitch=12, size=10, font="Courier")
    rows = ("Station", "Spring", "Autumn"), ("North pier", "12.5", "12.1"), ("Ferry slip", "8.1", "7.9")
    assert page.cells() == [rows]


@pytest.mark.parametrize("captions", [(160, 256), (244, 326)], ids=["above", "below"])
def test_a_caption_between_two_tables_goes_the_way_of_the_others(page, captions):
    page.ruled(170, DEPTHS)
    page.ruled(266, TIDES)
    page.text(72, captions[0], CAPTION)
    page.text(72, captions[1], "Table 2. Tides by month.")
    page.prose(360)
    assert page.cells() == [DEPTHS, TIDES]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_table_keeps_to_its_column(tmp_path, is_ruled):
    page = Printer(tmp_path / "columns.pdf")
    page.prose(80, 30, x=60, width=235)
    page.prose(80, 4, x=317, width=235)
    page.text(317, 160, CAPTION)
    page.rows(181, DEPTHS, (325, 420, 490))
    page.rules(*[170, 185, 228] * is_ruled, left=317, right=552)
    page.prose(256, 10, x=317, width=235)
    assert page.cells() == [DEPTHS]


def test_a_caption_may_stand_in_the_margin(page):
    page.text(72, 178, "Table 1. Depths at")
    page.text(72, 189, "the stations.")
    page.ruled(170, DEPTHS, (208, 340, 450), right=540)
    page.prose(270)
    assert page.cells() == [DEPTHS]


@pytest.mark.parametrize(("angle", "origin"), [(90, (-60, 100)), (-90, (600, 600))])
def test_a_table_may_lie_on_its_side(page, angle, origin):
    page.text(72, 140, "See below.")
    page.canvas.translate(*origin)
    page.canvas.rotate(angle)
    page.canvas.translate(0, -900)
    page.text(72, 160, CAPTION)
    page.ruled(170, DEPTHS)
    (table,) = page.tables()
    left, top, right, bottom = table.box
    assert (table.cells, right - left, bottom - top) == (DEPTHS, pytest.approx(58, abs=3), pytest.approx(348, abs=3))


@pytest.mark.parametrize("caption", ["Table 1. (continued)", ""])
def test_a_later_part_is_joined_on_without_its_header(page, caption):
    page.text(72, 640, CAPTION)
    page.ruled(650, DEPTHS)
    page.canvas.showPage()
    more = ("Dry dock", "9.9", "12"), ("Lock gate", "6.0", "31")
    page.text(72, 110, caption)
    page.ruled(120, (DEPTHS[0], *more))
    page.prose(220)
    assert page.cells() == [DEPTHS + more]


def test_a_table_with_its_own_caption_is_not_a_later_part(page):
    page.text(72, 640, CAPTION)
    page.ruled(650, DEPTHS)
    page.canvas.showPage()
    page.text(72, 110, "Table 2. Tides by month.")
    page.ruled(120, TIDES)
    assert page.cells() == [DEPTHS, TIDES]


def test_a_caption_may_be_left_on_the_page_before(page):
    page.text(72, 700, CAPTION)
    page.canvas.showPage()
    page.ruled(120, DEPTHS)
    assert [(table.page, table.cells) for table in page.tables()] == [(2, DEPTHS)]


def test_a_caption_may_be_pushed_to_the_next_page(page):
    page.ruled(170, DEPTHS)
    page.text(72, 244, CAPTION)
    page.prose(280, 15)
    page.ruled(640, TIDES)
    page.canvas.showPage()
    page.text(72, 110, "Table 2. Tides by month.")
    page.prose(140)
    assert [(table.page, table.cells) for table in page.tables()] == [(1, DEPTHS), (1, TIDES)]


def test_a_table_that_is_a_picture_has_no_cells(page):
    page.text(72, 160, CAPTION)
    page.prose(400)
    assert [(table.label, table.box, table.cells) for table in page.tables()] == [("Table 1", None, ())]


def test_a_document_gives_only_so_many_cells(page, monkeypatch):
    monkeypatch.setattr(extractor, "MOST_CELLS", 7)
    page.text(72, 160, CAPTION)
    page.ruled(170, DEPTHS)
    assert page.cells() == [DEPTHS[:2]]


PLACES = st.integers(0, 40).map(lambda step: 7.0 * step)
BOXES = st.builds(lambda x, y, width: (x, y, x + width, y + 9), PLACES, PLACES, PLACES)
LINES = st.builds(Line, st.sampled_from(["1.5", "a b", "Total", "(x)", "•", "$", "....", "Note: y"]), BOXES, st.just(9))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(LINES, min_size=4, max_size=25), st.lists(BOXES, max_size=6), st.lists(BOXES, max_size=4))
def test_any_page_gives_even_rows_that_lose_no_figure(lines, across, down):
    drawn = Drawn([(x, y, end, y) for x, y, end, _ in across], [(x, y, x, y + end) for x, y, end, _ in down])
    sheet = sheet_of(lines, drawn, (600, 800), 10, 450)
    area = area_under(sheet, (0, -10, 200, -1))
    assert area is None or area.box[1] <= area.box[3]
    cells = grid_in(sheet, (0, 0, 600, 800)).cells
    assert len(set(map(len, cells))) <= 1
    assert str(cells).count("1.5") == sum(line.text == "1.5" for line in lines)


def raised(page, x, y, *parts):
    """Every second part is raised."""
    for at, text in enumerate(parts):
        size = 6 if at % 2 else 9
        page.text(x, y - 3.5 * (at % 2), text, size)
        x += page.canvas.stringWidth(text, "Helvetica", size)


@pytest.mark.parametrize(
    ("parts", "cell"),
    [
        (("10", "3"), "10³"),
        (("11", "1"), "11¹"),
        (("2 x 10", "-12", " m", "2"), "2 x 10⁻¹² m²"),
        (("(km", "2", ")"), "(km²)"),
        (("4.5", "a,b"), "4.5ᵃ,ᵇ"),
        (("", "1", "450"), "¹450"),
        (("10", "0.5"), "10^0.5"),
        (("0.04", "*"), "0.04*"),
        (("21", "st"), "21st"),
    ],
)
def test_raised_characters_do_not_join_their_number(page, parts, cell):
    page.text(72, 160, CAPTION)
    page.ruled(170, DEPTHS)
    raised(page, 330, 209, *parts)
    assert page.cells() == [(*DEPTHS[:2], ("Ferry slip", "8.1", cell), DEPTHS[3])]


def test_headers_that_are_only_a_space_apart_are_parted_by_their_columns(page):
    rows = (("Station", "Soundings", "Samples"), *(row for row in DEPTHS[1:] if all(row)), *TIDES[1:])
    page.text(72, 160, CAPTION)
    page.ruled(170, rows, xs=(80, 220, 223 + page.canvas.stringWidth("Soundings", "Helvetica", 9)))
    assert page.cells() == [rows]


def test_a_header_that_is_one_line_is_not_more_of_a_centred_caption(page):
    page.text(180, 160, CAPTION)
    page.text(80, 172, "Station")
    page.text(220, 172, "Depth at the lowest spring tide")
    page.rows(188, [row[:2] for row in DEPTHS[1:]], xs=(80, 220))
    (table,) = page.tables()
    assert (table.caption, table.cells[0][0]) == ("Depths at the stations.", "Station")


def test_the_rule_of_a_running_head_is_not_that_of_a_table_in_one_column(tmp_path):
    page = Printer(tmp_path / "tables.pdf")
    page.rules(56, left=60, right=550)
    page.prose(72, lines=12, x=60, width=230)
    page.ruled(66, TIDES, xs=(370, 420, 470), right=500)
    page.text(320, 122, CAPTION)
    page.prose(160, lines=8, x=320, width=230)
    assert page.cells() == [TIDES]
