"""The XML of Flynn (2014)."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from engine.context import Context
from engine.errors import Unreadable
from engine.metadata import extract
from engine.reading import read
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page, Word
from engine.reading.idm import read_idm
from engine.reading.idm_writing import write_idm
from tests.support.pdfs import PROSE, make_report

QUICK = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
WEB_PAGE = f"""<html lang="en"><title>Silt Gauges | HSB</title><meta name="author" content="Ben Sample"><nav>Home</nav>
<main><h1>Silt Gauges &amp; Their Care</h1><p>Published March 2021</p><p>{PROSE[0]}</p></main></html>""".encode()


@pytest.fixture
def reading(tmp_path):
    def run(data, reader=read_idm):
        (tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        return reader(tmp_path / "file")

    return run


def any_format(path):
    return read(path, None)


@pytest.mark.parametrize("source", [make_report("Silt in the Lower Basin"), WEB_PAGE], ids=["PDF", "HTML"])
def test_the_xml_is_described_as_its_source_is(reading, source):
    document, context = reading(source, any_format), Context(None, "file", None)
    described = extract(document, context)
    assert described.title
    assert extract(reading(write_idm(document), any_format), context) == described


measures = st.integers(-100, 9000).map(lambda tenths: tenths / 10)
sizes = measures.map(abs)
boxes = st.tuples(measures, measures, measures, measures).map(lambda sides: tuple(sorted(sides)))
tokens = st.text(min_size=1, max_size=6).map(lambda text: clean(clean(text).replace(" ", ""))).filter(bool)
words = st.builds(Word, tokens, boxes, sizes, st.booleans(), st.sampled_from([1.0, 0.37]))


@st.composite
def lines(draw, region):
    parts, flags = draw(st.lists(words, min_size=1, max_size=3)), draw(st.tuples(*[st.booleans()] * 4))
    line = Line(" ".join(word.text for word in parts), draw(boxes), draw(sizes), flags[0], draw(st.integers(0, 6)))
    return replace(line, turned=flags[1], italic=flags[2], region=region, measured=tuple(parts) if flags[3] else ())


@st.composite
def pages(draw):
    lengths = draw(st.lists(st.integers(1, 2), max_size=3))
    drawn = tuple(draw(lines(region)) for region, length in enumerate(lengths) for _ in range(length))
    rest = draw(st.tuples(sizes, sizes, st.booleans(), st.booleans(), st.sampled_from([0, 90, 358.5])))
    return Page(draw(st.integers(1, 999)), drawn, *rest, pictures=tuple(draw(st.lists(boxes, max_size=2))))


documents = st.builds(
    Document,
    st.just("idm"),
    st.lists(pages(), min_size=1, max_size=2).map(tuple),
    st.none() | st.integers(1, 999),
    st.dictionaries(tokens, st.lists(tokens, min_size=1, max_size=2).map(tuple), max_size=2),
    st.lists(tokens, max_size=2).map("\n".join),
    st.floats(0, 1),
    st.integers(0, 9),
)


@given(documents)
@QUICK
def test_a_document_comes_back_as_it_was_written(reading, document):
    assert reading(write_idm(document)) == document


def test_only_what_the_schema_names_is_written(reading):
    root = etree.fromstring(write_idm(reading(make_report("Silt"), any_format)))
    names = {}
    for element in root.iter():
        names.setdefault(element.tag, set()).update(element.attrib)
    assert names == {
        "doc": set(),
        "docInfo": set(),
        "data": {"id", "value"},
        "page": {"width", "height", "x-res", "y-res", "orientation", "pgno"},
        "region": {"left", "top", "right", "bottom"},
        "para": {*"ltrb", "align"},
        "line": {*"ltrb", "fs", "style"},
        "wd": {*"ltrb"},
    }


def one_line(page, unit, size, sides="l t r b"):
    box = " ".join(f'{name}="{side * unit:.0f}"' for name, side in zip(sides.split(), (72, 72, 216, 90), strict=True))
    line = f'<line {box} fs="{size}"><wd>Muñoz</wd><wd>Basin</wd></line>'
    size = f'width="{612 * unit:.0f}" height="{792 * unit:.0f}"'
    return f'<doc>\n<page {size} {page} pgno="3"><region><para>{line}</para></region></page>\n</doc>'


@pytest.mark.parametrize(
    "xml",
    [
        one_line('x-res="300" y-res="300"', 20, 1800),
        one_line('x-res="300" y-res="300"', 300 / 72, 75),
        one_line('x-res="300" y-res="300" meter="11811"', 300 / 72, 75, "left top right bottom"),
        one_line('meter="56693"', 20, 360),
    ],
    ids=["version 1", "pixels", "meter of a scan", "meter of a PDF"],
)
def test_every_unit_becomes_points(reading, xml):
    document = reading(xml)
    assert document == Document("idm", (Page(3, (Line("Muñoz Basin", (72, 72, 216, 90), 18),), 612, 792),))


@pytest.mark.parametrize(
    ("declared", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("UTF-8", "cp1252"), ("UTF-16", "utf-8")]
)
def test_the_xml_may_be_saved_in_another_encoding(reading, declared, encoding):
    xml = f'\n<?xml version="1.0" encoding="{declared}"?>\r\n' + one_line("", 20, 1800)
    assert reading(xml.encode(encoding), any_format).text == "Muñoz Basin"


def test_nested_regions_tables_and_loose_words_keep_their_order(reading):
    (page,) = reading("""<doc xmlns="urn:example"><page width="612" height="792" x-res="72" y-res="72">
      <region><region><para fs="20" style="bold italic"><line><wd>Silt</wd></line><line><wd>Basin</wd></line></para>
        </region><vert-white-space unit="px"/><region l="1"><image l="1" t="2" r="30" b="40"/></region></region>
      <region><rowcol-table><cell><para><line>
        <wd l="5" t="5" r="9" b="14" fs="6" style="bold">1.</wd><!-- a label -->
        <wd l="12" t="5" r="40" b="15" fs="9" style="non-bold">Title</wd></line></para></cell></rowcol-table></region>
      <region><wd>loose words</wd></region></page></doc>""").pages
    assert [(line.text, line.region, line.size, line.bold, line.italic) for line in page.lines] == [
        ("Silt", 0, 20, True, True),
        ("Basin", 0, 20, True, True),
        ("1. Title", 1, 9, False, False),
        ("loose words", 2, 0, False, False),
    ]
    assert (page.lines[2].box, page.lines[2].words[0].bold, page.pictures) == ((5, 5, 40, 15), True, ((1, 2, 30, 40),))


def test_entities_are_not_loaded(reading, tmp_path):
    (tmp_path / "other.txt").write_text("Private")
    doctype = f'<!DOCTYPE doc [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert reading(f"{doctype}<doc><page><line><wd>Silt&other;</wd></line></page></doc>").text == "Silt"


@pytest.mark.parametrize(
    ("xml", "reason"),
    [
        ("<doc>\n<page>\n</doc>", "damaged.*line 3"),
        ("<doc/>", "no page"),
        ("<doc><page>" + "<region>" * 999 + "</region>" * 999 + "</page></doc>", "deeper than the limit of 256"),
    ],
    ids=["unclosed", "empty", "deep"],
)
def test_faulty_xml_is_refused_with_its_reason(reading, xml, reason):
    with pytest.raises(Unreadable, match=reason):
        reading(xml)


@given(st.lists(st.sampled_from(["", "x", "nan", "-inf", "0", "-5", "1e-300", "1e300", "300"]), min_size=8, max_size=8))
@QUICK
def test_a_measure_that_makes_no_sense_costs_no_text(reading, values):
    xml = '<doc><page meter="{}" x-res="{}" y-res="{}" width="{}" pgno="{}"><line l="{}" t="0" r="9" b="{}" fs="{}">'
    document = reading(xml.format(*values) + "<wd>Silt</wd></line></page></doc>")
    assert reading(write_idm(document)).text == "Silt"
