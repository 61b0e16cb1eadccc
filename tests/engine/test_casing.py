"""Titles and names that were printed in capitals."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.validation import load_reference
from engine.metadata.values.casing import recase_name, recase_title

REFERENCE = load_reference(None)


@pytest.mark.parametrize(
    "title",
    [
        "Growth of eelgrass in New Mexico and the Gulf of Alaska",
        "A harbor master's guide to the Clean Air Act",
        "NASA and EPA studies of U.S. harbors since World War II",
        "Corrosion of TiO2 and Al2O3 coatings by CO2",
        "Noise of the F-16 and KC-135 aircraft in the 1990s",
        "Sea fog in the 21st century: causes and effects",
        "Fourier analysis of the gait of the rat in Sweden",
        "The McTolliver method of measuring silt",
        "Cómo proteger su vivienda contra las inundaciones en Puerto Rico",
        "¿Qué es la ayuda de FEMA?",
    ],
)
def test_a_title_in_capitals_gets_sentence_case(title):
    assert recase_title(title.upper(), REFERENCE, "") == title


@pytest.mark.parametrize("text", ["Sea Fog in Quill Harbor", "NASA FY 2020 IT plan", "1999-2001", "", "海霧"])
def test_mixed_case_is_left_alone(text):
    assert recase_title(text, REFERENCE, "") == recase_name(text, REFERENCE, "") == text


def test_a_word_in_mixed_case_among_capitals_is_kept():
    recased = recase_title("MEASUREMENT OF pH AND NaCl IN SEA WATER", REFERENCE, "")
    assert recased == "Measurement of pH and NaCl in sea water"


def test_the_document_s_sentences_settle_the_words_that_the_catalog_lacks():
    title = "USE OF TIDALIS AND SILTNET NEAR DUNNOCK BY THE QUIET WATERS PROGRAM"
    context = (
        f"{title}\nUse Of Tidalis And Siltnet Near Dunnock\n"
        "The model TIDALIS was coupled with SiltNet for the shoals around Dunnock, as the Quiet Waters Program\n"
        "asked. Both TIDALIS and SiltNet serve Dunnock well, and the Quiet Waters Program will keep them."
    )
    expected = "Use of TIDALIS and SiltNet near Dunnock by the Quiet Waters Program"
    assert recase_title(title, REFERENCE, context) == expected != recase_title(title, REFERENCE, "")


def test_citations_of_the_title_do_not_make_it_a_name():
    cited = "Growth Rates of Young Oysters in Shallow Turbid Water"
    context = f"Please cite this report as {cited}.\nThe data behind {cited} are online."
    assert recase_title(cited.upper(), REFERENCE, context) == cited.capitalize()


@pytest.mark.parametrize(
    "name",
    [
        "U.S. Department of the Interior, Office of Silt, Fog, and Tides",
        "NASA Quillon Research Center",
        "Harbor Survey Bureau (HSB)",
        "Portland, OR 97201",
        "Washington, D.C.",
        "St. Vesper's College at Los Angeles",
        "Doctor of Philosophy",
        "Ph.D.",
        "O'Tolliver & McMarsk, Inc.",
        "Oficina para el Estudio de los Puertos",
    ],
)
def test_a_name_in_capitals_gets_a_capital_on_each_main_word(name):
    assert recase_name(name.upper(), REFERENCE, "") == name


SHOUTED = st.lists(st.sampled_from([*"AOSİẞΣǄÑ\u0301 .'’-(_1₂ͺ\ud800", "MC", "THE ", "SIO2", "海"]), max_size=12).map(
    "".join
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SHOUTED | st.text(max_size=30).map(str.upper), st.text(max_size=30))
def test_nothing_but_case_changes(text, noise):
    for recase in (recase_title, recase_name):
        recased = recase(text, REFERENCE, f"{noise} some words {text.title()} and {text.lower()} more words")
        assert (len(recased), recased.upper()) == (len(text), text.upper())
