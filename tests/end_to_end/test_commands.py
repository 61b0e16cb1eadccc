"""The command line's contract: keys, order, errors and exit statuses."""

import json
import subprocess
import sys

import pytest

from govharvest.demo import catalog
from tests.support.commands import AGENCY, write_files
from tests.support.pdfs import PROSE, make_pdf, make_report

METADATA_KEYS = {"title", "subtitle", "authors", "year", "report_numbers", "publisher", "abstract", "language"}
THESIS_KEYS = {"degree", "program", "institution", "advisor"}


@pytest.fixture
def folder(govharvest):
    files = {
        "report.pdf": make_report("Lighthouse Foundations on Soft Ground", number="HSB-TR-2018-05", date="May 2018"),
        "letter.pdf": make_pdf(["Dear Harbor Master:", *PROSE[:3], "Sincerely,", "The Director"]),
        "catalog.mrc": catalog.records(),
    }
    return write_files(govharvest.folder, files)


def test_extract_answers_each_input_in_order_under_the_name_it_was_given(govharvest, folder):
    names = ["./report.pdf", "missing.pdf", ".", "letter.pdf", "./report.pdf"]
    lines = govharvest.lines("extract", *names, "--json")
    assert [line["file"] for line in lines] == names
    assert set(lines[0]) >= METADATA_KEYS | THESIS_KEYS | {"method", "trusted", "evidence"}
    assert (lines[0]["title"], lines[0]["year"]) == ("Lighthouse Foundations on Soft Ground", 2018)
    assert lines[0]["evidence"]["title"]["page"] == 1
    assert lines[1] == {"file": "missing.pdf", "error": "there is no such file"}
    assert lines[2] == {"file": ".", "error": "it is a folder, which only `run` and `entities` take"}


@pytest.mark.in_process
def test_scope_from_a_csv_list(govharvest, folder):
    (folder / "list.csv").write_text(f"File;Agency\nreport.pdf;{AGENCY}\nletter.pdf;\n", encoding="utf-16")
    report, letter = govharvest.lines("scope", "--list", "list.csv", "--json")
    assert (report["scope"], letter["scope"]) == ("in", "out")
    assert set(report) >= {"file", "sure", "score", "reasons"}
    assert "letter" in govharvest("scope", "letter.pdf").stdout.partition("\n")[2]


@pytest.mark.in_process
def test_a_special_file_is_released_by_a_rule(govharvest, folder):
    rule = 'means = "Looked at"\nsign_of = "special"\nweight = -100\nwhen = { field = "file_name", phrases = "piers" }'
    marked = make_report("Inspection Plan for Fuel Piers", number="FOR OFFICIAL USE ONLY")
    write_files(folder, {"piers.pdf": marked, "released.toml": f"[rules.local-piers]\n{rule}"})
    assert govharvest.lines("scope", "piers.pdf", "--json")[0]["scope"] == "special"
    assert govharvest.lines("scope", "piers.pdf", "--json", "--rules", "released.toml")[0]["scope"] == "in"


@pytest.mark.in_process
def test_catalog_load_show_and_match(govharvest, folder):
    place = "--workspace", govharvest.workspace, "--json"
    (loaded,) = govharvest.lines("catalog", "load", "catalog.mrc", *place)
    assert (loaded["loaded"], loaded["unreadable"], loaded["deleted"]) == (5, 0, 0)
    shown, missing = govharvest.lines("catalog", "show", "demo00004", "x' OR 1 --", *place)
    assert (shown["id"], shown["title"]) == ("demo00004", "Lighthouse foundations on soft ground.")
    assert set(missing) == {"id", "error"}
    inputs = [
        {"file": "report.pdf", "agency": AGENCY},
        {"id": 7, "title": "CONDITION OF BREAKWATERS ON THE NORTH COAST", "year": 2019, "publisher": AGENCY},
        {"id": "c8", "title": "A work that nobody has catalogued", "year": 2019},
    ]
    (folder / "list.jsonl").write_text("\n".join(map(json.dumps, inputs)))
    lines = govharvest.lines("match", "--list", "list.jsonl", *place)
    assert [(line.get("file") or line["id"], line["verdict"], line["records"]) for line in lines] == [
        ("report.pdf", "online", ["demo00004"]),
        (7, "tangible", ["demo00002"]),
        ("c8", "unreported", []),
    ]


@pytest.mark.in_process
def test_with_no_catalog_the_verdict_is_unchecked(govharvest, folder):
    govharvest("init", "--workspace", govharvest.workspace)
    (line,) = govharvest.lines("match", "report.pdf", "--workspace", govharvest.workspace, "--json")
    assert line["verdict"] == "unchecked"


def in_process(*case):
    """One case of each status is left to the real command."""
    return pytest.param(*case, marks=pytest.mark.in_process)


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("extract", 2, "Name at least one file"),
        in_process("run report.pdf", 2, "--workspace"),
        in_process("export -w w --format ods", 2, "ods"),
        in_process("run report.pdf -w w --delay nan", 2, "--delay"),
        in_process("extract --list nowhere.csv", 3, "nowhere.csv"),
        ("catalog load report.pdf -w w", 3, "report.pdf"),
        in_process("run report.pdf -w w --catalog nowhere.mrc", 3, "nowhere.mrc"),
        in_process("scope report.pdf --rules catalog.mrc", 3, "catalog.mrc"),
        in_process("export -w w --format csv", 5, "There is no workspace at w"),
        in_process("run letter.pdf -w report.pdf", 5, "is a file"),
        ("files -w spoilt", 5, "not a database"),
        in_process("demo -w spoilt", 2, "is in use"),
    ],
)
@pytest.mark.sqlite
def test_an_error_is_one_sentence_and_a_documented_status(govharvest, folder, arguments, status, complaint):
    write_files(folder, {"spoilt/workspace.sqlite": "something else entirely" * 10})
    done = govharvest(*arguments.split(), status=status)
    (sentence,) = (line for line in done.stderr.splitlines() if not line.endswith(" ..."))
    assert complaint in sentence
    assert done.stdout == ""


def test_help_loads_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "govharvest", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"scrapy", "twisted", "sklearn", "numpy", "pypdfium2", "pdfplumber", "sqlalchemy", "lxml"}
