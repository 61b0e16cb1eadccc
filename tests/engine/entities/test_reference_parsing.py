import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.entities.references.parsing import parse_reference

TITLE = "Silt in tidal channels"


@pytest.mark.parametrize(
    ("text", "first", "venue"),
    [
        ("Orlen TB, Vask M. TITLE. J Harb Res. 2004;12(3):1-13.", "T.B. Orlen", "J Harb Res"),
        ("Orlen TB, Vask M: TITLE. J Harb Res 2004, 12:1-13.", "T.B. Orlen", "J Harb Res"),
        ("Orlen TB, Vask M (2004) TITLE. J Harb Res 12:1–13", "T.B. Orlen", "J Harb Res"),
        ("Orlen, T. B., & Vask, M. (2004). TITLE. Harbors, 12(3), 1–13.", "T. B. Orlen", "Harbors"),
        ("Orlen, T & Vask, M 2004, 'TITLE', Harbors, vol. 12, no. 3, pp. 1-13.", "T. Orlen", "Harbors"),
        ("T. B. Orlen and M. Vask, “TITLE,” Harbors, vol. 12, pp. 1–13, 2004.", "T. B. Orlen", "Harbors"),
        ("Thomas Orlen and Mira Vask. 2004. TITLE. Harbors 12(3):1–13.", "Thomas Orlen", "Harbors"),
        ("ORLEN, T., AND VASK, M. TITLE. Commun. Silt 12, 3 (July 2004), 1–13.", "T. Orlen", "Commun. Silt"),
        ("Orlen, T.; Vask, M. TITLE. Harb. Lett. 2004, 12, 1−13.", "T. Orlen", "Harb. Lett"),
        ("T.B. Orlen, M. Vask, TITLE, J. Harb. 12 (2004) 1–13.", "T.B. Orlen", "J. Harb"),
        ("Orlen, T. and Vask, M.: TITLE, Harb. Chem., 12, 1–13, 2004.", "T. Orlen", "Harb. Chem"),
        ('Orlen, Thomas, and Mira Vask. "TITLE." Harbors 12, no. 3 (2004): 1-13.', "Thomas Orlen", "Harbors"),
        ("Orlen, T.B., and Vask, M., 2004, TITLE: Harbor Research, v. 12, p. 1–13.", "T.B. Orlen", "Harbor Research"),
        ("de Orlen, T. y Vask, M. (2004). TITLE. Revista, 12(3), 1-13.", "T. de Orlen", "Revista"),
    ],
)
def test_an_article_in_each_style(text, first, venue):
    found = parse_reference(text.replace("TITLE", TITLE))
    assert (found.authors[0], len(found.authors), found.title, found.year) == (first, 2, TITLE, 2004)
    assert (found.venue, found.volume, found.pages) == (venue, "12", "1-13")


@pytest.mark.parametrize(
    ("text", "author", "publisher", "number"),
    [
        (
            "Orlen, T.B., 2004, TITLE: U.S. Geological Survey Open-File Report 2004–1358, 45 p.",
            "T.B. Orlen",
            "U.S. Geological Survey",
            "Open-File Report 2004-1358",
        ),
        (
            "U.S. Environmental Protection Agency, 2004, TITLE: Washington, D.C., EPA/600/R-02/011, 11 p.",
            "U.S. Environmental Protection Agency",
            "U.S. Environmental Protection Agency",
            "EPA/600/R-02/011",
        ),
        ("USEPA. 2004. TITLE. EPA 841-B-99-004. Office of Water.", "USEPA", "Office of Water", "EPA 841-B-99-004"),
        ("Orlen, T., “TITLE,” NASA TM-2010-216123, 2004.", "T. Orlen", "NASA", "NASA TM-2010-216123"),
        ("GAO, TITLE, GAO-21-104 (Washington, D.C.: Mar. 3, 2004).", "GAO", "GAO", "GAO-21-104"),
        ("NIST SP 800-53, TITLE, April 2004.", "NIST", "NIST", "NIST SP 800-53"),
        (
            "Orlen, Thomas B.; Vask, Mira. 2004. TITLE. Gen. Tech. Rep. PNW-GTR-123. Portland, OR: Forest Service.",
            "Thomas B. Orlen",
            "Forest Service",
            "PNW-GTR-123",
        ),
        (
            "U.S. Congress, Office of Silt, TITLE, OTA-O-334 (Washington, DC: Government Printing Office, 2004).",
            "U.S. Congress, Office of Silt",
            "Government Printing Office",
            "OTA-O-334",
        ),
    ],
)
def test_a_government_report(text, author, publisher, number):
    found = parse_reference(text.replace("TITLE", TITLE))
    assert (found.authors[0], found.title, found.year) == (author, TITLE, 2004)
    assert (found.publisher, found.report_numbers) == (publisher, (number,))


@pytest.mark.parametrize(
    ("rest", "publisher"),
    [(". (2019). NIST.", "NIST"), (", March 4, 2019, Office of Tides.", "Office of Tides"), (", March 4, 2019.", None)],
)
def test_an_entry_with_no_author_starts_with_its_title(rest, publisher):
    found = parse_reference((title := "Federal Agency Use of Tide Gauges") + rest)
    assert (found.authors, found.title, found.year, found.publisher) == ((), title, 2019, publisher)


def test_a_physicist_gives_no_title_and_a_page_is_no_year():
    found = parse_reference("T. Orlen and M. Vask, J. Harb. Phys. 98, 1854 (1993).")
    assert (found.authors, found.title, found.venue, found.year) == (
        ("T. Orlen", "M. Vask"),
        None,
        "J. Harb. Phys",
        1993,
    )


def test_a_dash_stands_for_the_authors_before():
    found = parse_reference(f"———2006b, {TITLE}: Harbors, v. 2, p. 3–4.", ("T. Orlen",))
    assert (found.authors, found.year, found.title) == (("T. Orlen",), 2006, TITLE)


def test_addresses_and_the_day_of_reading_are_no_part_of_the_rest():
    found = parse_reference(f"{TITLE}. https://www. silt.gov/a/b.pdf (accessed 3 May 2020). doi:10.1000/AB.1.")
    assert (found.title, found.year, found.url, found.doi) == (
        TITLE,
        None,
        "https://www.silt.gov/a/b.pdf",
        "10.1000/ab.1",
    )


def test_names_that_cannot_be_read_are_not_the_title():
    found = parse_reference(f"Orlen, T., V_sk, M. J., & Hale, R. (2004). {TITLE}. Harbors, 12, 1–13.")
    assert (found.authors, found.year, found.title) == (("T. Orlen",), 2004, TITLE)


PIECES = [
    "Orlen",
    "T.",
    "TB",
    ", ",
    ". ",
    " ",
    "and ",
    "2004",
    "(",
    ")",
    ":",
    "“",
    "”",
    "12",
    "–",
    "In ",
    "EPA/",
    "http://",
]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_is_kept_and_a_year_is_never_made_up(text):
    found = parse_reference(text)
    assert found.text == text
    assert found.year is None or str(found.year) in text or not text.isascii()
