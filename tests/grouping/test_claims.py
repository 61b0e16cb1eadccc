import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.model import Metadata
from engine.plain import from_plain, to_plain
from engine.reading.document import Document, Line, Page
from grouping.versions.claims import Claims, claims_of
from grouping.versions.numbers import read_number
from grouping.versions.titles import Likeness, likeness, read_title


def claims(*pages, title="Mooring Guide", **said):
    numbered = tuple(Page(n, tuple(map(Line, text.split("\n")))) for n, text in enumerate(pages, start=1))
    return claims_of(Document("pdf", numbered), Metadata(title, **said))


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("This manual supersedes HSB-M-12, dated May 1999. It is new.", ["Supersedes: HSB-M-12, dated May 1999"]),
        ("2. CANCELLATION. HSB O 243.1A, Pier Files, is canceled.", ["Supersedes: HSB O 243.1A, Pier Files"]),
        ("(Supersedes HSB Circular 120)\nHarbor Survey Bureau", ["Supersedes: HSB Circular 120"]),
        ("This guide has been superseded by HSB 800-63-3.", ["Superseded by: HSB 800-63-3"]),
        ("This circular has been rescinded.", ['Marked as no longer in force: "This circular has been rescinded"']),
        ("This order supersedes all earlier guidance.", []),
        ("The timber was replaced by 2,000 tons of steel in 1999.", []),
        ("Federal law supersedes State Rule 101-4.", []),
    ],
)
def test_statements_of_supersession(text, notes):
    assert [each.sentence for each in claims(text).supersessions] == notes


def test_a_withdrawal_sheet_is_not_taken_for_the_cover():
    sheet = "The attached publication has been withdrawn.\nUpdated June 3, 2020\nVersion 9"
    found = claims(sheet, "Mooring Guide\nVersion 2", issued="2004-05")
    assert (found.marks, found.dated, found.supersessions[0].kind) == ({"version": (2,)}, "2004-05", "withdrawn")


@pytest.mark.parametrize(
    ("cover", "statement"),
    [
        ("Version 2.0\nDraft", "version 2, draft"),
        ("Change 1\nChange 3\nChange 2", "change 3"),
        ("Includes updates as of December 10, 2020", "2020-12-10"),
        ("Supersedes Version 1", None),
        ("the crews ran version 4 of the model on each of the piers", None),
    ],
)
def test_what_a_cover_says_of_its_version(cover, statement):
    assert claims(cover).statement == statement


def test_numbers_are_ranked_as_their_series_counts():
    for series in (
        ["HSB O 243.1", "HSB Order 243.1A", "HSB O 243.1A Chg 2", "HSB O 243.1B"],
        ["SP 800-53", "Special Publication 800–53 Rev. 2", "SP 800-53r10"],
        ["FIPS PUB 140-1", "FIPS 140-2"],
    ):
        first, *_ = numbers = list(map(read_number, series))
        assert all(first.is_akin_to(each) for each in numbers)
        assert [each.rank for each in numbers] == sorted({each.rank for each in numbers})


@pytest.mark.parametrize(
    ("one", "other"), [("TR 2021-3", "TR 2021-4"), ("O 1.12", "O 11.2"), ("HSB 12", "EPA 12"), ("SP 53A r1", "SP 53")]
)
def test_numbers_of_different_works(one, other):
    assert not read_number(one).is_akin_to(read_number(other))


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Draft Guide to Timber Piers Inspections, Version 2.1", Likeness.SAME),
        ("Timber Pier Inspection Handbook", Likeness.EXTENDED),
        ("Steel Pier Inspection Guide", Likeness.CHANGED),
        ("Timber Pier Inspection Guide: Appendix", Likeness.OTHER),
        ("Gull Colonies", Likeness.OTHER),
        ("", Likeness.UNKNOWN),
    ],
)
def test_the_likeness_of_titles(other, expected):
    one, other = read_title(Claims("Timber Pier Inspection Guide")), read_title(Claims(other))
    assert likeness(one, other) is likeness(other, one) is expected


PIECES = [
    "Version ",
    "Rev. ",
    "Supersedes ",
    "Chg",
    "edition",
    "HSB",
    "1",
    "20",
    "٣",
    "²",
    "İ",
    "A",
    ".",
    "-",
    " ",
    "\n",
]
SCRAPS = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(SCRAPS, SCRAPS, SCRAPS)
def test_any_text_gives_claims_that_can_be_stored(cover, title, number):
    found = claims(cover, title=title, report_numbers=(number,))
    assert from_plain(Claims, to_plain(found)) == found
    assert likeness(read_title(found), read_title(found)) in (Likeness.SAME, Likeness.UNKNOWN)
    assert (read := read_number(number)) is None or read.is_just(read)
