"""Post hoc choice among offers."""

import pytest

from engine.context import Context
from engine.errors import FaultyFile
from engine.metadata import explain
from engine.metadata.contest import hold_contest, winner
from engine.metadata.judging import same_value
from engine.metadata.layout import Layout
from engine.metadata.model import Evidence, Metadata
from engine.metadata.offers import Offer
from engine.metadata.proposers.titles import split_title
from engine.metadata.resources import load_resources
from engine.reading import read
from engine.reading.document import Document, Line, Page
from tests.support.pdfs import PROSE, make_pdf

SHIPPED = load_resources()
BLANK = Layout(Document("pdf", ()))
SILT, TIDES = "Silt deposits in the lower basin", "Tides and currents of the northern coast"


def offer(value, strength, method, field="title"):
    return Offer(field, value, strength, Evidence("text", str(value), 1), method)


def won(*offers, resources=SHIPPED):
    best = winner(hold_contest(offers, BLANK, resources.validation, resources.reference))
    return best and best.value


def described(tmp_path, pdf):
    (tmp_path / "file").write_bytes(pdf)
    return explain(read(tmp_path / "file", None), Context(), SHIPPED)


def test_the_stronger_offer_wins_unless_another_source_seconds_the_weaker():
    rivals = offer(SILT, 0.9, "typography"), offer(TIDES, 0.7, "typography")
    assert won(*rivals) == SILT
    assert won(*rivals, offer(TIDES.upper(), 0.45, "properties")) == TIDES


def test_a_method_cannot_second_itself():
    assert (
        won(offer(SILT, 0.9, "typography"), offer(TIDES, 0.7, "typography"), offer(TIDES + ".", 0.7, "typography"))
        == SILT
    )


@pytest.mark.parametrize("junk", ["P.O. Box 1200, Salem, OR 97301", "qzx vvk xqjj wwz", "and of the"])
def test_validation_overrules_a_stronger_offer_that_is_no_title(junk):
    assert won(offer(junk, 1.6, "template"), offer(SILT, 0.9, "typography")) == SILT


def test_a_worthless_offer_wins_nothing():
    assert won(offer("qzx vvk xqjj wwz", 0.1, "typography")) is None


def test_a_workspace_sets_what_agreement_is_worth(tmp_path):
    offers = offer(SILT, 0.9, "typography"), offer(TIDES, 0.7, "typography"), offer(TIDES, 0.45, "properties")
    (tmp_path / "validation.toml").write_text("[agreement]\nproperties = 0\n")
    assert won(*offers) == TIDES
    assert won(*offers, resources=load_resources(tmp_path)) == SILT
    (tmp_path / "validation.toml").write_text("[agreement]\n\nproperty = 1\n")
    with pytest.raises(FaultyFile, match=r"line 3.*the nearest is 'properties'"):
        load_resources(tmp_path)


def test_a_contested_title_has_less_confidence_than_a_plain_one(tmp_path):
    plain, _ = described(tmp_path, make_pdf([(SILT, 22), "", "May 2004"], PROSE, title=SILT))
    doubtful, contests = described(tmp_path, make_pdf([(SILT, 22), *[""] * 6, (TIDES, 22), "", "May 2004"], PROSE))
    assert {SILT, TIDES} <= {entry.offer.value for entry in contests["title"]}
    assert plain.evidence["title"].confidence > 0.95 > doubtful.evidence["title"].confidence
    assert plain.trusted and not doubtful.trusted


def test_a_creation_date_alone_is_never_trusted():
    cover = Page(1, (Line(SILT, (72, 100, 500, 124), 24),), 612, 792)
    document = Document("pdf", (cover,), 1, {"title": (SILT,), "creationdate": ("D:20040501",)})
    found, _ = explain(document, Context(), SHIPPED)
    assert (found.year, found.issued, found.trusted) == (2004, "2004", False)


def test_a_title_that_ends_in_a_colon_is_not_beaten_by_its_subtitle(tmp_path):
    found, _ = described(tmp_path, make_pdf([("Dredging Requirements:", 28, "bold"), (SILT, 18)], PROSE))
    assert (found.title, found.subtitle) == ("Dredging Requirements", SILT)


def test_the_numbers_in_a_drafts_margin_are_not_its_text():
    numbers = [Line(str(row), (48, 60 + 30 * row, 54, 72 + 30 * row), 12) for row in range(4, 12)]
    title = Line(f"3 {SILT}", (48, 140, 540, 168), 28, bold=True)
    found, _ = explain(Document("pdf", (Page(1, (title, *numbers), 612, 792),)), Context(), SHIPPED)
    assert found.title == SILT


@pytest.mark.parametrize(
    ("printed", "parts"),
    [
        ("Harbor Silt: A Survey", ("Harbor Silt", "A Survey")),
        ("Harbor Silt – Limo Portuario", ("Harbor Silt", "Limo Portuario")),
        ("Got Silt? What to Do", ("Got Silt?", "What to Do")),
        ("Fact Sheet: Harbor Silt", ("Harbor Silt", None)),
        ("Silt Levels, 1990 - 2004", ("Silt Levels, 1990 - 2004", None)),
        ("Mixing at 3:1", ("Mixing at 3:1", None)),
    ],
)
def test_a_subtitle_is_parted_from_its_title(printed, parts):
    assert split_title(printed) == parts


@pytest.mark.parametrize(
    ("field", "expected", "same", "different"),
    [
        ("title", "Harbor Silt", "HARBOR SILT.", "Harbor Salt Marshes"),
        ("authors", ("Ruiz-Vega, Ana T.",), ("A. Ruiz-Vega",), ("Ana Ruiz-Vega", "Daniel Reyes")),
        ("report_numbers", ("Harbor Note 21-04",), ("21-04",), ("21-05",)),
        ("publisher", "Forest Service", "U.S. Department of Agriculture, Forest Service", "Park Service"),
        ("year", 2004, 2004, None),
    ],
)
def test_a_value_is_judged_against_its_label(field, expected, same, different):
    label = Metadata(**{field: expected})
    assert same_value(field, label, Metadata(**{field: same}))
    assert not same_value(field, label, Metadata(**{field: different}))
