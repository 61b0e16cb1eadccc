"""Lines, regions and their order, whatever the content stream's."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from reportlab.pdfbase.pdfmetrics import stringWidth

from engine.reading import read
from engine.reading.document import Line, Page
from engine.reading.ordering import in_reading_order
from tests.support.drawing import drawn, edited, placed, put
from tests.support.pdfs import PROSE, make_pdf


@pytest.fixture
def reading(tmp_path):
    def run(data, whole=False):
        (tmp_path / "file").write_bytes(data)
        return read(tmp_path / "file", None, whole=whole)

    return run


@pytest.fixture
def texts(reading):
    return lambda data: [line.text for line in reading(data).lines()]


def column(name, x, top=160, rows=12):
    return [(f"{name} column, row {row:02}, of the channel survey text", x, top + 13 * row) for row in range(rows)]


GUTTER = 60 + stringWidth(column("Left", 0)[0][0], "Helvetica", 11) + 14
ARTICLE = [
    ("Harbor Survey Bureau", 60, 50, 9),
    ("March 2021", 480, 50, 9),
    ("Silt in the Lower Basin and the Harbor", 120, 110, 20),
    *column("Left", 60),
    *column("Left", 60, top=420, rows=5),
    *column("Right", GUTTER),
    *column("Right", GUTTER, top=420, rows=5),
    ("Page 1", 60, 760, 9),
]
HEADER = [
    *[(text, 60, 60 + 11 * row, 9) for row, text in enumerate(["United States", "Harbor Survey", "Bureau"])],
    *[(text, 240, 60 + 11 * row, 9) for row, text in enumerate(["Office of Tides", "Dunmore, ME 04000"])],
    *[(text, 440, 60 + 11 * row, 9) for row, text in enumerate(["HSB-F-21-004", "March 2021"])],
    ("Silt in the Lower Basin and the Harbor", 60, 130, 20),
]
MEMORANDUM = [
    ("TO:", 60, 100),
    ("Station chiefs", 200, 100),
    ("FROM:", 60, 114),
    ("Maria T. Okafor", 200, 114),
    ("Chief of surveys", 200, 128),
    ("SUBJECT:", 60, 142),
    ("Silt gauges", 200, 142),
]
UNPUNCTUATED = [
    cell
    for row, (label, value) in enumerate([("Title", "Silt in the Lower Basin"), ("Author", "Maria T. Okafor")])
    for cell in ((label, 60, 100 + 14 * row), (value, 200, 100 + 14 * row))
]
TABLE = [(f"Cell {row}.{place}", 60 + 120 * place, 100 + 14 * row) for row in range(7) for place in range(3)]
SIDEBAR = [("Silt in the Lower Basin", 260, 100, 20), *column("Side", 20, 125, 4), *column("Main", 270, 125)]


@pytest.mark.parametrize(
    "strings",
    [ARTICLE, HEADER, MEMORANDUM, UNPUNCTUATED, TABLE, SIDEBAR],
    ids=["article", "header", "memorandum", "unpunctuated", "table", "sidebar"],
)
def test_the_order_is_the_readers_whatever_the_files(texts, strings):
    by_rows = sorted(strings, key=lambda each: (each[2], each[1]))
    for stream in (strings, by_rows, strings[::-1], random.Random(1).sample(strings, len(strings))):
        assert texts(placed(stream)) == [each[0] for each in strings]


def test_words_drawn_out_of_order_make_their_lines(texts):
    words = [
        (word, 60 + stringWidth(line[: line.index(word)], "Helvetica", 11), 100 + 14 * row)
        for row, line in enumerate(["Silt fills harbors", "Crews measure depth"])
        for word in line.split()
    ]
    assert texts(placed(sorted(words, key=lambda each: -each[1]))) == ["Silt fills harbors", "Crews measure depth"]


def test_numbered_items_keep_their_numbers(texts):
    items = [each for row in range(4) for each in ((f"{row}.", 60, 100 + 14 * row), (PROSE[0], 85, 100 + 14 * row))]
    assert texts(placed(items)) == [f"{row}. {PROSE[0]}" for row in range(4)]


def test_regions_are_paragraphs_and_blocks(reading):
    title = [("Silt in the", 22, "bold"), ("Lower Basin", 22, "bold")]
    (page,) = reading(make_pdf([*title, ("Methods", 11, "bold"), *PROSE[:3], "", *PROSE[:2]])).pages
    assert [len(region.lines) for region in page.regions] == [2, 1, 3, 2]


def test_an_indent_begins_a_paragraph_of_double_spaced_text(reading):
    (page,) = reading(placed([(PROSE[0], 60 + 25 * (row == 4), 100 + 24 * row) for row in range(7)])).pages
    assert [len(region.lines) for region in page.regions] == [4, 3]


@pytest.mark.parametrize(("angle", "origin"), [(90, (612, 0)), (180, (612, 792)), (270, (0, 792))])
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_that_is_not_level_is_read_upright(reading, angle, origin, rotation):
    def draw(canvas):
        canvas.translate(*origin)
        canvas.rotate(angle)
        canvas.translate(0, -180 if angle % 180 else 0)
        for each in HEADER[::-1]:
            put(canvas, *each)

    (page,) = reading(edited(drawn(draw), lambda writer: writer.pages[0].rotate(rotation))).pages
    (upright,) = reading(placed(HEADER)).pages
    assert (page.turn, page.width) == ((angle - rotation) % 360, 792 if angle % 180 else 612)
    assert [(line.text, line.turned) for line in page.lines] == [(line.text, False) for line in upright.lines]
    assert page.lines[-1].box == pytest.approx(upright.lines[-1].box, abs=0.2)


def test_a_note_up_the_margin_does_not_turn_the_cover(reading):
    def draw(canvas):
        put(canvas, "Silt in the Basin", 100, 200, 24)
        canvas.rotate(90)
        put(canvas, PROSE[0], 100, 820, 8)

    (page,) = reading(drawn(draw)).pages
    assert (page.turn, [line.turned for line in page.lines]) == (0, [False, True])


def spread(text, x, y, size, spacing):
    for letter in text:
        if letter != " ":
            yield letter, x, y, size
        x += stringWidth(letter, "Helvetica", size) + spacing


def shadowed(strings):
    return [(text, x + 2, y + 2, size) for text, x, y, size in strings] + strings


def word_by_word(text):
    return [(word, 60 + stringWidth(text[: text.index(word)], "Helvetica", 24), 100, 24) for word in text.split()]


LONG_TITLE = "Annual Report on Silt in the Lower Basin"


@pytest.mark.parametrize(
    ("strings", "expected"),
    [
        (list(spread("ANNUAL REPORT 2021", 60, 100, 20, 8)), "ANNUAL REPORT 2021"),
        ([("A N N U A L   R E P O R T", 60, 100, 20)], "ANNUAL REPORT"),
        ([("A B C D E F", 60, 100, 20)], "A B C D E F"),
        (shadowed([("Annual Report", 60, 100, 24)]), "Annual Report"),
        (shadowed(word_by_word(LONG_TITLE)), LONG_TITLE),
        (shadowed(list(spread("HARBOR SURVEY", 60, 100, 24, 0))), "HARBOR SURVEY"),
        ([("H", 60, 100, 20), ("ARBOR", 75.5, 100, 15), ("S", 137, 100, 20), ("ILT", 151.4, 100, 15)], "HARBOR SILT"),
        ([("No no no, 1111 papa", 60, 100, 20)], "No no no, 1111 papa"),
    ],
    ids=["tracked", "spaced", "index", "shadow", "shadowed words", "shadowed letters", "small capitals", "repeats"],
)
def test_display_type_comes_out_as_words(reading, strings, expected):
    cover, *_ = reading(placed(strings)).lines()
    assert [word.text for word in cover.measured] == expected.split()
    crowded = reading(placed([*strings, *((line, 60, 300 + 14 * row) for row, line in enumerate(PROSE))]))
    assert [line.text for line in crowded.lines()] == [expected, *PROSE]


@pytest.mark.parametrize(
    ("capital", "rest", "expected"),
    [("T", "he crews measured", "The crews measured"), ("A", "new gauge was set", "A new gauge was set")],
)
def test_a_drop_capital_joins_the_first_line(texts, capital, rest, expected):
    strings = [(capital, 60, 126, 44), (rest, 92, 100), ("at each of the stations", 92, 113), ("in the basin", 92, 126)]
    assert texts(placed(strings)) == [expected, "at each of the stations", "in the basin"]


def test_a_raised_ending_on_a_baseline_of_its_own_stays_with_its_word(texts):
    assert texts(placed([("The 40", 60, 100, 12), ("th", 97.4, 94, 7), (" survey", 103.3, 100, 12)])) == [
        "The 40th survey"
    ]


def test_italic_is_told_by_the_font_or_the_slant(reading):
    def draw(canvas):
        for row, font in enumerate(["Times-Roman", "Times-Italic", "Helvetica-BoldOblique"]):
            put(canvas, "Harbor", 60, 100 + 20 * row, font=font)
        canvas.skew(0, 15)
        put(canvas, "Harbor", 60, 200)

    assert [line.italic for line in reading(drawn(draw)).lines()] == [False, True, True, True]


def test_words_are_measured_on_covers_and_forms_or_when_all_is_read(reading):
    form = ["7. PERFORMING ORGANIZATION NAME", "14. SUBJECT TERMS", *PROSE]
    pdf = make_pdf(["mmmm iiii"], PROSE, form)
    assert [bool(page.lines[0].measured) for page in reading(pdf).pages] == [True, False, True]
    assert all(line.measured for line in reading(pdf, whole=True).lines())
    assert next(reading(pdf).lines()).words[1].box[0] == pytest.approx(60 + stringWidth("mmmm ", "Helvetica", 11), 0.01)


def filled(canvas):
    put(canvas, "4. TITLE", 60, 100)
    canvas.acroForm.textfield(PROSE[0], x=60, y=640, width=200, height=45, fontSize=10, maxlen=500)
    canvas.acroForm.textfield("Secret", x=60, y=500, annotationFlags="hidden")
    canvas.acroForm.checkbox(checked=True, x=60, y=400)
    canvas.showPage()


def split_from_its_widget(writer):
    widget = writer.pages[0]["/Annots"][0]
    keys = {key: widget.get_object().pop(key) for key in map(NameObject, ("/T", "/V", "/FT"))}
    parent = writer._add_object(DictionaryObject({**keys, NameObject("/Kids"): ArrayObject([widget])}))
    widget.get_object()[NameObject("/Parent")] = parent
    writer.root_object["/AcroForm"]["/Fields"][0] = parent


@pytest.mark.parametrize("edit", [lambda writer: None, split_from_its_widget], ids=["merged", "inherited"])
def test_what_was_typed_in_a_field_is_read_inside_its_box(reading, edit):
    document = reading(edited(drawn(filled), edit))
    label, *value = document.lines()
    assert (label.text, " ".join(line.text for line in value), document.form_fields) == ("4. TITLE", PROSE[0], 3)
    boxes = [word.box for line in value for word in line.measured]
    assert len(boxes) == len(PROSE[0].split())
    assert all(left >= 60 and right <= 260 and top >= 107 and bottom <= 152 for left, top, right, bottom in boxes)


def test_a_value_that_is_also_printed_is_read_once(texts):
    def draw(canvas):
        put(canvas, "Harbor Silt", 62, 105)
        canvas.acroForm.textfield("Harbor Silt", x=60, y=680, width=200, height=20)
        canvas.showPage()

    assert texts(drawn(draw)) == ["Harbor Silt"]


def packet(producer, title):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:pdf="http://ns.adobe.com/pdf/1.3/" xmlns:dc="http://purl.org/dc/elements/1.1/"
     pdf:Producer="{producer}"><dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
    <dc:creator><rdf:Seq><rdf:li>Ana Muñoz</rdf:li><rdf:li>Ben Sample</rdf:li></rdf:Seq></dc:creator>
    </rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


@pytest.mark.parametrize(("producer", "title"), [("Typesetter", "Silt & Sand"), ("Drawing program", None)])
def test_the_files_own_xmp_fills_in_for_its_dictionary(reading, producer, title):
    def edit(writer):
        writer.metadata = {"/Producer": TextStringObject("Typesetter"), "/Author": "Clerk"}
        writer.xmp_metadata = packet(producer, "Silt &amp; Sand")

    document = reading(edited(make_pdf(["Silt"]), edit))
    assert (document.embedded("title"), document.embedded("author")) == (title, "Clerk")
    assert document.properties.get("xmp.creator") == (title and ("Ana Muñoz", "Ben Sample"))


odd_numbers = st.sampled_from([0, 1, 1, -1, 0.001, 12, -12, 40, 1e9])
odd_strings = st.tuples(
    st.sampled_from(["A", "a b a b", "´ e", "ll", PROSE[0]]), st.tuples(*[odd_numbers] * 7), st.integers(0, 3)
)


@given(st.lists(odd_strings, max_size=12))
@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def test_text_that_is_mirrored_squashed_or_vast_gives_sound_lines(reading, strings):
    def draw(canvas):
        for words, (size, spacing, shift, *matrix), row in strings:
            text = canvas.beginText()
            text.setFont("Helvetica", size)
            text.setCharSpace(spacing)
            text.setTextTransform(*matrix, 200 + shift, 500 + 10 * row)
            text.textOut(words)
            canvas.drawText(text)
        canvas.showPage()
        put(canvas, PROSE[0], 60, 100)

    for line in reading(drawn(draw)).lines():
        assert line.box[0] <= line.box[2] and line.box[1] <= line.box[3] and line.size >= 0
        assert " ".join(word.text for word in line.words) == line.text


@st.composite
def lines(draw):
    left, top, width, size = (draw(st.integers(0, most)) for most in (500, 200, 300, 30))
    text = draw(st.sampled_from(["Label:", "7", PROSE[0]]))
    return Line(text, (left, top, left + width, top + size), size, turned=draw(st.integers(0, 9)) == 0)


@given(st.lists(lines(), max_size=30))
@settings(max_examples=100, derandomize=True, deadline=None)
def test_ordering_keeps_every_line_and_each_region_whole(given_lines):
    page = in_reading_order(Page(1, tuple(given_lines)))
    assert sorted((line.text, line.box) for line in page.lines) == sorted((each.text, each.box) for each in given_lines)
    assert [region.lines[0].region for region in page.regions] == list(range(len(page.regions)))


def test_both_ends_of_a_running_head_come_before_the_heading_between_them(texts):
    head = [("HSB G 12.1", 60, 40), ("7-09-99", 60, 54), ("Attachment 1", 470, 40), ("Tables of Silt", 250, 76)]
    assert texts(placed([*head[::-1], (PROSE[0], 60, 120)]))[:4] == [each[0] for each in head]
