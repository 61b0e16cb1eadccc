"""Persons' names: lists of them, bylines, and headings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.names import inverted, is_byline, leading_names, split_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Okafor, Tove; Doe, J. R., Jr.", "Tove Okafor|J. R. Doe, Jr."),
        ("Doe, Jr., John R.; Roe III, Ann", "John R. Doe, Jr.|Ann Roe, III"),
        ("DOE, JANE A., ROE, RICHARD", "Jane A. Doe|Richard Roe"),
        ("Doe, J.A., Roe, M.D., and Poe, P.E.", "J.A. Doe|M.D. Roe|P.E. Poe"),
        ("Jane Doe, M.D., Tove Okafor, P.E., and M.S. Roe Ph.D.", "Jane Doe|Tove Okafor|M.S. Roe"),
        ("Doe JR, Roe A, Poe B. C.", "J.R. Doe|A. Roe|B. C. Poe"),
        ("Tove Okafor, Ilse Varga", "Tove Okafor|Ilse Varga"),
        ("Tove Okafor\nIlse Varga\r\nJohn Thomas\nAnn Roe", "Tove Okafor|Ilse Varga|John Thomas|Ann Roe"),
        ("Doe, Jane A.\nRoe, Richard", "Jane A. Doe|Richard Roe"),
        (
            "Ann Roe, Jane A.\nDoe, Tove\nOkafor, Mary Ann\nVarga, Lisa Poe",
            "Ann Roe|Jane A. Doe|Tove Okafor|Mary Ann Varga|Lisa Poe",
        ),
        ("Doe, Jane\nA.; Roe,\nRichard; Ruiz-\nVarga, Ana", "Jane A. Doe|Richard Roe|Ana Ruiz-Varga"),
        ("Doe, John Q., Second Lieutenant, USAF", "John Q. Doe"),
        ("Lt Col Jane Doe, USAF (Ret.) & Dr. Ann Roe", "Jane Doe|Ann Roe"),
        ("Major, Ann; Lake, John; R. T. North", "Ann Major|John Lake|R. T. North"),
        ("Jane Doe (Harbor Labs, Inc.), Robert (Bob) Roe [HSB], et al.", "Jane Doe|Robert Roe"),
        ("Jane Doe1,2, Ann Roe*, and Tove Okafor†", "Jane Doe|Ann Roe|Tove Okafor"),
        ("Jane Doe, Harbor Survey Bureau, Dover, Virginia\nAnn Roe, Ann Arbor, MI 48104", "Jane Doe|Ann Roe"),
        ("Jane Doe, Ph.D. https://example.org/0000-0002-0000-000X Ann Roe, roe@example.org", "Jane Doe|Ann Roe"),
        ("van der Berg, Piet; de la Cruz, Ana", "Piet van der Berg|Ana de la Cruz"),
        ("García López, José Luis; Ruiz Varga, Ana", "José Luis García López|Ana Ruiz Varga"),
        ("Ana Ruiz y Pedro Ortega y Varga", "Ana Ruiz|Pedro Ortega y Varga"),
        ("J.R. MCDONALD JR., ANN O'NEIL AND PIET VAN DER BERG", "J.R. McDonald, Jr.|Ann O'Neil|Piet van der Berg"),
        ("Jane A. Doe Richard B. Roe C. D. Poe", "Jane A. Doe|Richard B. Roe|C. D. Poe"),
        ("By Jane Doe.", "Jane Doe"),
    ],
)
def test_a_list_is_split_into_persons(text, names):
    assert split_names(text) == tuple(names.split("|"))


@pytest.mark.parametrize("text", ["", "N/A", "Harbor Survey Bureau", "Staff", "U.S. Coast Guard", "see the cover"])
def test_a_list_may_name_nobody(text):
    assert split_names(text) == ()


PERSONS = st.tuples(
    st.sampled_from(["Jane", "Tove", "J. R.", "Mary Ann", "Ilse K.", "W.E."]),
    st.sampled_from(["Doe", "Okafor", "O'Neil", "McDonald", "van der Berg", "Ruiz-Varga"]),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(PERSONS, min_size=1, max_size=5, unique=True), st.sampled_from(["; ", ", ", "\n", " and "]), st.data())
def test_order_case_and_separator_do_not_matter(persons, separator, data):
    pattern = data.draw(st.sampled_from(["{0} {1}", "{1}, {0}"]))
    text = separator.join(pattern.format(*person) for person in persons)
    assert split_names(data.draw(st.sampled_from([text, text.upper()]))) == tuple(map(" ".join, persons))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("AJRa .,;-'()y\n1*", max_size=40) | st.text(max_size=40))
def test_any_text_gives_tidy_names(text):
    for name in (*split_names(text), *(each.text for each in leading_names(text)[0])):
        assert name == " ".join(name.split()) and " " in name


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Jane A. Doe", "Doe, Jane A."),
        ("J. R. Doe, Jr.", "Doe, J. R., Jr."),
        ("Dr. Piet van der Berg, Ph.D.", "van der Berg, Piet"),
        ("María García López", "García López, María"),
        ("Doe, Ana Ruiz", "Doe, Ana Ruiz"),
        ("Okafor", "Okafor"),
    ],
)
def test_a_name_is_inverted(name, heading):
    assert inverted(name) == heading


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("J. Doe and M.D. Roe", ["J. Doe", "M.D. Roe"]),
        ("Jane Doe, M.P.H., Ann St. Clair, RN, et al.", ["Jane Doe", "Ann St. Clair"]),
        ("John R. Lake and Y.-H. d'Arcy", ["John R. Lake", "Y.-H. d'Arcy"]),
    ],
)
def test_a_byline_is_known_by_itself(text, names):
    assert is_byline(text) and [name.text for name in leading_names(text)[0]] == names
