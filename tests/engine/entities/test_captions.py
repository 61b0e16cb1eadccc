import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.body import body_of
from engine.entities.captions import find_captions
from engine.entities.captions.labels import key_of, read_label
from engine.entities.captions.lost import lost_numbers
from engine.reading.document import Document, Line, Page
from tests.support.layouts import NARROW, WIDE, Layout


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path / "report.pdf")


def captions(document):
    return [(each.label + "+" * each.continued, each.text) for each in find_captions(body_of(document))]


def web_page(*paragraphs):
    return Document("html", (Page(1, tuple(Line(text, region=place) for place, text in enumerate(paragraphs))),))


def scan(*texts):
    lines = (
        Line(text, (60, 200 + 90 * n, 60 + 5 * len(text), 210 + 90 * n), 10, region=n) for n, text in enumerate(texts)
    )
    return Document("pdf", (Page(1, tuple(lines), 612, 792, ocr=True),))


@pytest.mark.parametrize(
    ("printed", "kind", "number"),
    [
        ("FIG. 1. Silt", "figure", "1"),
        ("Fig 12 Silt", "figure", "12"),
        ("Figure 1 | Silt", "figure", "1"),
        ("Figure 2–1.—Silt", "figure", "2-1"),
        ("Figure 3.2: Silt", "figure", "3.2"),
        ("Figure 4(a-c).- Silt", "figure", "4"),
        ("F I G U R E 1 0 Silt", "figure", "10"),
        ("Flgurc 7. Silt", "figure", "7"),
        ("Figura 5. Silt", "figure", "5"),
        ("F\uf769\uf767\uf775\uf772\uf765 2: Silt", "figure", "2"),
        ("◂Fig. 6 Silt", "figure", "6"),
        ("Appendix 2—figure 1. Silt", "figure", "A2-1"),
        ("TABLE IV Silt", "table", "IV"),
        ("T A B L E 1 Silt", "table", "1"),
        ("Table A1. Silt", "table", "A1"),
        ("Supplementary Table 3. Silt", "table", "S3"),
        ("Cuadro No. 2 - Silt", "table", "2"),
        ("Algorithm 2 Silt", "algorithm", "2"),
    ],
)
def test_labels(printed, kind, number):
    label = read_label(printed)
    assert (label.kind, label.number, printed[label.end :]) == (kind, number, "Silt")


@pytest.mark.parametrize(
    "printed",
    [
        "TABLE OF CONTENTS",
        "Table ID parameter",
        "Tables 1 and 2 list them",
        "[Figure 1 about here]",
        "Table 2 near here",
        "Figure 1—figure supplement 2. Silt",
        "Table 1 continued on next page",
        "S1 Table. Silt",
        "Figure 2019 was a wet year",
    ],
)
def test_what_is_no_label(printed):
    assert read_label(printed) is None


def test_sentences_are_not_captions(layout):
    layout.prose(80, f"{WIDE[:-9]} as in", "Table 2. The rest of the readings were lost.")
    layout.text(60, 200, "Figure 3 shows the same for the harbor, where the crews had to work by night.")
    layout.chart(60, 240, 400, 380).text(60, 395, "Figure 1. Depth of the channel.", size=8)
    assert captions(layout.document()) == [("Figure 1", "Depth of the channel.")]


def test_a_sentence_that_ends_at_the_top_of_a_column_loses_to_the_caption(layout):
    layout.prose(80, "and all that they found there is listed in", line=NARROW)
    layout.text(320, 80, "Table 1. The crews then went on to the next station", *[NARROW] * 6)
    layout.page().text(60, 200, "Table 1. Soundings.").cells(60, 220)
    assert captions(layout.document()) == [("Table 1", "Soundings.")]


def test_the_whole_text_and_no_more(layout):
    first = "Figure 1. Depth of the channel at the forty stations, as measured in the spring by the hydro-"
    layout.prose(80).chart(60, 170, 400, 300).text(60, 315, first, "graphic crews.", "doi:10.5555/x.g001", size=8)
    layout.text(60, 400, "Table 1", "Soundings by reach", size=9).cells(60, 424).prose(500)
    assert captions(layout.document()) == [
        ("Figure 1", f"{first[10:-1]}graphic crews."),
        ("Table 1", "Soundings by reach"),
    ]


def test_a_legend_in_two_columns(layout):
    first = f"Fig. 1 {NARROW.capitalize()} and"
    layout.prose(80).chart(60, 170, 550, 300).text(60, 315, first, size=8).text(305, 315, "wrote it down", size=8)
    assert captions(layout.prose(350).document()) == [("Figure 1", f"{first[7:]} wrote it down")]


def test_two_captions_that_were_read_as_one_line(layout):
    layout.prose(80).chart(60, 170, 190, 300).chart(200, 170, 330, 300)
    layout.text(60, 315, "Figure 1: The upper reach.").text(195, 315, "Figure 2: The lower reach.")
    assert captions(layout.document()) == [("Figure 1", "The upper reach."), ("Figure 2", "The lower reach.")]


def test_a_label_over_a_hidden_title(layout):
    layout.prose(80).chart(60, 170, 400, 300).text(60, 315, "Map of the stations in the basin", size=9)
    layout.text(60, 315, "Figure 1", size=9, bold=True).text(60, 326, "Map of the stations in the basin.", size=9)
    assert captions(layout.document()) == [("Figure 1", "Map of the stations in the basin.")]


def test_a_sideways_caption_on_an_upright_page(layout):
    layout.prose(80, left=320, count=30, line=NARROW)
    layout.text(80, 700, "Table 1. Soundings at all of the stations, in the spring and", "in the fall", sideways=True)
    assert captions(layout.document()) == [
        ("Table 1", "Soundings at all of the stations, in the spring and in the fall")
    ]


def test_labels_at_the_tops_of_pages_are_not_running_heads(layout):
    for number, title in enumerate(["Depths", "Tides", "Winds"], 1):
        layout.text(60, 60, f"Table {number}", title).cells(60, 110).prose(300).page()
    assert captions(layout.document()) == [("Table 1", "Depths"), ("Table 2", "Tides"), ("Table 3", "Winds")]


@pytest.mark.parametrize("again", ["Table 1. Cont.", "Table 1 continued", "Table 1 (continued )", "Table 1. Depths"])
def test_a_continued_table(layout, again):
    layout.text(60, 200, "Table 1. Depths").cells(60, 220).page().text(60, 200, again).cells(60, 220)
    assert [label for label, _ in captions(layout.document())] == ["Table 1", "Table 1+"]


def test_numbers_that_start_again(layout):
    layout.text(60, 200, "Table 1. Depths of the channel").cells(60, 220).page().prose(80).page()
    layout.text(60, 200, "Table 1. Wages paid to crews").cells(60, 220)
    assert [label for label, _ in captions(layout.document())] == ["Table 1", "Table 1"]


def test_lists_of_figures_and_of_supporting_files_are_not_counted(layout):
    layout.text(60, 100, "List of Figures", "Figure 1. Depths .......... 2", "Figure 2. Tides").text(500, 124, "9")
    layout.page().chart(60, 170, 400, 300).text(60, 315, "Figure 1. Depths")
    layout.prose(400).text(60, 490, "Figure S1 Winds at the stations.", "(TIF)", "Table S1 All readings.", "(XLS)")
    layout.page().photograph(60, 100, 400, 300).text(60, 315, "Figure S2. The launch.")
    assert [(each.label, each.page) for each in find_captions(body_of(layout.document()))] == [
        ("Figure 1", 2),
        ("Figure S2", 3),
    ]


def test_legends_in_a_manuscript_with_numbered_lines(layout):
    lines = [WIDE, WIDE, f"{WIDE}.", "", f"Figure 1. {WIDE.capitalize()[:-6]}", "in spring.", "", "Figure 2. Tides."]
    for place, line in enumerate(lines):
        layout.text(30, 100 + 24 * place, str(211 + place)).text(60, 100 + 24 * place, line)
    assert captions(layout.document()) == [("Figure 1", f"{WIDE.capitalize()[:-6]} in spring."), ("Figure 2", "Tides.")]


def test_ones_that_ocr_mistook():
    document = scan("Figure l.- Depths.", "Figure 2.- Tides.", "TABLE 11.- WINDS", "TABLE IV.- WAGES")
    assert [label for label, _ in captions(document)] == ["Figure 1", "Figure 2", "Table II", "Table IV"]


def test_a_caption_that_ocr_lost_is_known_from_the_text():
    body = body_of(scan("The silt is drawn in figures 1 and 2, unlike that in figure 9.", "Figure 1.- Depths."))
    assert (lost_numbers(body, "figure"), lost_numbers(body, "table")) == (("2",), ())


def test_a_web_page():
    document = web_page("Figure 1 shows the depths.", "Figure 1 Depths", "Table 1", "Tides by month", "May 4.1")
    assert captions(document) == [("Figure 1", "Depths"), ("Table 1", "Tides by month")]


def test_the_second_call_is_free():
    body = body_of(web_page("Figure 1. Depths"))
    assert find_captions(body) is find_captions(body)


_PIECES = ["Figure ", "TABLE ", "Algorithm ", "1", "2", "l", "IV", "A", "S", ".", "-", " ", "a", "(continued)", "\0"]
_TEXTS = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)


@seed(9)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(_TEXTS, max_size=6), st.booleans())
def test_a_continued_caption_always_follows_its_first(texts, is_scanned):
    seen = set()
    for caption in find_captions(body_of((scan if is_scanned else web_page)(*texts))):
        assert caption.lines
        assert "\0" not in caption.text
        assert not caption.continued or (caption.kind, key_of(caption.number)) in seen
        seen.add((caption.kind, key_of(caption.number)))
