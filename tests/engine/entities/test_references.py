import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.entities.model import Paragraph, Section
from engine.reading.document import Line
from tests.support.reference_lists import HALVES, PROSE, TEXTS, column, hanging, references, texts


@pytest.mark.parametrize("heading", ["7. REFERENCES", "R E F E R E N C E S", "Literature Cited", "Referencias", PROSE])
@pytest.mark.parametrize("label", ["", "[{}] ", "{}. ", "({}) ", "{}", "[Ab{}] "])
def test_headings_and_labels(heading, label):
    found = references(column(PROSE, None, heading, None, *hanging(label)))
    if heading == PROSE and "Ab" in label:
        assert found == ()  # keys alone do not show where a list starts
    else:
        assert [each.text for each in found] == TEXTS
        assert found[1].label == (label.format(2).strip("[](). ") or None)


@pytest.mark.parametrize(
    "rows",
    [[row for one, other in HALVES for row in ((one, 15), other)], [row for pair in HALVES for row in (*pair, None)]],
    ids=["first line indented", "spaced"],
)
def test_other_layouts(rows):
    assert texts(column("References", None, *rows)) == TEXTS


@pytest.mark.parametrize("rows", [TEXTS, [half for pair in HALVES for half in pair]], ids=["paragraphs", "lines"])
def test_wording_alone(rows):
    assert texts([Line(text) for text in ("References", *rows)]) == TEXTS


@pytest.mark.parametrize("label", ["", "{}. "])
@pytest.mark.parametrize(
    "tail",
    [
        ("Appendix A", None, f"9. {PROSE}"),
        ("Thomas Orlen received the B.S. degree from Teller University in 1999.",),
        ("Cite this article as: Orlen, T. (2015). Silt. Harbors, 2, 1–3.",),
    ],
)
def test_what_follows_a_list_is_left_out(label, tail):
    assert texts(column("References", None, *hanging(label), None, None, *tail)) == TEXTS


@pytest.mark.parametrize("label", ["", "[{}] "])
def test_a_list_goes_on_after_a_table_and_a_repeated_heading(label):
    table = column("Table 2. Depths", None, *[f"Orlen et al. (2004) {n} {n}7" for n in range(20, 30)], top=400)
    first = column("References", None, *hanging(label, HALVES[:4])) + table
    assert texts(first, column("References (continued)", None, *hanging(label, HALVES[4:], 5))) == TEXTS


@pytest.mark.parametrize("order", ["right first", "to and fro"])
def test_columns_in_a_faulty_order(order):
    left, right = column("References", *hanging("", HALVES[:4])), column(*hanging("", HALVES[4:]), left=320, top=132)
    lines = right + left if order == "right first" else sorted(left + right, key=lambda line: line.box[1])
    assert texts(lines) == TEXTS


def test_labels_as_lines_of_their_own_and_one_damaged():
    labels = column(*(row for n in range(1, 9) for row in (f"[{n}]" if n != 4 else "[,t]", None, None)), top=140)
    entries = column(*(half for pair in HALVES for half in pair), left=90, top=140)
    found = references(column("References") + labels + entries)
    assert [(each.label, each.text) for each in found] == [(str(n), text) for n, text in enumerate(TEXTS, 1)]


def test_line_numbers_are_no_labels():
    pages = column(*[PROSE] * 17), column("References", *hanging())
    numbered = [
        lines + column(*(str(17 * page + n) for n in range(1, 18)), left=30) for page, lines in enumerate(pages)
    ]
    assert [(each.label, each.text) for each in references(*numbered)] == [(None, text) for text in TEXTS]


def test_a_list_set_as_one_paragraph():
    assert texts(column(f"References: [1] {TEXTS[0]} [2] {TEXTS[1]} [3]", TEXTS[2])) == TEXTS[:3]


def test_the_letters_of_a_directive():
    rows = [f"{letter}. DOE O 15{n}.1, Harbor Management, dated 8-25-96." for n, letter in enumerate("abc")]
    found = references(column("6. REFERENCES.", None, *rows))
    assert [(each.label, *each.report_numbers) for each in found][2] == ("c", "DOE O 152.1")


def test_an_address_broken_over_lines_is_joined():
    rows = f"{TEXTS[0]} https://www.silt.", ("gov/reports/tidal-", 15), ("channels.pdf", 15)
    assert references(column("References", *rows))[0].url == "https://www.silt.gov/reports/tidal-channels.pdf"


def test_contents_and_footnotes_are_no_list():
    contents = column("Contents", "Methods ........ 2", "References", "Appendix ........ 9")
    pages = [column(*[PROSE] * 12, None, *hanging("{} ", HALVES[n : n + 2], n + 1)) for n in range(0, 8, 2)]
    assert references(contents, *pages) == ()


@pytest.mark.parametrize(
    ("label", "text", "cited"),
    [
        ("[{}] ", "It silts [1,3-5]. It lies in [0, 2]. See (6).", [1, 3, 4, 5]),
        ("[{}] ", "It silts [2]–[4], as in Ref. 7.", [2, 3, 4, 7]),
        ("{}. ", "It silts (1, 2). It ebbs (5).", [1, 2, 5]),
        ("{}", "It silts.1,2 It ebbs4 in 3 hours, as in Fig.6 and at 2.5 knots.", [1, 2, 4]),
        ("[Ab{}] ", "It silts [Ab2, Ab8].", [2, 8]),
        ("", "Abrel and Vask (2001) differ (Borsk & Vask, 2002; Dulm et al. 2004). Gask left in 2007.", [1, 2, 4]),
    ],
)
def test_mentions(label, text, cited):
    found = references(column("References", *hanging(label)), text=f"Nothing here. {text}")
    assert [number for number, each in enumerate(found, 1) if each.mentions] == cited
    assert found[cited[0] - 1].mentions[0].sentence in text


def test_letters_of_years_and_the_initials_of_a_body():
    entries = [f"Orlen, T. (2004{letter}). Silt in channels. Harbors, 12, 1–13." for letter in "abc"]
    entries += [f"U.S. Environmental Protection Agency, {year}, Silt: Washington, D.C., 9 p." for year in (2001, 2003)]
    text = "It silts (Orlen 2004a,c; USEPA, 2001, 2003)."
    found = references([Line(each) for each in ("References", *entries)], text=text)
    assert [len(each.mentions) for each in found] == [1, 0, 1, 1, 1]


def test_each_chapter_cites_its_own_list_and_a_list_does_not_cite_itself():
    paragraphs = Paragraph("First [1].", 1), Paragraph(f"[2] {TEXTS[1]}", 1), Paragraph("Second [1].", 2)
    pages = [column(PROSE, PROSE, PROSE, "References", *hanging("[{}] ", part)) for part in (HALVES[:4], HALVES[4:])]
    found = references(*pages, text=(Section(paragraphs=paragraphs),))
    cited = {
        place: [mention.sentence for mention in each.mentions] for place, each in enumerate(found) if each.mentions
    }
    assert cited == {0: ["First [1]."], 4: ["Second [1]."]}


@pytest.mark.parametrize(
    "line", ["A. " * 20_000, "Orlen, T., " * 5_000, "[1] 2004, " * 5_000, "http://" * 9_000], ids=len
)
def test_long_lines_take_little_time(line):
    start = time.process_time()
    references([Line(text) for text in ("References", f"[1] {TEXTS[0]} {line}", f"[2] {line}")], text=line)
    assert time.process_time() - start < 2


ROWS = st.sampled_from([None, "References", "[1]", "2.", "•", "a. b", "\0", "Table 1", *hanging("[{}] "), *hanging()])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(ROWS | st.text(min_size=1, max_size=5), max_size=25))
def test_any_page_gives_clean_entries(rows):
    for lines in (column("References", *rows), [Line(row) for row in ("References", *rows) if isinstance(row, str)]):
        assert all("\0" not in each.text and each.page == 1 for each in references(lines))
