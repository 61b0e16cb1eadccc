"""Lists as publishers set them, and as OCR leaves them."""

from dataclasses import replace

import pytest

from engine.entities.references.parsing import parse_reference
from engine.reading.document import Line
from tests.support.reference_lists import HALVES, PROSE, TEXTS, column, hanging, references, texts

CAPTION = "Table A.1: Depths of the channels after the survey of 2004, from Teller University."


def test_an_indented_source_with_a_year_is_no_entry():
    halves = [(f"{one} channels.", "Harbors, 12(3), 1–13. https://doi.org/10.5555/h.2004.1") for one, _ in HALVES]
    assert texts(column("References", None, *hanging("", halves))) == [" ".join(each) for each in halves]


def test_a_tiny_indent():
    halves = [(one, f"Harbor Board, {other}") for one, other in HALVES]
    halves[3] = "siltkit. 2019. Tools for the study of", "channels. https://example.org/siltkit"
    rows = [row for one, other in halves for row in (one, (other, 2.5))]
    assert texts(column("References", None, *rows)) == [" ".join(each) for each in halves]


@pytest.mark.parametrize("place", [0, 3, 8])
def test_a_program_among_the_entries(place):
    entries = [*TEXTS[:place], "siltkit. (n.d.). Retrieved from https://example.org/siltkit", *TEXTS[place:]]
    assert texts(column("References", *(row for entry in entries for row in (None, entry)))) == entries


def test_a_short_last_row_left_of_an_indented_label():
    rows = [row for n, text in enumerate(TEXTS, 1) for row in ((f"{n}{text[:-6]}", 20), text[-5:])]
    assert texts(column("References", None, *rows)) == TEXTS


def test_a_dash_that_is_drawn():
    rows = [*hanging("", HALVES[:4]), (". 2010. Mud in the", 35), ("creeks. Harbors, 2, 1–9.", 15)]
    found = references(column("References", None, *rows, *hanging("", HALVES[4:])))
    assert len(found) == 9
    assert (found[4].authors, found[4].year) == (found[3].authors, 2010)


def test_a_row_in_small_capitals():
    lines = column("References", None, *hanging())
    lines[7] = replace(lines[7], text="DULM, T., AND VASK, M. (2004). SILT IN THE", size=7.5, region=1)
    assert [text[:4].title() for text in texts(lines)] == [text[:4] for text in TEXTS]


def test_a_footer_that_cites_the_paper_on_the_only_page():
    footer = column("Orlen, T., and Vask, M. (2021). Silt. Journal of Open Harbors, 4(39), 78.", top=740)
    assert texts(column("References", None, *hanging(), top=490) + footer) == TEXTS


def test_an_appendix_headed_by_its_letter():
    models = [f"SiltNet {n}, Teller University, 2018. Available at https://example.org/{n}." for n in range(4)]
    heading = [replace(line, bold=True) for line in column("A Baselines", top=350)]
    appendix = column(*(row for model in models for row in (None, model)), top=365)
    assert texts(column("References", None, *hanging()) + heading + appendix) == TEXTS


def test_text_that_cites_is_no_entry():
    after = "Vask and Dulm (2011) show that silt settles, see p. 12 of their report."
    assert texts(column("References", None, *hanging(), None, after)) == TEXTS


@pytest.mark.parametrize("cut", [1, 6, 7])
def test_entries_between_and_after_floats(cut):
    parts = hanging("", HALVES[:cut]), hanging("", HALVES[cut : cut + 1]), hanging("", HALVES[cut + 1 :])
    rows = [*parts[0], None, CAPTION, None, *parts[1], None, CAPTION, None, *parts[2]]
    assert texts(column("References", None, *rows)) == TEXTS


def test_the_number_on_an_axis_is_no_label():
    lines = column("References", None, *hanging(), left=320)
    assert texts([Line("40", (270, lines[3].box[1], 278, lines[3].box[3]), 10), *lines]) == TEXTS


@pytest.mark.parametrize(("heading", "count"), [("Rcferenccs", 4), (PROSE, 4), (PROSE, 0)])
def test_a_short_list_at_the_end(heading, count):
    assert texts(column(PROSE, None, heading, None, *hanging("", HALVES[: count or 3]))) == TEXTS[:count]


def test_numbers_that_ocr_dropped():
    labels = ["1. ", "2. ", "", "", "", "6. ", "7. ", "8. "]
    rows = [
        row
        for label, (one, other) in zip(labels, HALVES, strict=True)
        for row in (None, (label + one, 0 if label else 15), (other, 15))
    ]
    found = references(column("References", *rows))
    assert [(each.label, each.text) for each in found] == [(str(n), text) for n, text in enumerate(TEXTS, 1)]


def test_numbers_that_ocr_ruined():
    labels = ["1. ", "|. ", "", ". ", "55 ", "a. ", "", "18. . "]
    rows = [row for label, (one, other) in zip(labels, HALVES, strict=True) for row in ((label + one, 15), (other, 15))]
    assert texts(column("References", None, *rows)) == TEXTS


def test_a_manuscript_whose_last_pages_have_no_line_numbers():
    pages = column(*[PROSE] * 17), column(*[PROSE] * 17), column("References", *hanging())
    numbered = [
        lines + column(*(str(17 * page + n) for n in range(1, 18)), left=30) for page, lines in enumerate(pages)
    ]
    found = references(*numbered, *(column(f"Figure {n}. Silt.") for n in range(1, 6)))
    assert [(each.label, each.text) for each in found] == [(None, text) for text in TEXTS]


def test_a_raised_list_with_spaces():
    found = references(column("References", *hanging("{}")), text="It silts in a drought,2, 5, 7 unlike the creek.")
    assert [number for number, each in enumerate(found, 1) if each.mentions] == [2, 5, 7]


@pytest.mark.parametrize(
    "text",
    [
        "Orlen, T. (2004). Silt in channels (Tech. Rep. No. TR-12). Teller: Office of Tides.",
        "Orlen, T. (2004). Silt in channels (Unpublished doctoral dissertation). Teller University.",
        "Thomas Orlen and Mira Vask, Silt in channels, Harbor Letters 57 (2004), no. 2, 48–63.",
        "Thomas Orlen, Silt in channels, Handbook of Tides (Ada Marsh, ed.), Teller Press, Teller, 2004, pp. 4–11.",
    ],
)
def test_what_follows_a_title_is_no_part_of_it(text):
    assert parse_reference(text).title == "Silt in channels"
