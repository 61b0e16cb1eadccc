import re
from datetime import UTC, datetime

import pytest

from govharvest.errors import BadInput
from govharvest.workspace.hours import Hours, parse_windows, parse_zone
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.settings import AgencySettings
from govharvest.workspace.settings_edits import add_agencies
from govharvest.workspace.settings_file import read_settings

NEW_YORK = parse_zone("america/new york")


def utc(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("every", "began", "due"),
    [
        ("30 days", "2026-01-01 12:00:07", "2026-01-31 12:00"),
        ("2W", "2026-01-01 12:00", "2026-01-15 12:00"),
        ("Monthly", "2026-01-31 12:00", "2026-02-28 12:00"),
        ("every year", "2028-02-29 12:00", "2029-02-28 12:00"),
        ("1.5 hours", "2026-01-01 12:00:07", "2026-01-01 13:30:07"),
        ("daily", "2026-03-07 15:00", "2026-03-08 14:00"),  # ten o'clock in New York on both days
    ],
)
def test_an_interval_goes_by_the_calendar(every, began, due):
    assert parse_interval(every).after(utc(began), NEW_YORK) == utc(due)


@pytest.mark.parametrize(
    ("hours", "now", "opens", "closes"),
    [
        ("22:00-06:00", "2026-01-05 17:00", "2026-01-06 03:00", "2026-01-06 11:00"),
        ("10pm – 6 AM", "2026-01-06 07:00", "2026-01-06 07:00", "2026-01-06 11:00"),
        ("22:00-06:00", "2026-01-06 11:00", "2026-01-07 03:00", "2026-01-07 11:00"),
        ("Fri 22:00-06:00", "2026-01-10 08:00", "2026-01-10 08:00", "2026-01-10 11:00"),
        ("Mon-Fri 22:00-06:00, weekends", "2026-01-09 17:00", "2026-01-10 03:00", "2026-01-12 05:00"),
        ("Sat,Tues 01:00-02:00, 12:00-13:00", "2026-01-06 08:00", "2026-01-06 17:00", "2026-01-06 18:00"),
        ("Sat-Mon; 18:00-24:00", "2026-01-05 17:00", "2026-01-05 17:00", "2026-01-06 05:00"),
        ("always", "2026-01-05 17:00", "2026-01-05 17:00", None),
        ("22:00-06:00", "2026-03-07 17:00", "2026-03-08 03:00", "2026-03-08 10:00"),  # a night of seven hours
        ("22:00-06:00", "2026-10-31 17:00", "2026-11-01 02:00", "2026-11-01 11:00"),  # and of nine
        ("22:00-02:30", "2026-03-07 17:00", "2026-03-08 03:00", "2026-03-08 07:00"),  # the clocks skip its end
        ("Sun 02:00-02:30", "2026-03-01 17:00", "2026-03-15 06:00", "2026-03-15 06:30"),  # or all of it
    ],
)
def test_hours_in_new_york(hours, now, opens, closes):
    assert Hours(parse_windows((hours,)), NEW_YORK).opening(utc(now)) == (utc(opens), utc(closes))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        *((f"[schedule]\nevery = {each}", "is not an interval") for each in ("30", '"1m"', '"0 days"', '"999999 y"')),
        *(
            (f'[[agency]]\nname = "A"\nhours = "{each}"', f'hours in [[agency]] number 1: "{each}" is not a window')
            for each in ("22:00", "25:00-06:00", "06:00-06:00", "22:00-06:00 Sat", "9-5pm", "nights")
        ),
        ('[schedule]\ntime_zone = "../Eastern"', "is not a time zone"),
        ('[schedule]\nbudget_per = "never"', "is not a length of time"),
        ('[schedule]\nbatch = "all"', 'must be one of "accepted", "candidates", "none"'),
        ('[[agency]]\nname = "A"\nmax_pages = -1', "whole number"),
        ('[[catalog_source]]\nkind = "sru"\nurl = "http://c.example/"', "needs a query"),
        ('[[catalog_source]]\nkind = "gpo"\nset = "a"', 'only for the kind "oai"'),
        ('[digest]\nto = "a@b.example, c@d.example"', "not one plain mail address"),
        ('[digest]\nwebhook = "file:///s3cret"', "begins with https://"),
        ('[digest]\nwebhook_env = "https://chat.example/s3cret"', "name of an environment variable"),
        ('[digest]\nsmtp_user = "a"\nsmtp_password_env = "B"\nsmtp_security = "none"', "only sent with"),
    ],
)
def test_a_faulty_schedule_is_named(tmp_path, text, complaint):
    (path := tmp_path / "govharvest.toml").write_text(text)
    with pytest.raises(BadInput, match=re.escape(complaint)) as raised:
        read_settings(path)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize("start", ["", 'Agency = [{ name = "First" }]\n', '[[Agency]]\r\nname = "First"'])
def test_an_added_agency_has_only_what_differs_from_the_defaults(tmp_path, start):
    (path := tmp_path / "govharvest.toml").write_bytes(start.encode())
    added = AgencySettings("Plain"), AgencySettings("Unlimited", max_pages=0, hours=(), host_aliases={"a": "b"})
    add_agencies(path, *added)
    assert read_settings(path).agencies[-2:] == added
    assert path.read_text().count("max_") == 1
    assert "every" not in path.read_text()


def test_two_thousand_agencies_may_pass_a_megabyte(tmp_path):
    entries = (f'[[agency]]\nname = "Bureau {n}"\naliases = ["B{n}"]\n#{"." * 500}\n' for n in range(2000))
    (path := tmp_path / "govharvest.toml").write_text("".join(entries))
    settings = read_settings(path)
    assert [settings.agency(f" b{n}") for n in range(2000)] == list(settings.agencies)
