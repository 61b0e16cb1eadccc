import pytest

from engine.metadata.layout import Layout
from engine.metadata.normalising import values_of
from engine.metadata.templates import offers_of, read_template, run_template
from engine.metadata.templates.making.marks import CannotMake, Mark
from engine.metadata.templates.making.proposing import propose
from tests.support.covers import cover_document
from tests.support.series import note_cover

MARKS = [
    Mark("title", "slack water at the bar"),
    Mark("authors", page=1, lines=(3,)),
    Mark("date", "March 2021", 1, (4,)),
    Mark("report_numbers", "Tide Note 1"),
]


def layout(*pages):
    return Layout(cover_document(*pages))


@pytest.fixture
def values(tmp_path):
    def of(proposal, *pages):
        (tmp_path / "made.toml").write_text(proposal.text, encoding="utf-8")
        document = layout(*pages)
        offers = offers_of(document, run_template(document, read_template(tmp_path / "made.toml")))
        return {field: value for offer in offers for field, value in values_of(offer).items()}

    return of


def test_a_template_from_one_document_reads_its_siblings(values):
    proposal = propose(layout(note_cover(1)), MARKS)
    assert values(proposal, note_cover(1))["title"] == "Slack water at the bar"
    assert values(proposal, note_cover(3))["authors"] == ("Helen Marsh", "Paul Weber")
    assert values(proposal, note_cover(2)) == {
        "title": "Eddies behind the breakwater and their effect on small craft",
        "authors": ("Daniel Reyes",),
        "year": 2022,
        "date": "June 2022",
        "report_numbers": ("Tide Note 2",),
    }
    assert not [own for own in ("Slack", "Okafor", "March", "2021") if own in proposal.text]
    assert "No similar document confirms" in proposal.notes[0]


def test_it_leaves_the_same_bodys_other_series_alone(values):
    other = [(top, text.replace("Tide Note", "Dredging Order"), *rest) for top, text, *rest in note_cover(2)]
    proposal = propose(layout(note_cover(1)), MARKS[:1], [layout(other), layout(note_cover(3))])
    assert values(proposal, note_cover(3))
    assert not values(proposal, other)


def test_similar_documents_show_which_wording_is_shared_but_versions_do_not(values):
    def cover(title, motto):
        return [(40, motto, 9), (60, "Tidings afloat", 9), (200, title, 14)]

    sample = layout(cover("Slack water", "Fair winds today"))
    alike = [sample, sample, sample, layout(cover("Eddies", "Storms are coming"))]
    proposal = propose(sample, [Mark("title", "Slack water")], alike)
    assert values(proposal, cover("Neap tides", "Fog at dawn")) == {"title": "Neap tides"}


def test_a_labelled_title_may_have_a_subtitle_or_none(values):
    def cover(subject):
        return [(40, "Pilots' Circular (No. 4) \\ *", 16), (200, f"Subject: {subject}", 11), (300, "To all pilots", 11)]

    proposal = propose(layout(cover("Buoys: a new plan")), [Mark("title", "Buoys"), Mark("subtitle", "a new plan")])
    assert values(proposal, cover("Lights and horns")) == {"title": "Lights and horns"}
    assert values(proposal, cover("Harbor fees: the new scale"))["subtitle"] == "the new scale"


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ([], "no field is marked"),
        ([Mark("title", "Slack waters")], "is not printed"),
        ([Mark("authors", "Maria T. Okafor; Nobody Else")], "'Nobody Else'"),
        ([Mark("title", page=1, lines=(99,))], "not among those"),
        ([Mark("date", "Slack water")], "cannot be read as date"),
    ],
)
def test_marks_that_cannot_be_used_are_refused(marks, cause):
    with pytest.raises(CannotMake, match=cause):
        propose(layout(note_cover(1)), marks)


def test_no_template_is_made_that_would_fit_anything():
    with pytest.raises(CannotMake, match="no wording"):
        propose(layout([(200, "Slack water", 20), (240, "Maria T. Okafor", 11)]), [Mark("title", "Slack water")])
