import pytest

from engine.entities.algorithms.descriptions import descriptions_of
from engine.entities.algorithms.extractor import AlgorithmExtractor
from engine.entities.captions import Caption
from engine.entities.model import Paragraph, Section
from engine.reading.document import Document, Line, Page
from tests.support.layouts import NARROW, WIDE, Layout, source_of

STEPS = [(0, "for each station do"), (1, "if it is dry then"), (2, "depth = 0"), (0, "return depth")]
INDENTED = tuple("  " * depth + text for depth, text in STEPS)


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path / "report.pdf")


def steps(layout, baseline, *, numbered=False):
    for place, (depth, text) in enumerate(STEPS):
        layout.text(62, baseline + 12 * place, f"{place + 1}:" * numbered)
        layout.text(76 + 12 * depth, baseline + 12 * place, text)
    return layout


def test_between_rules_in_a_column(layout):
    layout.prose(80, line=NARROW).prose(80, left=320, count=30, line=NARROW)
    layout.rule(60, 295, 188).text(60, 199, "Algorithm 1 Sounding", bold=True).rule(60, 295, 203)
    steps(layout, 215, numbered=True).rule(60, 295, 256).prose(270, line=NARROW)
    (algorithm,) = AlgorithmExtractor().extract(layout.source())
    assert (algorithm.label, algorithm.caption, algorithm.page) == ("Algorithm 1", "Sounding", 1)
    assert algorithm.lines == tuple(f"{number}: {line}" for number, line in enumerate(INDENTED, 1))
    assert algorithm.box == pytest.approx((62, 206, 160, 253), abs=4)


@pytest.mark.parametrize(("caption", "first"), [(185, 200), (240, 185)])
def test_without_rules_under_or_over_the_caption(layout, caption, first):
    steps(layout.prose(80), first).text(60, caption, "Procedure 1: Sounding", bold=True).prose(270)
    assert [algorithm.lines for algorithm in AlgorithmExtractor().extract(layout.source())] == [INDENTED]


def test_a_continued_algorithm_is_one(layout):
    steps(layout.text(60, 185, "Algorithm 1: Sounding"), 200).page()
    steps(layout.text(60, 185, "Algorithm 1 (continued)"), 200)
    assert [algorithm.lines for algorithm in AlgorithmExtractor().extract(layout.source())] == [INDENTED * 2]


def test_pseudocode_that_is_captioned_as_a_figure_is_none(layout):
    steps(layout.prose(80), 185).text(60, 240, "Figure 1: Algorithm for sounding.")
    assert AlgorithmExtractor().extract(layout.source()) == ()


def test_in_a_web_page(tmp_path):
    texts = ["Algorithm 1. Sounding", "Input: the stations", "depth = 0", WIDE]
    document = Document("html", (Page(1, tuple(Line(text, region=place) for place, text in enumerate(texts))),))
    (algorithm,) = AlgorithmExtractor().extract(source_of(tmp_path / "page.html", document))
    assert (algorithm.lines, algorithm.box) == (("Input: the stations", "depth = 0"), None)


def test_the_sentences_that_describe_it():
    first = "Boats are slow. Algorithm 1 finds the depth. Line 2 skips dry stations. Silt is soft. Algorithm 2 differs."
    second = "Step 3 of the budget is pay. We ran TideFit twice. A tidefit is a kind of boot. Greedy sounding is fast."
    sections = (Section(paragraphs=(Paragraph(first), Paragraph(second))),)
    captions = [Caption("algorithm", "1", "Greedy sounding", 1, ()), Caption("algorithm", "2", "TideFit(x)", 1, ())]
    found = descriptions_of(sections, captions)
    assert {number: [each.sentence for each in mentions] for number, mentions in found.items()} == {
        "1": ["Algorithm 1 finds the depth.", "Line 2 skips dry stations.", "Greedy sounding is fast."],
        "2": ["Algorithm 2 differs.", "We ran TideFit twice."],
    }
