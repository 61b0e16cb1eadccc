"""Report documentation pages, from generated files to offers."""

import pickle
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FaultyFile
from engine.metadata.forms import load_forms, offer_form
from engine.metadata.layout import Layout
from engine.reading import read
from engine.reading.document import Document, Line, Page
from engine.reading.ocr import find_tesseract
from tests.support.forms import ABSTRACT, SHIPPED, TITLE, VALUES, cells, form_pdf, form_scan, rows
from tests.support.pdfs import PROSE, make_pdf, make_report

FORMS = pickle.loads(pickle.dumps(load_forms(None)))  # as workers get them
CORE = {
    "title": TITLE,
    "year": 1987,
    "authors": ("Maria T. Okafor", "Daniel Reyes"),
    "publisher": "Harbor Survey Bureau",
    "abstract": ABSTRACT,
}
OWN_FORM = """name = "HSB 12"
[labels]
1 = "Name of Survey"
2 = "Chief of Party (Surname first)"
3 = "Date Completed"
4 = "Vessel"
[fields]
title = 1
authors = "2"
date = "3"
"""


@pytest.fixture
def opened(tmp_path):
    def opened(content, tesseract=None):
        (tmp_path / "report").write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / "report", tesseract)

    return opened


def offers(document, forms=FORMS):
    """The strongest for each field."""
    return {each.field: each for each in sorted(offer_form(Layout(document), forms), key=lambda each: each.strength)}


def found(document, forms=FORMS):
    return {field: offer.value for field, offer in offers(document, forms).items()}


def core(document):
    values = found(document)
    return {field: values.get(field) for field in CORE}


def without(*numbers):
    return lambda text: "" if text.partition(".")[0] in numbers else text.upper()


@pytest.mark.parametrize("form", SHIPPED)
def test_each_shipped_form_is_told_from_the_others_and_read(opened, form):
    document = opened(form_pdf(form, before=PROSE))
    values, title = found(document), offers(document)["title"]
    assert core(document) == CORE
    assert values["report_numbers"] == (("HSB-TR-87-14",) if form == "nrc-335" else ("HSB-TR-87-14", "VMC-2210"))
    assert values["contract_numbers"] == ("HSB-85-C-0113",)
    assert values["keywords"] == ("Silt", "Dredging", "Tidal channels")
    assert (values["pagination"], values["report_type"]) == ("48", "Final")
    assert values["performing_organization"] == "Varga Marine Company"
    assert (title.method, title.name, title.evidence.page) == ("form", SHIPPED[form]["name"], 2)
    assert title.strength == pytest.approx(2.4, abs=0.06)


@pytest.mark.parametrize("form", ["sf-298-1998", "dd-1473-1983", "dot-f-1700-7"])
@pytest.mark.parametrize(
    "change",
    [
        {"beside": True},
        {"shift": -18},
        {"shift": 25},
        {"skew": 1.5},
        {"label": lambda text: re.sub(r"^\d\w*\. ", "", text)},
        {"label": lambda text: re.sub(r" \(.*", "", text)},
    ],
    ids=["beside", "over the left rule", "over the right rule", "skewed", "unnumbered", "no instructions"],
)
def test_a_form_may_be_typed_carelessly(opened, form, change):
    assert core(opened(form_pdf(form, **change))) == CORE


def test_misread_labels_are_found_and_weaken_the_offer(opened):
    chance = random.Random(1)

    def misread(text):
        return "".join(chance.choice("Il0S,") if chance.random() < 0.08 else each for each in text.upper())

    document = opened(form_pdf("sf-298-1989", label=misread))
    assert core(document) == CORE and offers(document)["title"].strength < 2.16


@pytest.mark.parametrize("lost", ["4", "5", "6", "13"])
def test_a_lost_label_is_placed_by_its_neighbours(opened, lost):
    assert core(opened(form_pdf("sf-298-1989", label=without(lost)))) == CORE


def test_a_scan_is_read(opened):
    assert core(opened(form_scan(form_pdf("epa-2220-1", skew=0.6)), find_tesseract())) == CORE


def test_a_misread_word_is_mended_from_the_rest_of_the_report(opened):
    values = VALUES | {"title": TITLE.replace("Breakwaters", "Breakwalers").replace("Tidal Channels", "TidalChannels")}
    document = opened(form_pdf("of-272", values, before=[TITLE, TITLE]))
    scanned = replace(document, pages=tuple(replace(page, ocr=True) for page in document.pages))
    assert (found(scanned)["title"], found(document)["title"]) == (TITLE, values["title"])


def test_prefixes_say_what_each_funding_number_is(opened):
    values = found(opened(form_pdf("sf-298-1989", VALUES | {"funding": "C: HSB-85-C-0113\nPE: 61102F, TA 07\nWU-505"})))
    assert values["contract_numbers"] == ("HSB-85-C-0113",)
    assert [values[f"{each}_number"] for each in ("program_element", "task", "work_unit")] == ["61102F", "07", "505"]
    assert values["dates_covered"] == "1984-1986"


@pytest.mark.parametrize(
    "change",
    [
        {"sponsor_numbers": "N/A"},
        {"sponsor_numbers": "VMC-2210"},
        {"sponsor": "Same as above"},
        {"sponsor": "Intentionally left blank"},
    ],
)
def test_the_performer_publishes_its_own_series(opened, change):
    values = found(opened(form_pdf("sf-298-1998", VALUES | change)))
    assert values["publisher"] == "Varga Marine Company" and values["place"].startswith("Lewes")


@pytest.mark.parametrize("date", ["870315", "87/3/15", "1987 March 15"])
def test_a_date_may_start_with_its_year(opened, date):
    assert found(opened(form_pdf("dd-1473-1983", VALUES | {"date": date})))["year"] == 1987


def test_slips_of_ocr_do_not_lose_an_author(opened):
    values = VALUES | {"authors": "Danie! Reyes. Maria .T. Okafor, and Ann 1. Roe"}
    assert found(opened(form_pdf("nasa-1626", values)))["authors"] == ("Daniel Reyes", "Maria T. Okafor", "Ann I. Roe")


def test_marks_that_are_no_values_are_dropped(opened):
    change = {"title": f"(U) {TITLE}", "authors": "N/A", "keywords": "None", "sponsor_numbers": "DOI: 10.5555/hsb.14"}
    values = found(opened(form_pdf("sf-298-1998", VALUES | change)))
    assert (values["title"], values["report_numbers"], values["doi"]) == (TITLE, ("VMC-2210",), "10.5555/hsb.14")
    assert "authors" not in values and "keywords" not in values


@pytest.mark.parametrize("heading", ["20. ABSTRACT (Continued)", "Block 20 cont'd"])
def test_an_abstract_goes_on_overleaf(opened, heading):
    values = VALUES | {"abstract": f"{ABSTRACT} (continued on reverse)"}
    document = opened(form_pdf("dd-1473-1973", values, after=[heading, "A second survey is planned.", "", "ii"]))
    assert found(document)["abstract"] == f"{ABSTRACT} A second survey is planned."


def test_the_next_page_is_not_taken_without_a_heading(opened):
    assert found(opened(form_pdf("dd-1473-1973", after=["Silting continued.", *PROSE])))["abstract"] == ABSTRACT


def test_a_retyped_form_may_run_over_to_the_next_page(opened):
    lines = [line for _, label, value in cells("dot-f-1700-7") for line in (label, *value.splitlines())]
    cut = lines.index(ABSTRACT)
    first, second = [*lines[:cut], "Crews measured the depth"], ["of the channel.", *lines[cut + 1 :]]
    values = found(opened(make_pdf(first, second)))
    assert (values["title"], values["abstract"]) == (TITLE, "Crews measured the depth of the channel.")
    assert values["keywords"] == ("Silt", "Dredging", "Tidal channels")


@pytest.mark.parametrize(
    "row",
    [
        lambda row: "<tr>" + "".join(f"<td><b>{label}</b><br>{value}" for label, value in row),
        lambda row: "".join(f"<tr><th>{label}:<td>{value}" for label, value in row),
        lambda row: "".join("<tr>" + "".join(f"<td>{each}" for each in line) for line in zip(*row, strict=True)),
    ],
    ids=["in one cell", "side by side", "in rows of their own"],
)
def test_a_table_in_a_web_page_is_read_in_order(opened, row):
    table = "".join(map(row, rows("dot-f-1700-7"))).replace("\n", "<br>")
    assert core(opened(f"<html><body><table>{table}</table><p>{PROSE[0]}")) == CORE


def test_a_table_without_boxes_may_run_over_a_page_break():
    lines = tuple(Line(line) for _, label, value in cells("dot-f-1700-7") for line in (label, *value.splitlines()))
    cut = lines.index(Line(ABSTRACT))
    assert core(Document("docx", (Page(1, lines[:cut]), Page(2, lines[cut:])))) == CORE


def test_a_form_is_found_deep_in_plain_text(opened):
    form = [f"{label}: {value}" for _, label, value in cells("sf-298-1998")]
    assert core(opened("\r\n".join([*PROSE * 30, *form, *PROSE * 10]))) == CORE


def test_blank_forms_instructions_and_reports_offer_nothing(opened):
    instructions = [f"{label}. Enter what is asked for here." for _, label, _ in cells("sf-298-1998")]
    blank = form_pdf("sf-298-1998", {"report_classification": "Unclassified"})
    for content in (blank, form_pdf("nrc-335", {}), make_pdf(instructions), make_report(TITLE)):
        assert found(opened(content)) == {}


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.randoms(use_true_random=False), st.booleans())
def test_a_jumbled_page_gives_offers_or_none_but_never_fails(chance, placed):
    texts = [text for _, *both in cells(chance.choice(list(SHIPPED))) for text in both if text]
    lines = [
        Line(" ".join(text.split()), (left := chance.randrange(500), top := chance.randrange(700), left + 99, top + 9))
        for text in chance.sample([*texts, "(", "13.", "|", "continued"], len(texts))
    ]
    lines = tuple(line if placed else replace(line, box=None) for line in lines)
    document = Document("pdf", (Page(1, lines), Page(2, lines[:9])))
    assert all(offer.value and 0 < offer.strength <= 2.4 for offer in offer_form(Layout(document), FORMS))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_workspace_adds_a_form(opened, tmp_path, encoding):
    (tmp_path / "HSB-12.TOML").write_text(OWN_FORM, encoding=encoding, newline="\r\n")
    lines = ["1. Name of Survey", "Dover Roads", "2. Chief of Party (Surname first)", "Okafor, Maria"]
    document = opened(make_pdf([*lines, "3. Date Completed", "May 1987", "4. Vessel", "Petrel"]))
    assert found(document) == {}
    assert found(document, load_forms(tmp_path)) == {"title": "Dover Roads", "authors": ("Maria Okafor",), "year": 1987}


def test_a_workspace_replaces_a_form_by_its_file_name(tmp_path):
    (tmp_path / "nrc-335.toml").write_text(OWN_FORM)
    assert {form.name for form in load_forms(tmp_path)} ^ {form.name for form in FORMS} == {"HSB 12", "NRC 335"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("title =", "titel =", "line 8: there is no field 'titel'; the nearest is 'title'"),
        ('date = "3"', 'date = "9"', "line 10: 'date' names the cell '9', which is not in"),
        ('date = "3"', 'date = "2"', "line 10: the cell '2' already holds 'authors'"),
        ('date = "3"', "", "line 7: at least 3 cells"),
        ('"Vessel"', '"(optional)"', "line 6: '4' needs some words"),
        ('"Vessel"', f'"{"x" * 500}"', "line 6: '4' may have at most"),
        ("[labels]", 'grid = "1 2\\n3"\n[labels]', "line 2: every row of 'grid'"),
        ("[labels]", 'grid = "1 2\\n2 1"\n[labels]', "line 2: the cell '1' is not a rectangle"),
        ("[labels]", 'grid = "1 ship"\n[labels]', "line 2: 'grid' names the cell 'ship'"),
        ('name = "HSB 12"', "", "line 1: 'name' is missing"),
    ],
    ids=range(10),
)
def test_a_faulty_form_is_refused_with_file_line_and_cause(tmp_path, old, new, cause):
    (tmp_path / "own.toml").write_text(OWN_FORM.replace(old, new))
    with pytest.raises(FaultyFile, match=re.escape(f"own.toml, {cause}")):
        load_forms(tmp_path)
