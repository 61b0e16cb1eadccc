"""Word processors' files, slides, spreadsheets and e-books."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import Unreadable
from engine.reading import read
from tests.support.offices import (
    NAMESPACES,
    SENTENCE,
    make_docx,
    make_epub,
    make_pptx,
    make_word_report,
    make_xlsx,
    para,
    run,
    zipped,
)


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


FILES = members((Path(__file__).parent / "offices/converted.zip").read_bytes()) | {
    "docx": make_word_report(),
    "pptx": make_pptx("Silt", "Sand"),
    "xlsx": make_xlsx([["Tide tables"], ["Depth", "9 m"]], [["Notes"]]),
    "epub": make_epub("<h1>Silt</h1>"),
}
QUICK = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def reading(tmp_path):
    def read_bytes(content, **options):
        (path := tmp_path / "misnamed.html").write_bytes(content)
        return read(path, None, **options)

    return read_bytes


def texts(page):
    return [line.text for line in page.lines]


@pytest.mark.parametrize("form", ["docx", "doc", "rtf", "odt"])
def test_a_report_is_the_same_in_every_word_processors_format(reading, form):
    document = reading(FILES[form])
    cover, second = document.pages[:2]
    assert document.format == form
    assert [(line.text, line.size, line.bold, line.italic) for line in cover.lines[-5:]] == [
        ("Harbor Survey Bureau", 11, False, False),
        ("Silt in the", 26, True, False),
        ("Lower Channel", 26, True, False),
        ("Año “dos” Ω", 14, False, True),
        ("March 2021", 11, False, False),
    ]
    assert [len(region.lines) for region in cover.regions[-4:]] == [1, 2, 1, 1]
    assert texts(second)[:3] == ["Silt survey of the harbor", "Introduction", "Depth 9 m"]
    assert texts(document.pages[-1])[-2:] == ["The end", "U.S. Department of Commerce"]
    assert [document.embedded(name) for name in ("title", "author", "creationdate")] == [
        "Silt",
        "Ana Muñoz",
        "2021-03-04",
    ]
    assert len(document.pages) == 10 < document.page_count == document.pages[-1].number
    assert reading(FILES[form], whole=True).text.count(SENTENCE.strip()) == 720


@pytest.mark.parametrize("form", ["docx", "doc", "odt"])
def test_text_boxes_and_headings_are_kept(reading, form):
    cover, second = reading(FILES[form]).pages[:2]
    assert cover.lines[0].text == "HSB-2021-04"
    assert [line.text for line in second.lines if line.heading == 1] == ["Introduction"]


def test_words_own_page_breaks_count_once(reading):
    turn = "<w:r><w:lastRenderedPageBreak/></w:r>"
    cells = "".join(f"<w:tc><w:p>{turn}{run(text)}</w:p></w:tc>" for text in "de")
    document = reading(
        make_docx(
            para("a", more='<w:r><w:br w:type="page"/></w:r>'),
            f"<w:p>{turn}{run('b')}{turn}{run('c')}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>",
        )
    )
    assert [texts(page) for page in document.pages] == [["a"], ["b"], ["c"], ["d e"]]


def test_estimated_pages_are_fitted_to_a_declared_count_unless_it_is_stale(reading):
    def count(declared):
        stated = {"docProps/app.xml": f"<Properties><Pages>{declared}</Pages></Properties>"}
        return reading(zipped(members(FILES["docx"]) | stated)).page_count

    assert count(26) == 26 != count(1) == reading(FILES["docx"]).page_count


def test_changes_controls_and_copies_for_older_programs(reading):
    box = f"<w:pict><w:txbxContent>{para('Boxed')}</w:txbxContent></w:pict>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>"
    changed = f"<w:p><w:moveFrom>{run('Old')}</w:moveFrom><w:ins>{run('New')}</w:ins>{both}</w:p>"
    control = f"<w:sdt><w:sdtPr><w:dropDownList/></w:sdtPr><w:sdtContent>{para('Choose')}</w:sdtContent></w:sdt>"
    document = reading(make_docx(changed, control))
    assert (texts(document.pages[0]), document.form_fields) == (["Boxed", "New", "Choose"], 1)


def test_a_bare_document_part_is_enough(reading):
    bare = zipped({"word/document.xml": f"<w:document {NAMESPACES}><w:body>{para('Silt')}</w:body></w:document>"})
    assert reading(bare).text == "Silt"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (rb"A\'f1o {\uc2\u937 xx}\u8212?\{\}\~z", ["Año Ω—{} z"]),
        (rb"\ansicpg1251 \'ce\'f2", ["От"]),
        (rb"{\fonttbl{\f1\fcharset161 Greek;}}{\f1\'d9}\'d9", ["ΩÙ"]),
        (rb"a{\pict\bin3 }{}}{\*\new b}{\footnote c}d", ["ad"]),
        (rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt shown}}", ["shown"]),
        (rb"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed\par}}{\shprslt Boxed}}Body", ["Boxed", "Body"]),
        (b"one\\\r\ntw\r\no", ["one", "two"]),
    ],
)
def test_rtf_spellings(reading, source, expected):
    assert texts(reading(rb"{\rtf1 " + source + b"}\r\n\0").pages[0]) == expected


@pytest.mark.parametrize("form", ["pptx", "ppt", "odp"])
def test_each_slide_is_a_page(reading, form):
    document = reading(FILES[form])
    assert (document.format, document.page_count, document.embedded("author")) == (form, 2, "Ana Muñoz")
    assert {(line.text, line.size, line.bold) for line in document.pages[1].lines} == {
        ("Sand", 40, True),
        ("Harbor Survey Bureau", 20, False),
    }


@pytest.mark.parametrize("form", ["pptx", "odp"])
def test_a_slide_is_read_from_the_top_with_boxes(reading, form):
    slide = reading(FILES[form]).pages[0]
    assert (slide.width, slide.height) == (720, 540)
    assert [(line.text[:4], *map(round, line.box[:3])) for line in slide.lines] == [
        ("Silt", 50, 100, 650),
        ("Harb", 50, 300, 650),
    ]


def test_only_the_ends_of_a_long_deck_are_read(reading):
    deck = make_pptx(*map(str, range(1, 14)))
    assert [int(page.lines[0].text) for page in reading(deck).pages] == [1, 2, 3, 4, 5, 9, 10, 11, 12, 13]
    assert len(reading(deck, whole=True).pages) == 13


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_each_sheet_is_a_page_and_each_row_a_line(reading, form):
    document = reading(FILES[form])
    assert (document.format, document.page_count, document.embedded("title")) == (form, None, "Silt")
    assert [texts(page) for page in document.pages] == [["Tide tables", "Depth 9 m"], ["Notes"]]


def test_only_the_head_of_a_long_sheet_is_read(reading):
    book = make_xlsx([[f"{number} {SENTENCE * 10}"] for number in range(1200)])
    assert "\n1199 " not in (head := reading(book).text)
    assert head.startswith("0 The survey")
    assert "\n1199 " in reading(book, whole=True).text


def test_an_e_book_follows_its_spine(reading):
    document = reading(make_epub("<h1>Silt</h1><p><i>Año</i> uno</p>", "", *(f"<p>{n}</p>" for n in range(3, 13))))
    assert [(line.text, line.heading) for line in document.pages[0].lines] == [("Silt", 1), ("Año uno", 0)]
    assert [page.text for page in document.pages[1:]] == ["", "3", "4", "5", "8", "9", "10", "11", "12"]
    assert document.properties["dc.creator"] == ("Ana Ruiz", "Tomas Lindqvist")
    assert (document.format, document.embedded("dc.date")) == ("epub", "2021-03-04")


def with_password(doc):
    flags = doc.index(b"\xec\xa5") + 11
    return doc[:flags] + bytes([doc[flags] | 1]) + doc[flags + 1 :]


def renamed(compound, old, new):
    """A stream's name fills 64 bytes, and its length follows."""
    entries = (name.encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(name) + 2]) for name in (old, new))
    return compound.replace(*entries)


ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><d>&b;</d>'
REFUSED = {
    "encrypted doc": (with_password(FILES["doc"]), "encrypted"),
    "encrypted docx": (renamed(FILES["xls"], "Workbook", "EncryptedPackage"), "encrypted"),
    "encrypted odt": (
        zipped(members(FILES["odt"]) | {"META-INF/manifest.xml": "<m><encryption-data/></m>"}),
        "encrypted",
    ),
    "encrypted epub": (
        make_epub("x", more={"META-INF/encryption.xml": '<e><CipherReference URI="book/text/chapter%200.xhtml"/></e>'}),
        "encrypted",
    ),
    "entities in docx": (zipped(members(FILES["docx"]) | {"word/document.xml": ENTITIES}), "entities"),
    "entities in xlsx": (zipped(members(FILES["xlsx"]) | {"xl/workbook.xml": ENTITIES.encode("utf-16")}), "entities"),
    "deep docx": (make_docx("<w:sdt>" * 300 + "</w:sdt>" * 300), "deeper than the limit"),
    "deep rtf": (rb"{\rtf1" + b"{" * 2000, "deeper than the limit"),
    "swollen docx": (make_docx(" " * 11_000_000), "200 times its size"),
    **{f"cut {form}": (content[: len(content) * 2 // 3], "truncated") for form, content in FILES.items()},
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(reading, name):
    content, cause = REFUSED[name]
    with pytest.raises(Unreadable, match=cause):
        reading(content)


def spoiled(content, changes):
    data = bytearray(content)
    for place, value in changes:
        data[int(place * (len(data) - 1))] = value
    return bytes(data)


@pytest.mark.parametrize("form", FILES)
@settings(QUICK, max_examples=12)
@given(st.randoms(use_true_random=False))
def test_damage_gives_a_clean_document_or_a_refusal(reading, form, chance):
    content = spoiled(FILES[form], [(chance.random(), chance.randrange(256)) for _ in range(8)])
    with suppress(Unreadable):
        assert all(line.text == " ".join(line.text.split()) != "" for line in reading(content).lines())
