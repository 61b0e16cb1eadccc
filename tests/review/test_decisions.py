"""Corrections, reasons, serials and undoing on the command line, and what they must outlast."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_match.entry import DRAFT_NOTE
from govharvest.cli.export_options import AnyState, State
from govharvest.cli.reviewing import Reason, RecordKind
from govharvest.demo.typesetting import BODY, typeset
from govharvest.errors import WrongCall
from govharvest.pipeline.reviewing import choices, selections, typed
from govharvest.workspace.corrections import LABELS
from govharvest.workspace.reviews import COVERED

NO_REPORTS = (
    '[rules.no-reports]\nmeans = "It is a report"\nveto = true\nwhen = { field = "path", pattern = "^/reports/" }\n'
)


def labels(harbor):
    return {each["url"].rpartition("/")[2]: each["scope"] for each in harbor.lines("rules", "labels")}


def forbid_reports(harbor):
    (harbor.govharvest.workspace / "mine.toml").write_text(NO_REPORTS)
    settings_path = harbor.govharvest.workspace / "govharvest.toml"
    settings_path.write_text(settings_path.read_text().replace("# rules = []", 'rules = ["mine.toml"]', 1))


def test_the_command_line_offers_what_can_be_recorded():
    assert (set(State), set(AnyState)) == (set(choices.STATES), {*choices.STATES, COVERED})
    assert (set(Reason), set(RecordKind)) == (set(choices.REASONS), set(choices.RECORD_KINDS))


@pytest.mark.postgresql
def test_a_decision_outlasts_a_recrawl_a_rule_change_and_a_regrouping(harbor):
    assert DRAFT_NOTE in harbor.record("depths.pdf")
    harbor("decide", harbor["depths.pdf"], "--as", "accepted", "--set", "title=Depths of Chief Harbors", "--by", "Ana")
    harbor("decide", harbor["eelgrass.pdf"], "--as", "rejected", "--reason", "duplicate", "--by", "Ana")

    def check():
        (line,) = harbor.govharvest.export("--review", "accepted").values()
        assert (line["id"], line["title"], line["decision"]["by"]) == (
            harbor["depths.pdf"],
            "Depths of Chief Harbors",
            "Ana",
        )
        assert "$aDepths of Chief Harbors /" in (record := harbor.record("depths.pdf"))
        assert DRAFT_NOTE not in record
        (rejected,) = harbor.lines("queue", "--view", "rejected")
        assert (rejected["id"], rejected["reason"]) == (harbor["eelgrass.pdf"], "duplicate")
        return line

    check()
    harbor.site.pages["/reports/moved.pdf"] = harbor.site.pages.pop("/reports/depths.pdf")
    harbor.site.pages["/publications.html"] = harbor.site.pages["/publications.html"].replace(b"depths", b"moved")
    harbor.govharvest.run(harbor.site.url)
    assert check()["change"] == "moved"
    forbid_reports(harbor)
    harbor.govharvest.run("--no-fetch")
    assert "gauges.pdf" not in harbor.govharvest.export()
    check()
    harbor("decide", harbor["cover.pdf"], "--set", "title=Not the title of the whole")
    harbor("groups", "merge", harbor["depths.pdf"], harbor["cover.pdf"])
    assert len(check()["files"]) == 5


def test_decisions_join_the_regression_set_and_count_in_an_audit(harbor):
    harbor("audit", "draw", "--seed", 1)
    harbor("decide", harbor["cover.pdf"], "--as", "accepted", "--by", "Ana")
    harbor("decide", harbor["chart-fact-sheet.pdf"], "--as", "rejected", "--reason", "not-a-publication", "--by", "Ana")
    harbor("decide", harbor["depths.pdf"], "--as", "rejected", "--reason", "not-wanted", "--by", "Ben")
    parts = dict.fromkeys(("cover.pdf", "chapter1.pdf", "chapter2.pdf", "chapter3.pdf"), "part")
    assert labels(harbor) == parts | {"chart-fact-sheet.pdf": "out"}
    (audit,) = harbor.lines("audit", "report")
    assert (audit["accepted_right"]["count"], audit["accepted_right"]["of"]) == (4, 5)

    harbor.govharvest.run("--no-fetch")
    assert "chart-fact-sheet.pdf" not in harbor.govharvest.export()
    harbor("decisions", "undo", "--by", "Ana")
    assert labels(harbor) == parts
    assert harbor.govharvest.export()["chart-fact-sheet.pdf"]["id"] == harbor["chart-fact-sheet.pdf"]


def test_undoing_goes_back_step_by_step_and_never_over_another_person(harbor):
    depths = harbor["depths.pdf"]

    def now():
        line = harbor.govharvest.export()["depths.pdf"]
        return line["review"], line["year"], line["date"]

    harbor("decide", depths, "--set", "year=1999", "--by", "Ana")
    harbor("decide", depths, harbor["silt.pdf"], "--as", "accepted", "--by", "Ana")
    assert now() == ("accepted", 1999, None)
    harbor("decide", depths, "--as", "catalogued", "--by", "Ben")
    assert "Ben has changed" in harbor("decisions", "undo", "--by", "Ana", status=11).stderr
    assert harbor.govharvest.export()["silt.pdf"]["review"] == "accepted"
    harbor("decisions", "undo", "--by", "Ben")
    assert len(harbor.lines("decisions", "undo", "--by", "Ana")) == 2
    assert now() == ("unreviewed", 1999, None)
    harbor("decisions", "undo", "--by", "Ana")
    assert now() == ("unreviewed", 2025, "January 2025")
    assert "no decision to undo" in harbor("decisions", "undo", "--by", "Ana", status=2).stderr
    log = harbor.lines("decisions", "list")
    assert [(each["by"], each["undoes"]) for each in log[3:]] == [
        ("Ben", None),
        ("Ben", 4),
        *[("Ana", 2)] * 2,
        ("Ana", 1),
    ]


def test_a_correction_is_matched_again_and_goes_into_a_copied_record(harbor):
    fields = "--set", "year=2021", "--set", "Title=Eelgrass recovery after dredging in Heron Bay"
    assert "has the verdict online" in harbor("decide", harbor["eelgrass.pdf"], *fields).stderr
    assert harbor["eelgrass.pdf"] in [each["id"] for each in harbor.lines("queue", "--view", "matched")]

    harbor(
        "decide", harbor["breakwaters.pdf"], "--set", "authors=Cora Specimen; Ida Model", "--set", "place=Gull Point"
    )
    record = harbor.record("breakwaters.pdf")
    assert "print version record" in record
    assert "$cCora Specimen and Ida Model." in record
    assert "=700  1\\$aModel, Ida," in record
    assert (record.count("=100"), record.count("=264"), record.count("$aGull Point :")) == (1, 1, 1)


def issue(title, number, month):
    masthead = [
        (title, 30),
        ("Newsletter of the Harbor Survey Bureau", 13),
        (f"Volume 7, Number {number}, {month} 2025", 12),
    ]
    return typeset(
        [[*masthead, *[(f"News of {month} for the readers of {title}, who go down to the sea.", BODY)] * 12]]
    )


def test_a_serial_covers_its_issues_and_later_ones_until_it_is_undone(harbor):
    def covered():
        return sorted(harbor.govharvest.export("--review", "covered"))

    harbor("decide", harbor["2025-01.pdf"], "--serial", "--as", "accepted", "--by", "Ana")
    assert covered() == ["2025-02.pdf", "2025-03.pdf"]
    record = harbor.record("2025-01.pdf")
    assert record.startswith("=LDR  00000nas")
    assert [line for line in record.splitlines() if line.startswith("=856")] == [
        f"=856  40$u{harbor.site.url}/publications.html"
    ]

    later = {"/soundings/2025-04.pdf": issue("Soundings", 4, "April"), "/soundings/wake.pdf": issue("Wake", 5, "May")}
    links = "".join(f'<a href="{path}">Newsletter</a>' for path in later).encode()
    harbor.site.pages |= later | {
        "/publications.html": harbor.site.pages["/publications.html"].replace(b"</ul>", links + b"</ul>")
    }
    harbor.govharvest.run(harbor.site.url)
    assert covered() == ["2025-02.pdf", "2025-03.pdf", "2025-04.pdf"]
    assert harbor.govharvest.export()["wake.pdf"]["review"] == "unreviewed"

    harbor("decide", harbor["2025-03.pdf"], "--as", "unreviewed", "--by", "Ana")
    harbor.govharvest.run("--no-fetch")
    assert covered() == ["2025-02.pdf", "2025-04.pdf"]
    harbor("decisions", "undo", "--by", "Ana")
    harbor("decisions", "undo", "--by", "Ana")
    assert covered() == []


def test_an_order_by_hand_is_kept_and_is_that_of_the_contents_note(harbor):
    chapter = f"{harbor.site.url}/manual/chapter%d.pdf"
    harbor("groups", "order", f"{harbor.site.url}/manual/cover.pdf", chapter % 3, chapter % 1)
    harbor.govharvest.run("--no-fetch")
    files = harbor.govharvest.export()["cover.pdf"]["files"]
    assert [each["url"] for each in files[1:]] == [chapter % 3, chapter % 1, chapter % 2]
    assert "$aChapter 3 -- Chapter 1 -- Chapter 2" in harbor.record("cover.pdf")
    assert "not all in one" in harbor("groups", "order", chapter % 1, harbor["silt.pdf"], status=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("Year", " March 2019 ", 2019),
        ("year", "2019.0", 2019),
        ("language", "Spanish", "es"),
        ("language", "ENG", "en"),
        ("report numbers", "A-1;\nB-2; A-1;", ["A-1", "B-2"]),
        ("isbns", "978-0-306-40615-7", ["9780306406157"]),
        ("doi", "https://doi.org/10.1234/AB", "10.1234/ab"),
        ("title", "Silt\x00and\r\n sand", "Silt and sand"),
        ("subtitle", " ", None),
    ],
)
def test_a_typed_value_is_read_however_it_is_spelled(name, text, value):
    assert list(typed.values_of({name: text}).values()) == [value]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("year", "19", "four digits"),
        ("issn", "1234-5678", "check digit"),
        ("titel", "x", "use title"),
        ("title", "x" * 2001, "limit"),
    ],
)
def test_a_faulty_value_is_refused_with_its_cause(name, text, cause):
    with pytest.raises(WrongCall, match=cause):
        typed.values_of({name: text})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(list(LABELS)), st.text(max_size=30) | st.integers(1400, 2200).map(str))
def test_a_value_that_is_shown_and_typed_back_is_the_same(name, text):
    try:
        value = typed.values_of({name: text})
    except WrongCall:
        return
    assert typed.values_of({name: typed.as_typed(value[name])}) == value


@pytest.mark.parametrize(
    ("name", "selected", "value"),
    [
        ("authors", "By Eve Instance and Cora M. Specimen", "Eve Instance; Cora M. Specimen"),
        ("year", "September 2022", "2022"),
        ("title", "SILT IN THE LOWER CHANNEL", "Silt in the lower channel"),
        ("report_numbers", " HSB-TR-2022-07, ", "HSB-TR-2022-07"),
    ],
)
def test_a_selection_becomes_what_its_field_takes(name, selected, value):
    assert selections.for_field(name, selected) == value
