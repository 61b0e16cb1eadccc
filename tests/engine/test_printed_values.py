"""From text that is known to hold a field to its normalised value."""

import calendar
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.values.dates import find_dates, read_date
from engine.metadata.values.identifiers import read_isbns
from engine.metadata.values.printed_values import READERS

quickly = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("15 MAR 68", "1968-03-15"),
        ("15MAR68", "1968-03-15"),
        ("MAR 68", "1968-03"),
        ("15 - 03 - 2004", "2004-03-15"),
        ("03-2004", "2004-03"),
        ("XX-03-2004", "2004-03"),
        ("00-00-2004", "2004"),
        ("1995, May", "1995-05"),
        ("5.3.2004", "2004-03-05"),
        ("5/3/2004", "2004-05-03"),
        ("05-03-2004", "2004"),
        ("Sept. 1st 1999", "1999-09-01"),
        ("1º de marzo de 2010", "2010-03-01"),
        ("Fall 1999", "1999"),
        ("June/July 2010", "2010"),
        ("February 30, 2001", "2001-02"),
        ("J u n e 1 5, l98 5", "1985-06-15"),
        ("Septem ber\n1999", "1999-09"),
        ("1999-2003", "2003"),
    ],
)
def test_a_date_is_read_as_far_as_it_is_beyond_doubt(text, iso):
    assert read_date(text).iso == iso


@pytest.mark.parametrize("text", ["", "N/A", "June 15", "DD-MM-YYYY", "May 2090"])
def test_no_year_is_taken_from_the_clock(text):
    assert read_date(text) is None


@pytest.mark.parametrize("text", ["03-2004", "20040315", "2004-03"])
def test_terse_dates_are_not_seen_in_any_text(text):
    assert read_date(text) and not list(find_dates(f"Report {text}"))


@quickly
@given(
    st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)),
    st.sampled_from(
        ["{n} {d}, {y}", "{y} {n} {d}", "{d} {n:.3} {yy}", "{y}{m:02}{d:02}", "{d}.{m}.{y}", "{m}/{d}/{y}"]
    ),
)
def test_every_spelling_gives_the_day_and_reads_the_same_again(day, spelling):
    date = read_date(
        spelling.format(n=calendar.month_name[day.month], m=day.month, d=day.day, y=day.year, yy=f"{day:%y}")
    )
    assert date.iso == read_date(date.text).iso == read_date(date.iso).iso == day.isoformat()


PUBLIC = "Approved for public release; distribution is unlimited."


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("report_numbers", "HSB 800-53, Rev. 5", ("HSB 800-53, Rev. 5",)),
        ("report_numbers", "HSB TM- 1071 TIDE–96–16\nE - 101, N/A", ("HSB TM-1071", "TIDE-96-16", "E-101")),
        ("report_numbers", "Report No. HSB-ENG-\n15-064\nVol. 2", ("HSB-ENG-15-064 Vol. 2",)),
        ("report_numbers", "None", ()),
        ("contract_numbers", "WU-505-62-52\nC-HSB3-25266; Grant No. 77-1234", ("HSB3-25266", "77-1234")),
        ("keywords", "Silt; Dredg-\ning; piers, floating.", ("Silt", "Dredging", "piers, floating")),
        ("keywords", "Silt\nTide gauges", ("Silt", "Tide gauges")),
        ("keywords", "silt, sand, and clay", ("silt", "sand", "clay")),
        ("isbns", "ISBN-13: 978-0-306-40615-7 ISBN-10 0 306 40615 2", ("9780306406157", "0306406152")),
        ("isbns", "978-0-306-40615-8", ()),
        ("issn", "ISSN 0378–5955 (print)", "0378-5955"),
        ("issn", "ISSN 0378-5954", None),
        ("doi", "(https://doi.org/10.5555/HSB(2021)4).", "10.5555/hsb(2021)4"),
        ("place", "12 Pier Street Dover, Delaware 19901-2204", "Dover, Delaware"),
        ("place", "Tide Laboratory\nResearch Triangle Park, N.C. 27711", "Research Triangle Park, N.C."),
        ("place", "Harbor Survey Bureau College Park MD 20740", "College Park, MD"),
        ("place", "N/A", None),
        ("distribution", "APPROVED FOR PUBLlC RELEASE: DISTRIBUTION UN-\nLIMITED", PUBLIC),
        (
            "distribution",
            "Statement A. Aproved for pubiic release; distribution is unlimited",
            f"Statement A. {PUBLIC}",
        ),
        ("distribution", "Approved for public release; distribution is limited.", PUBLIC.replace("unl", "l")),
        ("distribution", "NOT APPROVED FOR PUBLIC RELEASE", "Not approved for public release."),
        ("distribution", "Approved for public release", "Approved for public release."),
        (
            "distribution",
            "Distributlon authorized to US Government agencies and thelr contractors (test data).",
            "Distribution authorized to U.S. Government agencies and their contractors (test data).",
        ),
        ("edition", " Second\nedition, ", "Second edition"),
        ("series", "Harbor Data Report 2021–10", "Harbor Data Report ; 2021-10"),
        ("series", "Tide Papers, no. 4", "Tide Papers ; no. 4"),
        ("abstract", "ABSTRACT (Maximum 200 words) Sedi-\nment at high-\nwater.", "Sediment at high-water."),
        ("abstract", "A silt-\ntrap is a silt-trap.", "A silt-trap is a silt-trap."),
        (
            "publisher",
            "Harbor Survey\nBureau\nTide Division\n12 Pier St.\nDover, DE",
            "Harbor Survey Bureau, Tide Division",
        ),
        ("publisher", "Dover Institute of Technology Dover, DE 19901", "Dover Institute of Technology"),
        ("publisher", "Same as above", None),
    ],
)
def test_a_value_is_normalised(field, text, value):
    assert READERS[field](text) == value


@quickly
@given(st.text("0123456789", min_size=9, max_size=9))
def test_one_check_digit_makes_an_isbn(digits):
    assert sum(f"978{digits}{check}" in read_isbns(f"ISBN 978{digits}{check}") for check in range(10)) == 1


@quickly
@given(
    st.lists(st.sampled_from([*" \n-/,;.(", "A", "of", "1", "2004", "May", "İ", "٣", "MD", "10.5555/"])).map("".join)
)
def test_any_text_gives_values_of_one_line(text):
    for read in READERS.values():
        value = read(text) or ()
        assert all(each and "\n" not in each for each in ((value,) if isinstance(value, str) else value))
    assert (date := read_date(text)) is None or 1800 <= date.year <= 2049
