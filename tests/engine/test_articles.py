import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.context import Context
from engine.metadata import extract
from engine.metadata.articles import offer_article
from engine.metadata.articles.persons import pieces_of
from engine.metadata.layout import Layout
from engine.reading.document import Document
from tests.support.articles import ABSTRACT, TEXT, article, page

TITLE = "Settling of Fine Silt in Tidal Channels"
TWO = ("Maria T. Okafor", "Daniel Reyes")
NAMES = "11|Maria T. Okafor1 and Daniel Reyes2"
ADDRESS = "8i|1Department of Geology, Harbor State University, Port Ellis, USA"
HEADED = (14, "11b|Abstract", 4, ("9", ABSTRACT))


def described(*entries, **more):
    return extract(article(*entries, **more), Context())


BYLINES = {
    "spaced letters": (["11|Maria T. Okafor a,b,*, Daniel Reyes b", "7|a Harbor State University"], TWO),
    "letters stuck to the names": (
        ["11|Maria T. Okafora,b,*, Daniel Reyesb, Ana Silvaa", "7|aHarbor State University", "7|bTide Institute"],
        (*TWO, "Ana Silva"),
    ),
    "one letter each": (
        ["11|Maria T. Okafora and Daniel Reyesb", "7|aHarbor State University; and bTide Institute"],
        TWO,
    ),
    "names that end in such letters": (["11|Ana Silva and Rosa Molina", ADDRESS], ("Ana Silva", "Rosa Molina")),
    "odd marks": (["11|Maria T. Okafor∗+, Daniel Reyes$#, Wei Xu♠", ADDRESS], (*TWO, "Wei Xu")),
    "an icon's letters": (["11|Maria T. OkaforID1☯*, Daniel ReyesID2", ADDRESS], TWO),
    "degrees": (["11|Maria T. Okafor, MD, MPH; Daniel Reyes, Ph.D., FRCP; Wei Xu MSc", ADDRESS], (*TWO, "Wei Xu")),
    "memberships": (["11|Maria T. Okafor, Senior Member, IEEE, and Daniel Reyes, Fellow, IEEE"], TWO),
    "dots": (["11b|Maria T. Okafor1 · Daniel Reyes1,2 ·", "11b|Tuomas Ylikoski3", ADDRESS], (*TWO, "Tuomas Ylikoski")),
    "a name over two lines": (
        [
            "11|Maria T. Okafor1, Daniel Reyes2, Pieter van der",
            "11|Molen3, Wei Xu1 and Oyelaran",
            "11|Adeyemi2",
            ADDRESS,
        ],
        (*TWO, "Pieter van der Molen", "Wei Xu", "Oyelaran Adeyemi"),
    ),
    "a last word alone": (["11|Maria T. Okafor, Daniel Reyes and Wei", "11|Zhou", ADDRESS], (*TWO, "Wei Zhou")),
    "accents apart": (
        ["11|Franc¸ ois Mu¨ ller1, Jos´e Garc´ıa2 and Zdenˇek Nov´ak1", ADDRESS],
        ("François Müller", "José García", "Zdeněk Novák"),
    ),
    "capitals": (["10|M. T. OKAFOR,1 D. REYES,2 AND W. MCLEAN1", ADDRESS], ("M. T. Okafor", "D. Reyes", "W. McLean")),
    "initials last": (["10|Okafor MT*, Reyes D**, Xu W*", ADDRESS], ("M.T. Okafor", "D. Reyes", "W. Xu")),
    "bare initials": (["10|MT Okafor1, Daniel JR Reyes2 and W Xu1", ADDRESS], ("MT Okafor", "Daniel JR Reyes", "W Xu")),
    "spaces alone": (
        ["11bc|Qiuyue Zhao∗1 Tuomas Ylikoski†2 Wei Xu1", "11bc|Maria T. Okafor Daniel Reyes", "11c|1Tide Labs"],
        ("Qiuyue Zhao", "Tuomas Ylikoski", "Wei Xu", *TWO),
    ),
    "a long name": (
        ["11|Oyelaran Nana Afua Adeyemi-Boateng1, Daniel Reyes2", ADDRESS],
        ("Oyelaran Nana Afua Adeyemi-Boateng", "Daniel Reyes"),
    ),
    "a grid in one type": (
        [
            *(
                "11@90|Qiuyue Zhao",
                "11=@350|Tuomas Ylikoski",
                "11@90|Harbor State University",
                "11=@350|Norvik Pharma AG",
            ),
            *("11@90|Santa Clara", "11=@350|Basel, Switzerland", 16, "11@90|Oyelaran Adeyemi", "11=@350|Daniel Reyes"),
            *("11@90|Tide Institute", "11=@350|Tide Institute", "11@90|Ann Arbor, MI"),
        ],
        ("Qiuyue Zhao", "Tuomas Ylikoski", "Oyelaran Adeyemi", "Daniel Reyes"),
    ),
    "one to a line with addresses": (
        [
            *("11b|Qiuyue Zhao", "8=@400|QZ@EXAMPLE.EDU", "10i|Harbor State University", 6, "11b|Tuomas Ylikoski"),
            *("10i|Tide Institute", 12, "11b|Editor: Helen K. Marsh"),
        ],
        ("Qiuyue Zhao", "Tuomas Ylikoski"),
    ),
    "each with a body": (["11c|Maria T. Okafor, Harbor State University", "11c|Daniel Reyes, Tide Institute"], TWO),
    "groups joined by and": (
        [
            *("11c|Maria T. Okafor∗", "10ic|Tide Research Center, Port Ellis, VA 23000", 6, "11c|and", 6),
            *("11c|Daniel Reyes, Jr.†", "10ic|Harbor State University"),
        ],
        TWO,
    ),
    "editors in a side bar": (
        ["11b|Maria T. Okafor1* and Daniel Reyes2", ADDRESS, "7b@480|Edited by:", "7i@480|Helen K. Marsh,"],
        TWO,
    ),
    "a group": (["11|Maria T. Okafor1, Daniel Reyes2, for the Tidal Silt Study Group", ADDRESS], TWO),
    "letters, some spaced": (
        ["11|Maria T. Okafora, Ana Silva b,*", "7|a Harbor State University", "7|b Tide Institute"],
        ("Maria T. Okafor", "Ana Silva"),
    ),
    "a stop for a mark": (["11b|Maria T. Okafor1., Daniel Reyes2.*¤, Wei Xu.", ADDRESS], (*TWO, "Wei Xu")),
    "a bracketed letter": (["11|Maria T. Okafora) and Daniel Reyesb)", ADDRESS], TWO),
    "short forms and particles": (
        ["11|Md. Abdur Rahim1, Rita Silva e Costa2 Æ Wei Xu1", ADDRESS],
        ("Md. Abdur Rahim", "Rita Silva e Costa", "Wei Xu"),
    ),
    "parted by icons": (
        ["11b|Maria T. Okafor", "11b=@160|1¶, Daniel Reyes", "11b=@270|2, and Tuomas", "11b|Ylikoski 1", ADDRESS],
        (*TWO, "Tuomas Ylikoski"),
    ),
    "a surname that is a body's word": (
        ["11|Maria T. Okafor1, Helen Branch2, Wei Xu1", ADDRESS],
        ("Maria T. Okafor", "Helen Branch", "Wei Xu"),
    ),
    "one uncommon name over the abstract": (["8c|TUOMAS YLIKOSKI"], ("Tuomas Ylikoski",)),
    "an uncommon name first in a grid": (
        ["12@90|Tuomas Ylikoski", "12=@350|Daniel Reyes", "9@90|Port Ellis Tidal Silt", "9=@350|Tide Institute"],
        ("Tuomas Ylikoski", "Daniel Reyes"),
    ),
    "marks as OCR reads them": (["11|Maria T. Okafor’ - Daniel Reyes'? -", "11|Wei Xu!", ADDRESS], (*TWO, "Wei Xu")),
    "capitals before a body, in two sizes": (
        ["11|MARIA T. OKAFOR, Harbor State University, USA", "9|DANIEL REYES, Tide Institute, Norway"],
        TWO,
    ),
    "a name broken at its accent": (["11|Maria Nun", "11=@100|˜ ez", ADDRESS], ("Maria Nuñez",)),
    "a cedilla in capitals": (["9|FRANC¸ OIS REYES AND WEI LI", ADDRESS], ("François Reyes", "Wei Li")),
    "surnames that are places": (
        ["11|Maria T. Okafor1, Daniel Reyes2, Ana Paula", "11|Jordan1, Mei Hua Lake2, Wei Xu1", ADDRESS],
        (*TWO, "Ana Paula Jordan", "Mei Hua Lake", "Wei Xu"),
    ),
    "one uncommon name": (["12c|Tuomas Ylikoski", "10c|Harbor State University"], ("Tuomas Ylikoski",)),
}


@pytest.mark.parametrize(("lines", "names"), BYLINES.values(), ids=BYLINES)
def test_bylines(lines, names):
    found = described(50, f"18b|{TITLE}", 12, *lines, *HEADED)
    assert (found.title, found.authors) == (TITLE, names)


def test_a_long_list_of_authors_is_whole():
    names = [f"{initial}. {family}" for initial in "ABCDEFGHJK" for family in ("Okafor", "Reyes", "Ylikoski", "Zhao")]
    lines = [f"9|{''.join(f'{name},12 ' for name in names[at : at + 2]).strip()}" for at in range(0, 40, 2)]
    assert described(50, f"18b|{TITLE}", 12, *lines, ADDRESS, *HEADED).authors == tuple(names)


TITLES = {
    "a larger journal name": [
        "8c|Coastal Silt Letters 12 (2015) 1–5",
        20,
        "20c|Coastal Silt Letters",
        20,
        f"14|{TITLE}",
    ],
    "a masthead and a type": ["30bi|estuaries", 10, "10i|Article", f"18b|{TITLE}"],
    "a type in the title's size": [40, "18b|Original Research Article", 4, f"18b|{TITLE}"],
    "a spaced type": [40, "18|R E S EAR CH", 6, "18|Settling of Fine Silt in", "18|Tidal Channels"],
    "a line in italics": [40, "18b|Settling of Fine Silt", "18i|in Tidal Channels"],
    "a note's mark": [40, f"16|{TITLE}✩"],
    "a double-spaced manuscript": [40, "12b|Title: Settling of Fine Silt in Tidal", 14, "12b|Channels"],
    "a badge beside it": [40, "14b@20|OPEN", f"20b=@50|{TITLE}"],
    "a paper's number": [20, "20b@400|TIDE 2004-1234", 30, f"16bc|{TITLE}"],
}


@pytest.mark.parametrize("lines", TITLES.values(), ids=TITLES)
def test_titles(lines):
    found = described(*lines, 14, NAMES, ADDRESS, *HEADED)
    assert (found.title, found.subtitle, found.authors) == (TITLE, None, TWO)


def test_a_subtitle_stands_between_title_and_byline():
    found = described(40, f"18b|{TITLE}", 4, "13|Evidence From Three Harbors", 14, NAMES, ADDRESS, *HEADED)
    assert (found.title, found.subtitle, found.authors) == (TITLE, "Evidence From Three Harbors", TWO)


def test_a_subtitle_in_the_shape_of_a_name_is_no_byline():
    found = described(40, f"18b|{TITLE}", 4, "13|A Harbor Channel", 14, NAMES, ADDRESS, *HEADED)
    assert (found.subtitle, found.authors) == ("A Harbor Channel", TWO)


def test_the_large_lettering_of_a_figure_is_no_title():
    assert described(40, f"14b|{TITLE}", 12, NAMES, ADDRESS, 20, "24b|Silt Finder", *HEADED).title == TITLE


def test_a_typescript_has_one_size():
    lines = ("10c|SETTLING OF FINE SILT IN", "10c|TIDAL CHANNELS", 10, "10c|Maria T. Okafor and Daniel Reyes")
    found = described(40, *lines, "10c|Tide Research Center", "10c|Port Ellis, Virginia", *HEADED)
    assert (found.title.lower(), found.authors) == (TITLE.lower(), TWO)


def test_an_old_text_layer_has_broken_lines_and_weights_at_random():
    title = ("9b@146|SETTLING OF", "9b=@225|FINE SILT IN", "9@207|TIDAL CHANNELS", 20)
    byline = ("9b@209|Maria T. Okafor", "9@190|Tide Research Center", 12, "9@215|Daniel Reyes", "9b@188|Tide Labs")
    offers = {offer.field: offer.value for offer in offer_article(Layout(article(40, *title, *byline, *HEADED)))}
    assert (offers["title"], offers["authors"]) == (TITLE.upper(), TWO)


def test_a_library_s_cover_sheet_is_passed_over():
    cover = page(1, "26b|Harbor Commons Repository", 30, "10|Follow this and additional works at our site.")
    first = page(2, 40, f"16b|{TITLE}", 12, NAMES, ADDRESS, *HEADED, 20, ("10", TEXT * 3))
    found = extract(Document("pdf", (cover, first), 2), Context())
    assert (found.title, found.authors, found.evidence["title"].page) == (TITLE, TWO, 2)


def test_a_cover_sheet_s_first_few_authors_do_not_outvote_the_byline():
    few = ("12|Maria T. Okafor", "10i|Harbor State University", 8, "12|Daniel Reyes", "10i|Harbor State University")
    cover = page(1, 60, f"17b|{TITLE}", 14, *few, 30, "10|Follow this and additional works at our site.")
    byline = "11|Maria T. Okafor1, Daniel Reyes2, Qiuyue Zhao1, Oyelaran Adeyemi1, Wei Xu2"
    first = page(2, 40, f"16b|{TITLE}", 12, byline, ADDRESS, *HEADED)
    found = extract(Document("pdf", (cover, first), 2, {"author": ("Maria T. Okafor",)}), Context())
    assert found.authors == (*TWO, "Qiuyue Zhao", "Oyelaran Adeyemi", "Wei Xu")


def test_an_accent_that_is_read_as_a_line_of_its_own_is_put_on_its_letter():
    assert described(50, f"18b|{TITLE}", 12, "11|Ines Okafor", "11=@69|´", ADDRESS, *HEADED).authors == ("Inés Okafor",)


def test_a_manuscript_s_line_numbers_are_no_part_of_its_abstract():
    lines = ["ABSTRACT", *ABSTRACT, *ABSTRACT[1:], *ABSTRACT[1:]]
    numbered = [f"10@44|{number} {text}" for number, text in enumerate(lines, 4)]
    first = page(1, 50, f"18b|{TITLE}", 12, NAMES, ADDRESS, 14, *numbered)
    assert extract(Document("pdf", (first,), 1), Context()).abstract == " ".join(lines[1:])


def test_an_abstract_with_no_heading_may_be_overleaf():
    first = page(1, 50, f"18b|{TITLE}", 12, NAMES, ADDRESS, "9|Corresponding author: okafor@example.org")
    second = page(2, 50, ("10", ABSTRACT), 12, "10|Keywords: silt, tides")
    assert extract(Document("pdf", (first, second), 2), Context()).abstract == " ".join(ABSTRACT)


STRUCTURED = ("Objective: To learn how fast the fine silt of a river settles in a channel.",)
ABSTRACTS = {
    "letter-spaced": ["9|a b s t r a c t", 8, ("9", ABSTRACT)],
    "in small capitals": ["11c|A BSTRACT", 8, ("9", ABSTRACT)],
    "beside the article's history": [
        *(
            "9|article info",
            "9=@220|abstract",
            8,
            "7|Article history:",
            "7|Received 2 May 2014",
            "7|Keywords:",
            "7|Silt",
        ),
        *(-34, ("8@220", ABSTRACT)),
    ],
    "run in": [("9b", (f"Abstract—{ABSTRACT[0]}", *ABSTRACT[1:]))],
    "after a bar": [("9", (f"Abstract | {ABSTRACT[0]}", *ABSTRACT[1:]))],
    "a side bar read in its middle": [
        *("11b@200|Abstract", 4, ("9@200", ABSTRACT[:2]), "7@30|Received: 2 May 2014", -8, ("9@200", ABSTRACT[2:])),
    ],
    "no heading, in bold": [("10b", ABSTRACT)],
    "no heading, after the licence": [
        ("9", ("Copyright © 2010 Maria T. Okafor. This is an open access article that anyone", *TEXT[1:])),
        *(10, ("9", ABSTRACT)),
    ],
    "no heading, before keywords": [("10", ABSTRACT), 8, "9|Keywords: silt, tides"],
}


@pytest.mark.parametrize("lines", ABSTRACTS.values(), ids=ABSTRACTS)
def test_abstracts(lines):
    assert described(50, f"18b|{TITLE}", 12, NAMES, ADDRESS, 16, *lines).abstract == " ".join(ABSTRACT)


def test_a_structured_abstract_needs_no_heading():
    parts = (*STRUCTURED, f"Results: {TEXT[3].capitalize()}", f"Conclusions: {TEXT[3].capitalize()}")
    lines = [entry for part in parts for entry in (f"9|{part}", 9)]
    assert described(50, f"18b|{TITLE}", 12, NAMES, ADDRESS, 16, *lines).abstract == " ".join(parts)


def test_the_introduction_is_no_abstract():
    assert described(50, f"18b|{TITLE}", 12, NAMES, ADDRESS).abstract is None


@pytest.mark.parametrize(
    "line",
    [
        "Coastal Silt Letters 12 (2015) 1998–2004",
        "Coast Silt Lett (2015) 12:2001",
        "Okafor et al. Silt Letters 2015, 12:7",
        "Silt Letters, 12, 515–524, 2015",
        "Vol. 12 no. 1 2015, pages 139–140",
        "Volume 2015, Article ID 120034, 6 pages",
        "TRANSACTIONS ON SILT, VOL. 12, NO. 3, MARCH 2015",
        "Proceedings of the 3rd Workshop on Silt, pages 84–91, 2015",
    ],
)
def test_the_year_is_the_issue_s(line):
    history = ("8|Received: 2 May 2013", "8|Revised: 9 June 2013", "8|Published online: 3 December 2014")
    assert described(f"8|{line}", 60, f"18b|{TITLE}", 12, NAMES, ADDRESS, *history, *HEADED).year == 2015


def test_a_manuscript_s_revision_is_not_its_publication():
    history = ("8|Received: 2 May 2013", "8|Revised: 9 June 2013", "8|Published: 3 January 2014")
    assert described(60, f"18b|{TITLE}", 12, NAMES, ADDRESS, *history, *HEADED).issued == "2014-01-03"


@pytest.mark.parametrize(
    "lines",
    [
        ["9|Keywords Silt · Tidal flats · Dredging"],
        ["9|Keywords silt, tidal flats, dredging."],
        ["9|KEY WORDS: Silt; Tidal flats; Dredging"],
        ["9|Key words. silt – tidal flats – dredging"],
        ["9|Index Terms—Silt, tidal flats, dredging."],
        ["9|K E Y W O R D S", "9|silt, tidal flats, dredging"],
        ["9|Keywords:", "9|Silt", "9|Tidal flats", "9|Dredging"],
        ["9|Additional index words: silt, tidal flats, dredging"],
        ["9|Key-words: silt | tidal flats | dredging"],
        ["9|Author Keywords", "9|silt; tidal flats; dredging"],
    ],
)
def test_keywords(lines):
    found = described(50, f"18b|{TITLE}", 12, NAMES, ADDRESS, *HEADED, 8, *lines)
    assert [term.lower() for term in found.keywords] == ["silt", "tidal flats", "dredging"]
    assert found.abstract == " ".join(ABSTRACT)


def test_labelled_subjects_are_no_list_of_names():
    found = described(
        50, f"18b|{TITLE}", 12, "11b|PROGRAM AREA: WATER QUALITY SUBTOPIC: SEDIMENT", 30, ADDRESS, *HEADED
    )
    assert found.authors == ()


def test_a_memorandum_is_no_article():
    memo = article("14b|Tide Research Center", "10|Subject: Conference travel", NAMES, "10|okafor@example.gov")
    assert not list(offer_article(Layout(memo)))


WORDS = st.sampled_from(
    ["Maria", "T.", "Okafor1", "and", ",", "van", "a", "*", "´", "MD", "(", "x@y.org", "Abstract", "2015,", "12:7", "-"]
)
LINES = st.lists(WORDS, min_size=1, max_size=8).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["18b", "11", "11=@300", "8i"]), LINES), max_size=8))
def test_any_head_gives_offers_that_hold_something(lines):
    document = article(f"18b|{TITLE}", 12, *(f"{style}|{text}" for style, text in lines), ADDRESS)
    assert all(offer.value for offer in offer_article(Layout(document)))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(max_size=60) | LINES)
def test_no_piece_of_a_byline_keeps_a_mark(text):
    assert not any(set(word) & set("0123456789*†") for piece in pieces_of(text) for word in piece.words)
