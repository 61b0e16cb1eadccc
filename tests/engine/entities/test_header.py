from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.entities.header.extractor import HeaderExtractor, header_of
from engine.entities.model import Header
from engine.extractors.interface import Source
from engine.metadata.model import Metadata
from engine.reading.document import Document, Line, Page
from tests.support.articles import ABSTRACT, article

TITLE = "Settling of Fine Silt in Tidal Channels"
GEOLOGY = "Department of Geology, Harbor State University, Port Ellis, VA 23000, USA"
TIDES = "Tide Institute, Kelby KY2 3LE, UK"
HEADED = (14, "11b|Abstract", 4, ("9", ABSTRACT))


def header(*under, over=(), **more):
    document = article(*over, 70, f"18b|{TITLE}", 12, "11|Maria T. Okafor1 and Daniel Reyes2", *under, *HEADED, **more)
    return HeaderExtractor().extract(Source(Path("paper.pdf"), {"reading": document}))


def test_a_whole_header():
    found = header(
        *(f"8|1 {GEOLOGY}; okafor@example.edu", f"8|2 {TIDES}", 6, "8|Keywords: silt; tides"),
        over=["8|Coastal Silt Letters 12 (2015) 1–5", "8|doi:10.5555/silt.2015.12"],
    )
    assert found == Header(
        *(TITLE, None, ("Maria T. Okafor", "Daniel Reyes"), (GEOLOGY, TIDES), ("okafor@example.edu",)),
        *("Coastal Silt Letters", 2015, "10.5555/silt.2015.12", " ".join(ABSTRACT), ("silt", "tides")),
    )


AFFILIATIONS = {
    "in one paragraph": {"under": [f"8|Address: 1{GEOLOGY} and 2Tide", "8|Institute, Kelby KY2 3LE, UK"]},
    "lettered": {"under": [f"8|a {GEOLOGY}", f"8|b {TIDES}", "8|c Present address: Dune College, Oster, Norway"]},
    "unmarked, one twice": {"under": [f"9i|{GEOLOGY}", f"9i|{TIDES}", f"9i|{GEOLOGY}"]},
    "in a footnote": {"foot": [f"8|*Equal contribution 1{GEOLOGY}", f"8|2{TIDES}. Correspondence to: Daniel Reyes"]},
    "in sentences": {
        "foot": [f"8|M. T. Okafor is with the {GEOLOGY}.", f"8|D. Reyes is with the {TIDES} (e-mail: r@x.org)."]
    },
    "after posts": {"foot": [f"8|∗Research Scientist, {GEOLOGY}", f"8|†Graduate Student, {TIDES}, Member AIAA."]},
    "at the end": {"later": ["9b|Author details", f"8|1{GEOLOGY}. 2{TIDES}.", 8, "9b|Funding", "8|Dune Foundation"]},
    "beside an editor's": {
        "under": [
            f"8|1{GEOLOGY}",
            f"8|2{TIDES}",
            "7b@480|Edited by:",
            "7@480|Helen K. Marsh,",
            "7@480|Dune College, Norway",
        ]
    },
}


@pytest.mark.parametrize("parts", AFFILIATIONS.values(), ids=AFFILIATIONS)
def test_affiliations(parts):
    found = header(*parts.get("under", ()), foot=parts.get("foot", ()), later=parts.get("later", ()))
    assert found.affiliations == (GEOLOGY, TIDES)


@pytest.mark.parametrize(
    "lines",
    [
        ["{okafor, d.reyes}@tide-lab.example.org"],
        ["{okafor,", "d.reyes}@tide-lab.example.org"],
        ["okafor,d.reyes@tide-lab.example.org"],
        ["OKAFOR@TIDE-LAB.EXAMPLE.ORG", "D.REYES@TIDE-LAB.EXAMPLE.ORG"],
        ["*E-mail: okafor@tide-lab.example.org (M.O.); d.reyes@tide-", "lab.example.org."],
        ["1okafor@tide-lab.example.org; d.", "reyes@tide-lab.example.org", "Write to journals.permissions@example.com"],
    ],
)
def test_emails(lines):
    found = header(f"8|{TIDES}", *(f"8|{line}" for line in lines))
    assert found.emails == ("okafor@tide-lab.example.org", "d.reyes@tide-lab.example.org")


@pytest.mark.parametrize(
    ("line", "venue"),
    [
        ("Okafor and Reyes Silt Letters (2016) 13:22", "Silt Letters"),
        ("Okafor et al. Journal of Silt & Sand 2010, 4:1", "Journal of Silt & Sand"),
        ("M.T. Okafor, D. Reyes / Silt Letters 137 (2015) 1–5", "Silt Letters"),
        ("Frontiers in Silt | www.example.org", "Frontiers in Silt"),
        ("TRANSACTIONS ON SILT, VOL. 12, NO. 3, MARCH 2015", "TRANSACTIONS ON SILT"),
        ("Proceedings of the 3rd Workshop on Silt, pages 84–91", "Proceedings of the 3rd Workshop on Silt"),
        (f"Okafor et al., (2021). {TITLE}. J. Silt Res. 4(39), 78.", "J. Silt Res."),
        ("Page 1 of 12", None),
    ],
)
def test_venues(line, venue):
    assert header(f"8|{TIDES}", over=[f"8|{line}"]).venue == venue


def test_a_web_page_s_tags_are_taken():
    tags = {"citation_journal_title": ("Silt Letters",), "citation_author_institution": (TIDES, TIDES)}
    found = header_of(Document("html", (Page(1, (Line(TITLE),)),), properties=tags), Metadata())
    assert (found.venue, found.affiliations) == ("Silt Letters", (TIDES,))


@pytest.mark.parametrize("pages", [(), (Page(1, ()),)])
def test_an_empty_document_has_an_empty_header(pages):
    assert header_of(Document("pdf", pages), Metadata()) == Header()


WORDS = st.sampled_from(["1", "a", "*", "{a,b}", "@", "x.org", "University", ",", "and", "Vol. 3", "(2015)", "|", "-"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=8).map(" ".join), max_size=6))
def test_any_lines_give_values_that_are_trimmed_and_distinct(lines):
    found = header_of(article(*(f"8|{line}" for line in lines)), Metadata())
    for values in (found.affiliations, found.emails):
        assert len(set(values)) == len(values)
        assert all(value and value == value.strip() for value in values)
