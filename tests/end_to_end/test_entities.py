"""`entities` with the built-in extractors: files, folders and a workspace in; lines, files and the database out."""

import csv
import json
import shutil
from functools import cache

import pytest
from PIL import Image

from benchmarks.invented_papers import HEADINGS, TITLE, invented_paper
from govharvest.reports.entities import table_csv
from tests.support.commands import InProcess, write_files
from tests.support.pdfs import PROSE, make_pdf, make_report

pytestmark = pytest.mark.in_process
ONE = "--workers", 1
MEMO = make_pdf([("MEMORANDUM", 16, "bold"), "TO: Staff", "FROM: The Director", "SUBJECT: Parking", *PROSE[:3]])


@cache
def paper():
    return invented_paper(paragraphs=2, figures=1, tables=1, cited=6)


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("entities"))
    write_files(govharvest.folder / "in", {"a/paper.pdf": paper(), "b/memo.pdf": MEMO, "c.pdf": paper()[:900]})
    return govharvest, govharvest.lines("entities", "in", "missing.pdf", "--output", "in/out", "--json", *ONE)


def test_a_paper_gives_its_header_sections_and_entities(extracted):
    _, (line, *_) = extracted
    header = line["header"]
    assert (line["scholarly"], header["title"], header["authors"]) == (True, TITLE, ["Maria T. Okafor", "Daniel Reyes"])
    assert (header["emails"], header["keywords"]) == (["okafor@tidewater.example"], ["silt", "dredging", "tides"])
    assert header["affiliations"] == ["Department of Coastal Engineering, Tidewater University"]
    assert [each["heading"] for each in line["sections"]] == [None, "Abstract", *HEADINGS, "References"]
    assert [(each["label"], each["year"]) for each in line["references"]] == [(str(n), 1990 + n) for n in range(1, 7)]
    assert line["references"][2]["mentions"] == [
        {"sentence": "Earlier crews saw the same [3].", "page": 1, "section": "Methods"}
    ]
    (figure,), (table,), (algorithm,) = line["figures"], line["tables"], line["algorithms"]
    assert (figure["caption"], table["cells"][0]) == ("Depth along channel 1.", ["Station", "Depth", "Change"])
    assert (algorithm["caption"], len(algorithm["lines"])) == ("Reducing soundings", 4)
    assert algorithm["mentions"][0]["sentence"] == "Algorithm 1 takes the tide out of every sounding."


def test_the_keys_stay_as_they_were_released(extracted):
    _, (line, *_) = extracted
    located = "label caption page box mentions"
    released = {
        "sections": "heading number level page paragraphs",
        "references": "text label page authors title year venue volume issue pages publisher report_numbers doi url",
        "figures": f"{located} image",
        "tables": f"{located} cells csv",
        "algorithms": f"{located} lines",
    }
    assert [(name, key) for name, keys in released.items() for key in keys.split() if key not in line[name][0]] == []
    assert set(line) >= {"file", "sha256", "scholarly", "scholarly_reasons", "results", "folder", "files", "extractors"}
    assert set(line["header"]) >= {"subtitle", "venue", "year", "doi", "abstract"}
    assert set(line["sections"][0]["paragraphs"][0]) >= {"text", "page", "prose"}
    assert set(line["extractors"]["tables"]) >= {"version", "status", "reason", "seconds", "cached"}


def test_each_input_has_a_line_in_order_and_a_bad_one_says_why(extracted):
    _, lines = extracted
    assert [line["file"] for line in lines] == ["in/a/paper.pdf", "in/b/memo.pdf", "in/c.pdf", "missing.pdf"]
    assert (lines[1]["scholarly"], lines[1]["references"], lines[1]["tables"]) == (False, [], [])
    assert ("truncated" in lines[2]["error"], lines[3]["error"]) == (True, "there is no such file")


def test_pictures_tables_and_text_are_written_and_a_second_run_makes_nothing_again(extracted):
    govharvest, (line, *_) = extracted
    folder, (figure,), (table,) = govharvest.folder / line["folder"], line["figures"], line["tables"]
    with Image.open(govharvest.folder / figure["image"]) as picture:
        assert 1.5 < picture.width / picture.height < 2.2
    with (govharvest.folder / table["csv"]).open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == table["cells"]
    assert "\n# 2 Methods\n" in (folder / "text.txt").read_text()
    assert json.loads((folder / "entities.json").read_text())["figures"][0]["image"] == "figures/figure-1.png"
    shutil.rmtree(folder / "figures")
    again, *others = govharvest.lines("entities", "in", "--output", "in/out", "--json", *ONE)
    assert len(others) == 2
    assert all(each["cached"] for each in again["extractors"].values())
    assert again | {"extractors": None} == line | {"extractors": None}
    assert (govharvest.folder / figure["image"]).exists()


def test_people_get_an_outline_and_the_filter_can_skip_the_rest(extracted):
    govharvest, _ = extracted
    said = govharvest("entities", "in/a/paper.pdf", "in/b/memo.pdf", "--only-scholarly", *ONE).stdout
    for part in (TITLE, "    2 Methods", "(cited in 2 sentences)", "5 rows of 3", 'since "scholarly" did not pass it'):
        assert part in said


def test_a_cell_stays_text_in_a_spreadsheet_and_a_signed_number_a_number():
    written = table_csv([["=1+1", "-1+cmd|x", "@a", "-0.5", "+3%", "-"]]).decode("utf-8-sig")
    assert written.strip().split(",") == ["'=1+1", "'-1+cmd|x", "'@a", "-0.5", "+3%", "-"]


def test_a_workspaces_publications_are_extracted_after_a_run_and_kept(govharvest):
    write_files(govharvest.folder, {"site/a.pdf": make_report("Tides of the Northern Coast"), "site/memo.pdf": MEMO})
    govharvest.configure("[entities]\nafter_run = true\n")
    govharvest.run("site")
    place, publication = ("--workspace", govharvest.workspace), govharvest.export()["a.pdf"]
    (line,) = govharvest.lines("entities", *place, "--json", *ONE)
    assert (line["id"], line["file"], line["header"]["title"]) == tuple(map(publication.get, ("id", "head", "title")))
    assert all(each["cached"] for each in line["extractors"].values())
    assert publication["title"] in govharvest("entities", publication["id"], *place, *ONE).stdout
    assert "lists no publication" in govharvest.error("entities", "gh-" + "0" * 20, *place, status=2)


def test_what_was_skipped_is_not_reported_as_still_to_be_extracted(govharvest):
    write_files(govharvest.folder, {"site/a.pdf": make_pdf([("Fact Sheet: Winter Tides", 20, "bold"), *PROSE])})
    govharvest.run("site")
    place = "--workspace", govharvest.workspace
    govharvest("overrule", "site/a.pdf", "--as", "in", *place)
    assert "not been extracted" in govharvest("search", "silt", *place).stderr
    govharvest("entities", "--only-scholarly", *place, *ONE)
    assert "not been extracted" not in govharvest("search", "silt", *place).stderr
    govharvest("entities", *place, *ONE)
    assert govharvest.lines("search", "silt", *place, "--json")


@pytest.mark.postgresql
def test_loose_files_are_searched_until_they_are_forgotten(govharvest):
    write_files(govharvest.folder, {"loose/memo.pdf": MEMO, "loose-2/note.txt": "Parking is free on Sundays."})
    govharvest("init", *(place := ("--workspace", govharvest.workspace)))
    govharvest("entities", "loose", "loose-2", "--only", "sections", *place, *ONE)
    assert len(govharvest.lines("search", "parking", *place, "--json")) == 2
    assert "1 file forgotten" in govharvest("entities", "--forget", "loose", *place).stderr
    (hit,) = govharvest.lines("search", "parking", *place, "--json")
    assert "note.txt" in json.dumps(hit)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Name at least one file or folder"),
        (["a", "--output", "a"], "is a file"),
        (["gh-" + "0" * 20], "name its workspace"),
        (["--stop"], "--stop needs"),
        (["a", "--forget"], "--forget needs"),
    ],
)
def test_a_wrong_call_says_what_is_missing(govharvest, arguments, complaint):
    write_files(govharvest.folder, {"a": "Tides"})
    assert complaint in govharvest.error("entities", *arguments, status=2)
