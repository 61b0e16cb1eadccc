"""The statements that a publication prints of itself, told from what it says of others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.statements import offer_citation, offer_statements
from tests.support.printed_pages import best, laid_out, set_page

COVER = """
    Harbor Data Report 2021–10

    # Silt in Small Harbors
    Second edition

    By Ana Ruiz,
    Tove Lind and Li Wen

    Prepared under Contract No. HSB-21-C-0042

    DISTRIBUTION STATEMENT A.
    Approved for pubiic release;
    distribution unlimited

    Harbor Survey Bureau
    12 Pier Street
    Dover, DE 19901
"""
VERSO = """
    ISBN 978-0-306-40615-7
    ISSN 0378-5955

    For sale by the Superintendent of Documents
    Washington, DC 20402
"""
PROSE = [
    "We measured how quickly the silt settles in twelve small harbors and",
    "found that the rate depends less on the river than on the shape of the",
    "basin, which the keepers of a harbor can change at little expense by",
    "moving the entrance or by shortening the longer of the breakwaters.",
]
PARAGRAPH, SENTENCE = "\n".join(PROSE), " ".join(PROSE)
BODY = "Harbors have been filling with silt for as long as people have built them along this coast."
LABELS = ("Abstract", "# Introduction", "Keywords:", "Suggested citation:", "By", "doi:", "Contract No.", "")
LINES = (*COVER.splitlines(), *VERSO.splitlines(), *PROSE, *LABELS * 3)


def stated(*pages, **properties):
    return best(offer_statements(laid_out(*pages, **properties)))


def test_a_cover_and_its_verso():
    assert stated(COVER, VERSO) == {
        "series": "Harbor Data Report ; 2021-10",
        "edition": "Second edition",
        "responsibility": "By Ana Ruiz, Tove Lind and Li Wen",
        "contract_numbers": ("HSB-21-C-0042",),
        "distribution": "DISTRIBUTION STATEMENT A. Approved for public release; distribution is unlimited.",
        "place": "Dover, DE",
        "isbns": ("9780306406157",),
        "issn": "0378-5955",
        "language": "en",
    }


def test_what_is_cited_or_discussed_is_not_the_publications_own():
    page = f"""
        # Silt in Small Harbors
        Ana Ruiz
        Dover University
        Dover, DE 19901
        {PARAGRAPH}
        The port then signed contract HSB-21-C-0042 with the dredgers of the town.
        Only the summary of that survey was approved for public release at the time.
        {PARAGRAPH}
        {PARAGRAPH}
        {PARAGRAPH}
        # References
        Lind, T., 2004, Silt: Dover Press, 30 p., https://doi.org/10.5555/silt.4.
        ISBN 978-0-306-40615-7
    """
    assert stated(page) == {"language": "en"}


def test_a_restriction_keeps_its_reason():
    lines = "Distribution authorized to DoD Components only;\nproprietary data. Refer requests to the Tide Office."
    assert stated(f"# Silt\n\n{lines}")["distribution"] == lines.replace("\n", " ")


def test_an_abstract_ends_at_the_keywords():
    found = stated(
        f"# Abstract\n{PARAGRAPH}\nKeywords: silt; small harbors; break-\nwaters.\n\n# 1 Introduction\n{BODY}"
    )
    assert (found["abstract"], found["keywords"]) == (SENTENCE, ("silt", "small harbors", "breakwaters"))


def test_an_abstract_runs_over_a_footnote_and_a_page():
    first = f"Abstract {PROSE[0]}\n{PROSE[1]}\n\n~ Write to the first author at the harbor office in the town."
    assert stated(first, f"2\n\n{PROSE[2]}\n{PROSE[3]}\n\n# Tides\n{BODY}")["abstract"] == SENTENCE


def test_a_structured_abstract_keeps_its_sections():
    page = f"# Abstract\n# Background\n{PARAGRAPH}\n\n# Conclusions\n{PARAGRAPH}\n\n# Background\n{BODY}"
    assert stated(page)["abstract"] == f"Background {SENTENCE} Conclusions {SENTENCE}"


@pytest.mark.parametrize(("affiliation", "abstract"), [("Dover University", SENTENCE), ("Fact Sheet", None)])
def test_only_a_paper_has_an_abstract_without_a_heading(affiliation, abstract):
    page = f"# Silt\nAna Ruiz\n{affiliation}\n\n{PARAGRAPH}\n\n# 1. Introduction\n{BODY}"
    assert stated(page).get("abstract") == abstract


def test_a_pages_description_is_an_abstract_only_if_the_page_is_a_report():
    page = set_page("# Silt")
    assert "abstract" not in stated(page, format="html", ld__description=SENTENCE, keywords="a1, b2, c3")
    assert stated(page, format="html", ld__type="Report", ld__description=SENTENCE)["abstract"] == SENTENCE


def test_tags_give_identifiers_and_a_property_gives_keywords_only_if_it_lists_some():
    found = stated("# Silt", citation_doi="doi:10.5555/HSB.4", ld__isbn="0306406152", keywords="silt, sand, clay")
    assert found == {"doi": "10.5555/hsb.4", "isbns": ("0306406152",), "keywords": ("silt", "sand", "clay")}
    assert stated("# Silt", keywords="Printed: May 4, 2020") == {}


def test_spanish_is_told_by_its_text():
    text = "El limo se deposita con rapidez en los puertos pequeños que están cerca de la boca del río."
    assert stated(text)["language"] == "es"


@pytest.mark.parametrize(
    "citation",
    [
        "Ruiz, A.M., and Lind, Tove, 2021, Silt in small\nharbors: U.S. Harbor Survey Data Report 2021–10, 25 p.",
        "Ruiz, Ana M.; Lind, Tove. 2021. Silt in small harbors.\nDover, DE: Harbor Survey Bureau. 25 p.",
        "Ruiz, A. M., & Lind, T. (2021). Silt in small harbors (HSB 2021-010).",
        "Ruiz AM, Lind T. Silt in small harbors. Harbor Data Brief, no 40.\nDover, DE: Harbor Survey Bureau. 2021.",
        "Ana M. Ruiz and Tove Lind, “Silt in small harbors,” Dover, DE, 2021.",
        "Ana M. Ruiz, Tove Lind. Silt in small harbors. Harbor Survey Bureau, 2021.",
    ],
)
def test_a_suggested_citation_in_any_style(citation):
    found = best(offer_citation(laid_out("# Silt in Small Harbors", f"Suggested citation:\n{citation}")))
    assert (found["title"], found["year"]) == ("Silt in small harbors", 2021)
    assert [name.split()[-1] for name in found["authors"]] == ["Ruiz", "Lind"]


def test_a_citation_gives_place_series_and_doi():
    citation = (
        "Ruiz, A. 2021. Silt in harbors. Harbor Data Report 12. Dover, DE: HSB.\nhttps://doi.org/10.5555/\nhsb12."
    )
    found = stated("# Silt", f"This report should be cited as:\n{citation}")
    assert (found["place"], found["series"], found["doi"]) == ("Dover, DE", "Harbor Data Report ; 12", "10.5555/hsb12")


def test_an_empty_document_states_nothing():
    assert stated() == stated("") == {}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(st.sampled_from(LINES), max_size=14).map("\n".join), max_size=3))
def test_lines_in_any_order_give_only_values_with_evidence(pages):
    layout = laid_out(*pages)
    assert all(offer.value and offer.evidence.text for offer in (*offer_statements(layout), *offer_citation(layout)))
