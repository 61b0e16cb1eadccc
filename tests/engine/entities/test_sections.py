import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.body import body_of
from engine.entities.sections import find_sections
from engine.entities.sentences import sentences_of, split_sentences
from engine.reading import read
from engine.reading.document import Document, Line, Page
from tests.support.pdfs import PROSE, make_pdf

TEXT = PROSE[:3]


@pytest.fixture
def sections(tmp_path):
    def of(content):
        (path := tmp_path / "document").write_bytes(content)
        return find_sections(body_of(read(path, None, whole=True)))

    return of


def outline(sections):
    return [(each.level, each.number, each.heading) for each in sections if each.heading]


def test_numbers_give_the_levels_and_the_title_is_no_heading(sections):
    front = [("Silt in Harbors", 20, "bold"), "", ("Ada Example", 13, "bold"), "", "Abstract: " + TEXT[0], *TEXT[1:]]
    rest = ["", ("1 Introduction", 13, "bold"), *TEXT, "", ("1.1. Earlier Surveys", 11, "bold"), *TEXT]
    found = sections(make_pdf([*front, *rest], [("References", 13, "bold"), "Novak A (1998) Shoals in the spring."]))
    assert outline(found) == [
        *[(1, None, "Abstract"), (1, "1", "Introduction")],
        *[(2, "1.1", "Earlier Surveys"), (1, None, "References")],
    ]
    assert [each.text for each in found[0].paragraphs] == ["Silt in Harbors", "Ada Example"]
    assert (found[-1].page, found[-1].paragraphs[0].prose) == (2, False)


def test_without_numbers_the_type_gives_the_levels(sections):
    headings = [
        ("Background", 15, "bold"),
        ("Winter Tides", 11, "bold"),
        ("Methods", 15, "bold"),
        ("Gauges", 11, "bold"),
    ]
    found = sections(make_pdf([line for heading in headings for line in ("", heading, *TEXT)]))
    assert [(level, text) for level, _, text in outline(found)] == [
        *[(1, "Background"), (2, "Winter Tides"), (1, "Methods"), (2, "Gauges")]
    ]


def test_a_table_of_contents_and_a_figures_lettering_are_no_headings(sections):
    contents = [("1 Introduction .......... 2", 11, "bold"), "", ("2 Methods .......... 3", 11, "bold"), ""]
    lettering = ["", ("Depth In Metres", 7, "bold"), ""]
    found = sections(make_pdf(contents, [("1 Introduction", 14, "bold"), *TEXT, *lettering, *TEXT]))
    assert outline(found) == [(1, "1", "Introduction")]


def test_a_paragraph_is_joined_over_a_footnote_and_a_pages_end(sections):
    first = [
        *TEXT,
        "The crews came back in the spring and found that the lower chan-",
        "",
        ("1 A note on the crews.", 8),
    ]
    (only,) = sections(make_pdf(first, ["nel had filled with silt once more, as they had feared.", "", *TEXT]))
    assert "the lower channel had filled" in only.paragraphs[0].text
    assert [(each.page, each.prose) for each in only.paragraphs] == [(1, True), (1, False), (2, True)]


def test_a_web_pages_markup_gives_its_headings(sections):
    text = f"<p>{' '.join(TEXT)}</p>"
    found = sections(f"<html><body><h2>Tides</h2>{text}<h3>2.1 In winter</h3>{text}</body></html>".encode())
    assert outline(found) == [(1, None, "Tides"), (2, "2.1", "In winter")]
    assert [each.section for each in sentences_of(found)] == ["Tides"] * 3 + ["In winter"] * 3


@pytest.mark.parametrize(
    "sentences",
    [
        ["Novak et al. (1998) saw 3.5 Mt of it, e.g. In Fig. 2.", "It moved."],
        ["It moves.12,13", "So does sand [4].", "Why?", "J. R. Novak knows."],
    ],
)
def test_sentences_end_at_stops_that_end_nothing_else(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


_TEXTS = st.sampled_from(
    [*TEXT, "Introduction", "2", "2.1 Tides", "Abstract: We saw the tide.", "ebb and", "Table 1. Ebb"]
)
_LINES = st.tuples(_TEXTS, st.sampled_from([0, 8, 11, 16]), st.booleans(), st.integers(0, 2))


@seed(9)
@settings(max_examples=80, deadline=None, database=None)
@given(st.lists(_LINES, max_size=14))
def test_no_word_is_lost_or_repeated(drawn):
    lines = [
        Line(text, (60, 200 + 14 * at, 60 + 5 * len(text), 212 + 14 * at) if size else None, size, bold, region=region)
        for at, (text, size, bold, region) in enumerate(drawn)
    ]
    found = find_sections(body_of(Document("pdf", (Page(1, tuple(lines), 612, 792),))))
    texts = [text or "" for each in found for text in (each.number, each.heading, *(p.text for p in each.paragraphs))]
    assert sorted(re.findall(r"\w+", " ".join(texts))) == sorted(re.findall(r"\w+", " ".join(x.text for x in lines)))


def test_lettered_appendices_are_sections_and_keywords_are_not(sections):
    headings = ["1 Introduction", "Index Terms—silt, tides", "2 Methods", "A Gauge Records", "Appendix A.1. Floats"]
    found = sections(make_pdf([line for heading in headings for line in ("", (heading, 13, "bold"), *TEXT)]))
    assert outline(found) == [
        *[(1, "1", "Introduction"), (1, "2", "Methods")],
        *[(1, "A", "Gauge Records"), (2, None, "Appendix A.1. Floats")],
    ]


def test_a_subsection_close_under_its_section_in_the_same_type_is_its_own_heading(sections):
    found = sections(make_pdf([("1 INTRODUCTION", 11, "bold"), ("1.1 Earlier surveys", 11, "bold"), *TEXT]))
    assert outline(found) == [(1, "1", "INTRODUCTION"), (2, "1.1", "Earlier surveys")]


def test_a_heading_at_the_margin_is_under_centred_ones_of_the_same_type():
    lines = []
    for at, (heading, left) in enumerate([("Methods", 270), ("Winter Tides", 72), ("Results", 270)]):
        top = 150 + 100 * at
        lines.append(Line(heading, (left, top, left + 72, top + 9), 10, bold=True, region=2 * at))
        lines += (
            Line(TEXT[n], (72, top + 20 + 12 * n, 540, top + 29 + 12 * n), 10, region=2 * at + 1) for n in range(3)
        )
    found = find_sections(body_of(Document("pdf", (Page(1, tuple(lines), 612, 792),))))
    assert outline(found) == [(1, None, "Methods"), (2, None, "Winter Tides"), (1, None, "Results")]


def test_a_citation_is_joined_over_a_pages_end(sections):
    first = [*TEXT, "The crews found that the lower channel had filled with silt (Novak et al.,"]
    (only,) = sections(make_pdf(first, ["1998; Reyes, 2004).", "", *TEXT]))
    assert only.paragraphs[0].text.endswith("(Novak et al., 1998; Reyes, 2004).")
