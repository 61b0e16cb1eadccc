"""Validation specifications: the shipped one, a user's, and faulty ones."""

import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FaultyFile
from engine.metadata.offers import LIST_FIELDS, TEXT_FIELDS
from engine.metadata.validation import load_reference, load_validation

REFERENCE, SHIPPED = load_reference(None), load_validation(None)


@pytest.fixture
def own(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "validation.toml").write_bytes(text.encode(encoding))
        return load_validation(tmp_path / "validation.toml")

    return load


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("title", "Sediment Transport in the Tidal Inlets of Quill Harbor"),
        ("title", "SEDIMENT TRANSPORT IN TIDAL INLETS"),
        ("title", "Cómo proteger su vivienda contra las inundaciones"),
        ("title", "Hypersonics"),
        ("title", "SILT2D"),
        ("title", "港口海雾安全指南"),
        ("title", "Photoluminescence of GaAs/AlGaAs Heterostructures at 4 K"),
        ("subtitle", "A Handbook for Harbor Masters"),
        ("authors", ("Odile R. Quillon", "J.-P. van der Marsk", "BRAM O'TOLLIVER", "Chukwuma Oyelaran")),
        ("advisor", "Petra Ashgrove"),
        ("year", 1987),
        ("date", "March 4, 2011"),
        ("report_numbers", ("HSB/600/R-21/004", "Technical Note 1187")),
        ("publisher", "Harbor Survey Bureau"),
        ("place", "Portland, Maine"),
        ("series", "Technical Report ; 21-4"),
        ("degree", "Master of Science"),
        ("institution", "Tamber Bay University"),
        ("isbns", ("9780000000002",)),
        ("pagination", "42"),
    ],
)
def test_right_values_keep_their_strength(field, value):
    assert SHIPPED.score(field, value, REFERENCE).score >= 0.85


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("title", "Sediment Transport in the Tidal Inlets of the"),
        ("title", "and Their Effects on Shipping"),
        ("title", "lll rnn1 ~~ ijtq Wvvx fl1i"),
        ("title", "We found that the samples were not taken as often as they should have been."),
        ("title", "Margaret R. Quillon"),
        ("title", "400 Harbor Street, Portland, ME 04101"),
        ("title", "HSB/600/R-21/004"),
        ("title", "September 2019"),
        ("title", ""),
        ("authors", ("Water Quality Assessment",)),
        ("authors", ("Office of Water",)),
        ("authors", ()),
        ("year", 1066),
        ("report_numbers", ("207-555-0100",)),
        ("report_numbers", ("December 2022",)),
        ("publisher", "Effects of dredging on the growth of eelgrass"),
        ("doi", "see the cover"),
    ],
)
def test_wrong_values_lose_it(field, value):
    assert SHIPPED.score(field, value, REFERENCE).score < 0.5


def test_every_field_is_specified_and_any_other_scores_1():
    assert {"year", *TEXT_FIELDS, *LIST_FIELDS} <= set(SHIPPED.rules)
    unchecked = SHIPPED.score("shelf_mark", "~~~", REFERENCE)
    assert (unchecked.score, unchecked.checks) == (1, ())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=60) | st.lists(st.text(max_size=20), max_size=3).map(tuple) | st.integers())
def test_any_value_scores_from_0_to_1(value):
    for field in SHIPPED.rules:
        validated = SHIPPED.score(field, value, REFERENCE)
        assert all(0 <= score <= 1 for score in (validated.score, *dict(validated.checks).values()))


def test_it_can_be_sent_to_a_worker():
    validation, reference = pickle.loads(pickle.dumps((SHIPPED, REFERENCE)))
    assert validation.score("title", "Sea fog of the", reference) == SHIPPED.score("title", "Sea fog of the", REFERENCE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_workspace_replaces_fields_one_by_one(own, encoding):
    validation = own(
        "[title]\r\ncheck = 'Pattern'\r\nhas = '^Guía'\r\n[year]\r\n[other.shelf]\r\ncheck = 'not-empty'", encoding
    )
    assert [validation.score("title", title, REFERENCE).score for title in ("Guía de", "Sea fog")] == [1, 0]
    assert validation.score("year", 1066, REFERENCE).score == 1
    assert validation.score("shelf", "--", REFERENCE).score == 0
    assert validation.rules["authors"] == SHIPPED.rules["authors"]


@pytest.mark.parametrize(
    ("how", "weight", "expected"),
    [
        ("min", "", 0.2),
        ("max", "", 0.5),
        ("product", "", 0.1),
        ("sum", "", 0.7),
        ("sum", ", weight = 3", 1),
        ("average", ", weight = 2", 0.4),
    ],
)
def test_combinations(own, how, weight, expected):
    validation = own(f"""[title]
        check = "{how}"
        of = [
            {{ check = "not-empty", name = "low", rescale = [[0, 0], [1, 0.2]] }},
            {{ check = "not-empty", name = "high", rescale = [[0, 0], [1, 0.5]]{weight} }},
        ]""")
    validated = validation.score("title", "Fog", REFERENCE)
    assert (validated.score, validated.checks) == (pytest.approx(expected), (("low", 0.2), ("high", 0.5)))


@pytest.mark.parametrize(
    ("check", "value", "expected"),
    [
        ("check = 'length', least = 2, most = 3", ("one", "one two", "a b c", "a b c d"), 0.5),
        ("check = 'length', like = 'person'", "word " * 200, 0),
        ("check = 'dictionary'", "water xqzvk", 0.5),
        ("check = 'dictionary', rescale = [[0.25, 0.2], [0.75, 0.4]]", ("xqzvk", "water xqzvk", "water"), 0.3),
        ("check = 'dictionary', words = ['Xqzvk']", "water xqzvk", 1),
        ("check = 'dictionary', like = 'title'", "water quality", 1),
        ("check = 'phrases', like = 'title', length = 2", "water quality", 1),
        ("check = 'date', earliest = 1990, latest = 1999", ("May 1989", "May 1995", "2000", "soon"), 0.25),
        ("check = 'pattern', lacks = 'draft'", ("a draft", "final"), 0.5),
        ("check = 'pattern', lacks = '^(a|aa)+$'", "a" * 200 + "!", 0),  # it runs out of time
        ("check = 'name'", "Quillon", 0.4),
        ("check = 'max', name = 'either', of = [{check = 'number'}, {check = 'name'}]", "Quillon", 0.4),
        ("check = 'number'", "none", 0),
    ],
)
def test_checks(own, check, value, expected):
    validated = own(f"title = {{ {check} }}").score("title", value, REFERENCE)
    assert validated.score == validated.checks[0][1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n[titel]\ncheck = 'name'", 2, "the nearest is 'title'"),
        ("[title]\ncheck = 'lenght'", 2, "the nearest is 'length'"),
        ("[title]\nlike = 'title'", 1, "'check' is missing"),
        ("[title]\ncheck = 'likeness'\nlike = 'persons'", 3, "the nearest is 'person'"),
        ("[title]\ncheck = 'name'\nweight = 2", 3, "there is no key 'weight'"),
        ("[title]\ncheck = 'min'", 1, "needs 'of'"),
        ("[title]\ncheck = 'sum'\nof = [\n{check = 'name'},\n{check = 'name', weight = 0}]", 5, "more than 0"),
        ("[title]\ncheck = 'length'", 1, "either 'like'"),
        ("[title]\ncheck = 'length'\nleast = 5\nmost = 2", 3, "'least' is more than 'most'"),
        ("[title]\ncheck = 'phrases'\nlike = 'title'\nlength = 3", 4, "1 or 2"),
        ("[title]\ncheck = 'pattern'", 1, "either 'has' or 'lacks'"),
        ("[title]\ncheck = 'pattern'\nhas = '('", 3, "is faulty"),
        ("[title]\ncheck = 'name'\nrescale = [0, 1]", 3, "pairs of numbers"),
        ("[title]\ncheck = 'name'\nrescale = [[0, nan], [1, 1]]", 3, "pairs of numbers"),
        ("[title]\ncheck = 'name'\nrescale = [[1, 0], [1, 1]]", 3, "must rise"),
        ("title = " + "{check = 'min', of = [" * 6 + "{check = 'name'}" + "]}" * 6, 1, "limit of 6 levels"),
        ("[title]\ncheck = 'min'\nof = [" + "{check = 'name'}," * 51 + "]", 1, "limit of 50 checks"),
    ],
)
def test_a_faulty_specification_is_refused_with_its_line(own, text, line, cause):
    with pytest.raises(FaultyFile, match=rf"validation\.toml, line {line}: .*{re.escape(cause)}"):
        own(text)


def test_the_manual_s_example_loads(own):
    manual = (Path(__file__).parents[2] / "docs/validation.md").read_text("utf-8")
    example = "".join(re.findall(r"(?s)```toml\n(.*?)```", manual))
    assert own(example).score("report_numbers", ("HSB-21-4", "XY-3"), REFERENCE).score == pytest.approx(0.65)
