"""Dates, names, numbers and bodies, each told from its look-alikes."""

import calendar
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.corporate.bodies import is_body
from engine.metadata.names import is_byline, leading_names
from engine.metadata.values.dates import find_dates
from engine.metadata.values.number_shapes import is_just_a_number
from engine.metadata.values.title_checks import is_banner, is_file_name


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("Sept. 2003", 2003),
        ("15 MAR 68", 1968),
        ("Fall 1999", 1999),
        ("June / July 2010", 2010),
        ("3rd May, 1987", 1987),
        ("5 de julio de 2017", 2017),
        ("4-13-01", 2001),
        ("2019-05-20T16:44:54Z", 2019),
        ("11/2011", 2011),
    ],
)
def test_a_date_is_found_whole(text, year):
    assert [(date.text, date.year) for date in find_dates(f"Issued {text} in Dover")] == [(text, year)]


@pytest.mark.parametrize("text", ["555-12-34", "HSB-2021-04", "1999-2003", "Order 430.1-1-98", "DE 19901", "May 2090"])
def test_other_numbers_are_no_dates(text):
    assert list(find_dates(text)) == []


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)),
    st.sampled_from(["{name} {d}, {y}", "{d} {name} {y}", "{m}/{d}/{yy}", "{y}-{m:02}-{d:02}", "{d}-{name:.3}-{yy}"]),
)
def test_every_spelling_of_a_day_gives_its_year(day, spelling):
    text = spelling.format(name=calendar.month_name[day.month], m=day.month, d=day.day, y=day.year, yy=f"{day:%y}")
    assert [date.year for date in find_dates(text)] == [day.year]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("By Maria T. Okafor and Daniel Reyes", ["Maria T. Okafor", "Daniel Reyes"]),
        ("Dr. Ana Ruiz, Ph.D., J.K. van der Berg Jr.", ["Ana Ruiz", "J.K. van der Berg"]),
        ("Ana Ruiz1,2, Tove O’Lind* & Li Wen3", ["Ana Ruiz", "Tove O’Lind", "Li Wen"]),
        ("Ana Ruiz, Harbor Survey Bureau", ["Ana Ruiz"]),
    ],
)
def test_names_are_split_and_stripped(text, names):
    assert [name.text for name in leading_names(text)[0]] == names


@pytest.mark.parametrize(
    "text", ["Office of Water", "John Day River", "Ann Arbor, Michigan", "U.S. Customs", "Tide Gauges"]
)
def test_places_and_things_are_no_bylines(text):
    assert not is_byline(text)


@pytest.mark.parametrize(
    "text", ["HSB-TR-2021-04", "HSB/TM–99-1234", "HSB O 12.3A Chg 2", "Open-File Report 2020–1043", "HSB 600/R-97/115"]
)
def test_report_numbers_are_told_by_shape(text):
    assert is_just_a_number(text)


@pytest.mark.parametrize("text", ["DE 19901-2204", "202-555-0142", "FY2021", "A-12", "Annual Report 2020", "COVID-19"])
def test_other_codes_are_no_report_numbers(text):
    assert not is_just_a_number(text)


def test_bodies_are_told_from_titles_that_name_them():
    assert is_body("Office of Channel Safety") and is_body("U.S. FISH & WILDLIFE SERVICE (USFWS)")
    assert not is_body("Dredging Under the Last Administration") and not is_body("Office of Tides Annual Report")


def test_a_banner_names_a_kind_and_no_subject():
    assert is_banner("USGS Fact Sheet") and is_banner("Hoja informativa") and is_banner("Final Report, May 2020")
    assert not is_banner("Silt Fact Sheet")


@pytest.mark.parametrize("text", ["Microsoft Word - silt2", "silt_v3", "C:\\SILT.NEW", "Silt.indd", "Memo Template"])
def test_what_programs_embed_is_no_title(text):
    assert is_file_name(text)
