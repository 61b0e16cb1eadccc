import csv
import io
import json
import shutil
from dataclasses import replace

import pytest

from govharvest.pipeline.reviewing.sheets import importing, reading
from govharvest.pipeline.reviewing.sheets.mangling import damage_to, is_mangled
from govharvest.workspace import publications
from govharvest.workspace.folder import open_workspace
from tests.support.commands import InProcess, write_files
from tests.support.desk import served
from tests.support.pdfs import PROSE, make_pdf

AWKWARD = {
    "title": "=Silt, “Łódź” and García",
    "report_numbers": ("3-12",),
    "edition": "0012",
    "isbns": ("9780306406157",),
    "date": "March 2021",
    "abstract": "Silt moves. " * 3000,
}
AS_EXCEL_LEAVES_THEM = {
    "title": "=Silt, “Łódź” and García",
    "report_numbers": "12-Mar",
    "edition": "12",
    "isbns": "9,78031E+12",
    "date": "Mar-21",
}


class Sheets(InProcess):
    def rows(self, *options):
        written = self("decisions", "sheet", "-w", self.workspace, *options).stdout.removeprefix("\ufeff")
        return sorted(csv.DictReader(io.StringIO(written)), key=lambda row: row["address"])

    def save(self, rows, separator=",", encoding="utf-8-sig", above=""):
        with (self.folder / "back.csv").open("w", encoding=encoding, errors="replace", newline="") as out:
            out.write(above)
            writer = csv.DictWriter(out, list(rows[0]), delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def take_back(self, *options, by="Ada", status=0):
        return self("decisions", "import", "back.csv", "-w", self.workspace, "--by", by, *options, status=status)

    def decisions(self):
        return self.lines("decisions", "list", "-w", self.workspace, "--json")

    def read_anew(self, id, **fields):
        """As a run does that reads other values."""
        with open_workspace(self.workspace) as opened, opened.database.writing() as connection:
            stored = publications.by_id(connection, 1, id)
            publications.save(connection, 1, [replace(stored, metadata=replace(stored.metadata, **fields))])


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    command = Sheets(tmp_path_factory.mktemp("sheets"))
    files = {
        f"{name}.pdf": make_pdf(
            [(f"{name.title()} in the Outer Basin", 22, "bold"), "Harbor Survey Bureau", f"Technical Report {number}"],
            *([f"{name} {page}", *PROSE[number:]] for page in range(3)),
        )
        for number, name in enumerate(("fog", "ice", "silt"))
    }
    command.run(write_files(command.folder / "site", files))
    command.read_anew(command.rows()[2]["id"], **AWKWARD)
    return command.workspace


@pytest.fixture
def command(harvested, tmp_path):
    shutil.copytree(harvested, tmp_path / "workspace")
    return Sheets(tmp_path)


def test_a_sheet_that_was_only_opened_and_saved_records_nothing(command):
    fog, ice, silt = command.rows()
    assert silt["title"].startswith("'=")
    rows = [silt | AS_EXCEL_LEAVES_THEM, ice, fog | {"verdict": "online"}]
    for gone in ("subtitle", "check"):
        kept = [{"Mine": "x"} | {name.upper(): row[name] for name in reversed(row) if name != gone} for row in rows]
        command.save(kept, ";", "cp1252", above="To review;;\r\n\r\n")
        said = command.take_back().stderr
        assert "0 of 3 rows" in said
        assert "report_numbers on line 4" in said
        assert "not read: mine" in said
    assert command.decisions() == []


def test_changed_cells_are_one_act_and_a_second_import_adds_nothing(command):
    fog, ice, silt = command.rows()
    fog |= {"decision": "R", "reason": "Not a federal publication"}
    ice |= {"decision": "reject", "reason": "a press kit", "note": "Asked Bo"}
    silt |= AS_EXCEL_LEAVES_THEM | {"decision": " ACCEPTED", "subtitle": "'=1+1", "authors": "A. Oz;B. Yu"}
    command.save([fog, ice, silt], "\t", "utf-16")
    tried = [json.loads(line) for line in command.take_back("--dry-run", "--json").stdout.splitlines()]
    assert tried[2]["cells"] == {"decision": "accepted", "subtitle": "=1+1", "authors": "A. Oz; B. Yu"}
    assert command.decisions() == []
    command.take_back()
    assert "recorded already: 3" in command.take_back(by="Bo").stderr
    made = command.decisions()
    assert [(each["state"], each["reason"], each["note"], each["corrections"]) for each in made] == [
        ("rejected", "not-federal", None, {}),
        ("rejected", None, "Asked Bo; a press kit", {}),
        ("accepted", None, None, {"subtitle": "=1+1", "authors": ["A. Oz", "B. Yu"]}),
    ]
    assert {(each["act"], each["by"], each["origin"]) for each in made} == {(1, "Ada", "sheet")}
    command("decisions", "undo", "-w", command.workspace, "--by", "Ada")
    assert len(command.rows()) == 3
    assert "3 of 3 rows" in command.take_back().stderr


def test_a_stale_row_conflicts_only_if_it_was_changed(command):
    fog, ice, silt = command.rows()
    command("decide", silt["id"], "--as", "rejected", "--set", "edition=2nd", "-w", command.workspace, "--by", "Bo")
    command.read_anew(ice["id"], title="Ice, Read Anew")
    fog, silt = fog | {"decision": "a"}, silt | AS_EXCEL_LEAVES_THEM
    command.save([fog, ice | {"note": "Mine"}, silt | {"year": "1999"}])
    first, second, _ = command.take_back(status=11).stderr.splitlines()
    assert first.startswith(f"Line 3 ({ice['id']}): The files or fields")
    assert second.startswith(f"Line 4 ({silt['id']}): Bo changed")
    assert len(command.decisions()) == 1
    command.save([fog, ice, silt])
    assert "1 of 3 rows" in command.take_back().stderr


def test_one_may_go_on_in_the_same_sheet_but_not_overwrite_a_later_decision(command):
    fog, *_ = command.rows()
    for cells in ({"decision": "a"}, {"decision": "a", "year": "1999"}):
        command.save([fog | cells])
        command.take_back()
    command.save([fog | {"decision": "r"}])
    command.take_back(status=11)
    (accepted,) = command.rows("--view", "accepted")
    assert (accepted["decision"], accepted["year"]) == ("accepted", "1999")
    command.save([accepted | {"decision": "", "year": ""}])
    command.take_back()
    assert (command.decisions()[-1]["state"], command.rows()[0]["year"]) == ("unreviewed", "")


def test_every_faulty_row_is_named_and_nothing_is_recorded(command):
    fog, ice, silt = command.rows()
    faulty = {
        "is no decision": ice | {"decision": "maybe"},
        "goes only with": ice | {"reason": "duplicate"},
        "four digits": ice | {"year": "soon"},
        "format the cell as text": ice | {"report_numbers": "13-Mar"},
        "letters were lost": silt | {"title": "Mud, “Łódź” and García"},
        "sorted apart": ice | {"id": silt["id"]},
        "has no version": ice | {"version": ""},
        "no publication of this": ice | {"id": "gh-" + "0" * 20, "check": ""},
        "Line 2 changes the same": fog | {"decision": "r"},
    }
    command.save([fog | {"decision": "a"}, *faulty.values()], encoding="cp1252")
    faults = [json.loads(line) for line in command.take_back("--json", status=3).stdout.splitlines()]
    assert [each["line"] for each in faults] == list(range(3, 12))
    assert [words for words, each in zip(faulty, faults, strict=True) if words not in each["error"]] == []
    assert command.decisions() == []


def test_a_file_that_is_cut_short_or_too_much_or_no_sheet_is_refused(command, monkeypatch):
    command.save([row | {"decision": "a"} for row in command.rows()])
    whole = (command.folder / "back.csv").read_bytes()
    monkeypatch.setattr(importing, "MOST_CHANGED", 2)
    for data, words in (
        (whole, "more than 2 publications"),
        (whole[:-5000], "Line 4"),
        (whole.replace(b"subtitle", b"Title"), 'two columns "title"'),
        (b"PK\x03\x04", "is a workbook"),
        (b"", "has no header"),
    ):
        (command.folder / "back.csv").write_bytes(data)
        assert words in command.take_back(status=3).stderr
    assert command.decisions() == []


def test_the_pages_give_a_sheet_and_take_it_back(command, monkeypatch):
    with served(command.workspace) as client:
        sheet = client.get("/decisions/sheet", params={"q": "fog"})
        assert sheet.headers["content-disposition"].startswith('attachment; filename="queue-open-')
        header, row = sheet.content.splitlines()

        def upload(decision):
            data = b"\n".join((header, row.replace(b",,", b"," + decision + b",", 1)))
            return client.submit("/decisions/sheet", files={"sheet": ("<i>.csv", data)})

        replies = list(map(upload, (b"<b>", b"a", b"r")))
        assert [each.status_code for each in replies] == [422, 200, 409]
        assert "&lt;b&gt;&#34; is no decision" in replies[0].text
        assert "Recorded changes to 1 publication" in replies[1].text
        monkeypatch.setattr(reading, "MOST_BYTES", 10)
        assert "&lt;i&gt;.csv is larger than the limit" in upload(b"c").text
    assert [(each["state"], each["by"]) for each in command.decisions()] == [("accepted", "Ada")]


@pytest.mark.parametrize(
    ("original", "mangled", "edited"),
    [
        ("3-12", ["12-Mar", "3/12/2026", "03.12.2026", "2026-03-12 00:00:00", "12. Mrz", "46093"], ["3-13", "12-3"]),
        ("March 2021", ["Mar-21", "3/1/21", "2021-03-01"], ["March 5, 2021", "May 2021", "2021"]),
        ("12-3456", ["Dec-56"], ["12-3457", "NRC-56"]),
        ("2019", ["2019.0", "2,019", "2 019", "7/11/1905"], ["2018", "2020", ""]),
        ("007.10", ["7.1", "7,1"], ["7.11"]),
        ("12345678901234567", ["1.23457E+16", "12345678901234500"], ["12345678901234568"]),
        ("10:30", ["10:30:00 AM"], ["10:31"]),
        ("-Silt", ["#NAME?"], ["Silt"]),
        ("'Tis silt", ["Tis silt"], ["'Tis Silt"]),
        ("ab" * 200, [("ab" * 200)[:255]], ["ab" * 100]),
        ("Łoza Peña", ["?oza Peña", "Loza Peña", "?oza Pe?a", "Å\ufffdoza PeÃ±a"], ["Łoza Pena", "Loza"]),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_spreadsheets_changes_are_told_from_a_persons(original, mangled, edited):
    assert [each for each in mangled + edited if is_mangled(original, each, is_unicode=False)] == mangled


def test_in_unicode_a_plainer_letter_is_a_correction():
    assert not is_mangled("Łoza", "Loza", is_unicode=True)
    assert damage_to("Łoza", "A. Loza", is_unicode=True) is None
    assert damage_to("Łoza", "A. Loza", is_unicode=False)
