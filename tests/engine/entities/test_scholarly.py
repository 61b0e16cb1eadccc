from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.entities.scholarly.extractor import ScholarlyFilter
from engine.extractors.interface import Ruling, Source
from engine.reading.document import Document, Line, Page
from tests.support.articles import TEXT

PROSE = list(TEXT * 5)
HEAD = ["Settling of Fine Silt", "Maria T. Okafor", "Harbor State University"]
CITING = ["In this paper we extend earlier surveys [1], [2] and [3, 4] to three channels."]
ENTRIES = [f"[{at}] D. Reyes and H. K. Marsh, Silt and tides, Silt Letters ({2000 + at})." for at in range(1, 10)]
BODY = ["1. Introduction", *CITING, *PROSE, "2. Results", *PROSE, "3. Conclusions", *TEXT]
PAPER = [*HEAD, "Abstract", *TEXT, *BODY, "References", *ENTRIES]


def ruling(lines, form="pdf", *, per_page=50, size=(612, 792), **more):
    chunks = [lines[at : at + per_page] for at in range(0, len(lines), per_page)]
    pages = tuple(Page(number, tuple(map(Line, chunk)), *size) for number, chunk in enumerate(chunks, 1))
    return ScholarlyFilter().extract(Source(Path("file"), {"reading": Document(form, pages, **more)}))


@pytest.mark.parametrize(
    "lines",
    [
        PAPER,
        [*HEAD, *BODY, "R E F E R E N C E S", *ENTRIES[:2]],
        [*HEAD, *BODY, *ENTRIES],
        [*HEAD, "A thesis in partial fulfillment of a degree", *CITING, *PROSE * 2, "Bibliography", *ENTRIES],
        [*HEAD[:2], "SYMBOLS", *CITING, *PROSE * 2, "CONCLUDING REMARKS", "REFERENCES", *ENTRIES],
    ],
    ids=["a paper", "no abstract", "no heading over its references", "a thesis", "a typescript"],
)
def test_scholarly(lines):
    found = ruling(lines)
    assert found.passed
    assert found.reasons[0] == "a list of references"


RULES = ["The contractor shall report each dredging, and shall keep its records."] * 30
CITED = [*CITING, *PROSE * 2, "References", *ENTRIES]
OTHERS = {
    "too little text": PAPER[:10],
    "no list of references": [*HEAD, "Abstract", *PROSE * 2],
    "a letter or a memorandum": ["To: Harbor State University", "From: Daniel Reyes", "Subject: Silt", *CITED],
    "calls itself another kind of document": ["Silt Fact Sheet", *HEAD, *CITED],
    "worded as requirements": [*HEAD, *RULES, *CITED],
    "a proposal": [*PAPER, *["In the proposed research we will dredge, and will survey."] * 9],
    "responses to comments": [*PAPER, *["Comment: More silt.", "Response: We agree."] * 5],
}


@pytest.mark.parametrize(("reason", "lines"), OTHERS.items(), ids=OTHERS)
def test_not_scholarly(reason, lines):
    found = ruling(lines)
    assert (found.passed, found.reasons[0]) == (False, reason)


def test_slides_are_not_scholarly():
    assert ruling(PAPER, per_page=6, size=(720, 540)) == Ruling(False, ("slides",))


def test_a_web_page_that_describes_a_paper_is_not_one():
    assert not ruling([*HEAD, "doi:10.5555/silt", "Abstract", *PROSE * 2, "Keywords: silt"], "html").passed


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=40) | st.sampled_from(PAPER), max_size=20))
def test_every_ruling_has_a_reason(lines):
    assert ruling([*lines, *PROSE * 2]).reasons
