"""What a record makes of the fields beyond title, authors and year."""

from dataclasses import replace
from datetime import date

import pytest

from catalog_match.candidates import Candidate, draft_record
from catalog_match.verdict import Verdict
from engine.metadata.model import Evidence, Metadata

DAY = date(2026, 5, 21)


def drafted(format="pdf", **fields):
    metadata = replace(Metadata(title="Silt", year=2021, publisher="Tide Office", page_count=12), **fields)
    return draft_record(Candidate("gh-1", metadata, Verdict("unreported"), None, format, (), DAY), None, DAY)


def lines(record, *tags):
    return [str(field)[1:] for field in record.get_fields(*tags)]


def test_a_technical_report():
    record = drafted(
        isbns=("9780306406157",),
        issn="0378-5955",
        place="Omaha, Nebr.",
        series="Harbor Data Report ; 21-4",
        contract_numbers=("G-7712", "HSB-21-C-42"),
        keywords=("silt", "piers"),
        authority="United States. Army. Corps of Engineers",
        distribution="Approved for public release.",
        other={"report_type": "Final report", "dates_covered": "2019-2020", "task_number": "7"},
        evidence={"contract_numbers": Evidence("cover", "Grant G–7712 and Contract HSB-21-C-42")},
    )
    assert record["008"].data[15:18] == "nbu"
    assert lines(record, "020", "022", "264", "300", "490", "506", "513", "536", "653", "710", "883") == [
        r"020  \\$a9780306406157",
        r"022  \\$a0378-5955",
        r"264  \1$aOmaha, Nebr. :$bTide Office,$c2021.",
        r"300  \\$a1 online resource (12 pages).",
        r"490  0\$aHarbor Data Report ;$v21-4",
        r"513  \\$aFinal report;$b2019-2020.",
        r"536  \\$bHSB-21-C-42$cG-7712$g7",
        r"653  \\$asilt$apiers",
        r"710  1\$81\p$aUnited States.$bArmy.$bCorps of Engineers,$eissuing body.",
        r"883  0\$81\p$agovharvest: authority list$d20260521",
    ]
    assert record["500"]["a"] == '"Approved for public release."'


def test_a_heading_keeps_its_initials_and_qualifier_in_one_subfield():
    heading = drafted(authority="John F. Quill Center (St. Paul, Minn.). Tide Office")["710"]
    assert (heading.indicator1, heading["a"], heading["b"]) == (
        "2",
        "John F. Quill Center (St. Paul, Minn.).",
        "Tide Office,",
    )


def test_a_restriction_is_a_506():
    record = drafted(distribution="Distribution authorized to DoD Components only")
    assert lines(record, "506") == [r"506  1\$aDistribution authorized to DoD Components only."]


def test_an_assumed_place_is_bracketed_and_queried():
    record = drafted(place="Washington, D.C.", evidence={"place": Evidence("agency", "")})
    assert (record["264"]["a"], record["008"].data[15:18]) == ("[Washington, D.C.?] :", "dcu")


def test_a_thesis():
    record = drafted(degree="Master of Science", institution="Dover University", advisor="Tove Lind")
    assert record["008"].data[24:28] == "m   "
    assert lines(record, "502", "700") == [
        r"502  \\$bMaster of Science$cDover University$d2021.",
        r"700  1\$aLind, Tove,$edegree supervisor.",
    ]


@pytest.mark.parametrize(
    ("printed", "statement"),
    [
        ("by A. Ruiz and Li Wen", "by A. Ruiz and Li Wen."),
        ("by A. Ruiz", "Ana Ruiz and Li Wen."),
        ("prepared by the Tide Office", "Ana Ruiz and Li Wen ; prepared by the Tide Office."),
    ],
)
def test_the_printed_responsibility_never_loses_an_author(printed, statement):
    assert drafted(authors=("Ana Ruiz", "Li Wen"), responsibility=printed)["245"]["c"] == statement


@pytest.mark.parametrize(
    ("format", "kind", "content", "extent", "online_at"),
    [
        ("docx", "a", "txt", " (12 pages)", 23),
        ("pptx", "a", "txt", " (12 slides)", 23),
        ("html", "a", "txt", "", 23),
        ("xlsx", "m", "cod", "", 23),
        ("audio", "i", "spw", " (1 audio file)", 23),
        ("video", "g", "tdi", " (1 video file)", 29),
    ],
)
def test_the_format_tells_the_type(format, kind, content, extent, online_at):
    record = drafted(format)
    assert (record.leader[6], record["336"]["b"], record["300"]["a"]) == (kind, content, f"1 online resource{extent}")
    assert (len(record["008"].data), record["008"].data[online_at], "006" in record) == (40, "o", kind != "m")


def test_a_title_from_a_form_names_its_source_as_cataloguers_do():
    assert "from PDF report documentation page" in drafted(evidence={"title": Evidence("form", "Silt")})["588"]["a"]
