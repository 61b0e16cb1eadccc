import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.mentions import mentions_by_number, numbers_named
from engine.entities.model import Mention, Paragraph, Section


@pytest.mark.parametrize(
    ("sentence", "kind", "numbers"),
    [
        ("It is plain in Figs. 2 and 3.", "figure", "2 3"),
        ("See Figures 2-4.", "figure", "2-4 2 3 4"),
        ("See figures 2 through 4 and 7.", "figure", "2 3 4 7"),
        ("See Figure 2-4.", "figure", "2-4"),
        ("See Figures 2-4 and 2-5.", "figure", "2-4 2-5"),
        ("It rose (Fig. 3a, b and 4c).", "figure", "3 4"),
        ("It rose (Figure 3(b); Table 1).", "figure", "3"),
        ("Figure 3 shows it.", "figure", "3"),
        ("It rose (Supplementary Fig. 2).", "figure", "S2"),
        ("It rose (Figure 1—figure supplement 2).", "figure", ""),
        ("It is like figure 7 of reference 3.", "figure", ""),
        ("Figure 3. Depths, as in Figure 2.", "figure", "2"),
        ("We configure 3 gauges.", "figure", ""),
        ("Tables I and II list them.", "table", "1 2"),
        ("In Table 2, 12 stations are dry.", "table", "2"),
        ("In Table 2, I list them.", "table", "2"),
        ("Véanse los cuadros 1 y 2.", "table", "1 2"),
        ("We run Alg. 2 twice.", "algorithm", "2"),
    ],
)
def test_numbers_named(sentence, kind, numbers):
    assert numbers_named(sentence, kind) == numbers.split()


def test_a_caption_finds_its_mentions_however_they_spell_its_number():
    paragraphs = (Paragraph("It rose. Table 4 and Table A.1 agree.", 3), Paragraph("As Table 4", 3, prose=False))
    mentions = mentions_by_number((Section("Results", paragraphs=paragraphs),), "table")
    expected = (Mention("Table 4 and Table A.1 agree.", 3, "Results"),)
    assert [mentions.get(number, ()) for number in ("IV", "A-1", "5")] == [expected, expected, ()]


@seed(9)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.integers(1, 999), min_size=1, max_size=6, unique=True), st.sampled_from(["", "a", "(b)"]))
def test_any_list_of_numbers(numbers, panel):
    listed = ", ".join(f"{number}{panel}" for number in numbers)
    assert numbers_named(f"It rose (Figs. {listed}).", "figure") == [str(number) for number in numbers]
