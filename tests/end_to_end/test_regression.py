"""The regression set, and changing the rules: `rules import`, `test`, `accept`, `diff` and `learn`."""

import shutil
from xml.etree import ElementTree

import pytest

from tests.support.commands import write_files
from tests.support.pdfs import PROSE, make_pdf, make_report
from tests.support.sites import page

pytestmark = pytest.mark.in_process

VETO = '[rules.local-ban]\nmeans = "Banned"\nveto = true\nwhen = {{ field = "{}", phrases = "{}" }}\n'


def test_a_rule_cannot_regress_unnoticed(govharvest):
    place = "--workspace", govharvest.workspace
    files = {"silt.pdf": make_report("Silt Report"), "tides.pdf": make_report("Tide Report"), "empty.pdf": b""}
    write_files(govharvest.folder / "in", files | {"letter.pdf": make_pdf(["Dear Harbor Master:", *PROSE])})
    labels = "file;scope\nsilt.pdf;in\ntides.pdf;out\nletter.pdf;out\nempty.pdf;in\nabsent.pdf;in\n"
    write_files(govharvest.folder, {"in/labels.csv": labels, "ban.toml": VETO.format("title", "report")})

    def junit():
        suite = ElementTree.parse(govharvest.folder / "junit.xml").find("testsuite")
        return [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]

    govharvest("init", *place)
    assert "is empty" in govharvest.error("rules", "test", *place, "--junit", "junit.xml", status=8)
    assert junit() == [1, 0, 1, 0]
    (imported,) = govharvest.lines("rules", "import", "in/labels.csv", *place, "--workers", 1, "--json")
    assert (imported["added"], len(imported["left_out"])) == (3, 2)
    # With the originals and the copies gone, nothing that follows can be a second parse.
    shutil.rmtree(govharvest.folder / "in")
    shutil.rmtree(govharvest.workspace / "labelled")

    (tested,) = govharvest.lines(
        "rules", "test", *place, "--rules", "ban.toml", "--junit", "junit.xml", "--json", status=8
    )
    assert [[each["url"] for each in tested[state]] for state in ("regressed", "fixed")] == [
        ["silt.pdf"],
        ["tides.pdf"],
    ]
    (ban,) = (each for each in tested["rules"] if each["rule"] == "local-ban")
    assert (ban["hits"], ban["precision"]["value"]) == (2, 0.5)
    assert ban["if_removed"] == {"breaks": ["tides.pdf"], "fixes": ["silt.pdf"]}
    assert junit() == [3, 1, 0, 0]
    flips = govharvest.lines("rules", "diff", "current", "ban.toml", *place, "--json")
    assert {(each["url"], each["label"], each["new"]["scope"]) for each in flips} == {
        ("silt.pdf", "in", "out"),
        ("tides.pdf", "out", "out"),
    }

    govharvest.configure('[scope]\nrules = ["../ban.toml"]')
    assert "now accepted as wrong: 1" in govharvest("rules", "accept", *place).stdout
    assert "66.7% (20.8% to 93.9%), 2 of 3" in govharvest("rules", "test", *place, "--junit", "junit.xml").stdout
    assert junit() == [3, 0, 0, 1]
    govharvest.configure("")
    assert "1 document turned wrong" in govharvest.error("rules", "test", *place, status=8)


def test_changed_rules_are_applied_without_the_files_unless_one_asks_for_the_full_text(govharvest):
    place = "--workspace", govharvest.workspace
    long = make_pdf(
        [("Gauge Handbook", 22, "bold"), "U.S. Department of Commerce"],
        *[PROSE] * 5,
        ["Barnacles", *PROSE],
        *[PROSE] * 6,
    )
    write_files(govharvest.folder, {"in/silt.pdf": make_report("Silt Report"), "in/long.pdf": long})
    assert govharvest.run("in")["files"]["in"] == 2
    write_files(govharvest.workspace, {"own.toml": VETO.format("full_text", "barnacles")})
    govharvest.configure('[scope]\nrules = ["own.toml"]')
    (flip,) = govharvest.lines("rules", "diff", "applied", "current", *place, "--json")
    assert flip["url"].endswith("long.pdf") and flip["changes"] == [
        {"rule": "local-ban", "old": None, "new": 0, "veto": True}
    ]

    shutil.rmtree(govharvest.workspace / "warc")
    summary = govharvest.run("--no-fetch")
    assert (summary["documents_read"], summary["files"]["out"], summary["publications"]) == (0, 1, 1)
    explained = govharvest("scope", "in/long.pdf", "--explain", *place).stdout
    assert "veto  Banned [local-ban]" in explained and 'full_text: "barnacles"' in explained


def test_a_pattern_that_keeps_running_away_stops_the_run(govharvest):
    write_files(govharvest.folder / "in", {f"{n}.html": page(f"Page {n}", f"<p>{'a' * 90}!</p>") for n in range(30)})
    rule = '\n[rules.local-slow]\nmeans = "Slow"\nweight = 1\nwhen = { field = "text", pattern = "^(a|aa)+$" }'
    govharvest.configure('[scope]\nrules = ["slow.toml"]')
    write_files(govharvest.workspace, {"slow.toml": rule})
    message = govharvest.error(*govharvest.run_arguments("in"), status=3)
    assert "On 5 files" in message and "'local-slow'" in message and "slow.toml, line 2" in message


def test_what_is_learned_is_a_rule_file_that_mends_the_mistakes(govharvest):
    place = "--workspace", govharvest.workspace
    sorts = {"Tide Almanac": "in", "Harbor Weather": "out"}
    files = {
        f"{title[0]}{n}.html": page(f"{title} {n}", f"<p>{PROSE[0]}</p>" * 5) for title in sorts for n in range(10)
    }
    rows = (f"{title[0]}{n}.html,{scope},site {n % 5}\n" for title, scope in sorts.items() for n in range(10))
    write_files(govharvest.folder, files | {"labels.csv": "file,scope,source\n" + "".join(rows)})
    govharvest("rules", "import", "labels.csv", *place, "--workers", 1)
    shown = govharvest("rules", "learn", *place, "--output", "learned.toml").stdout
    assert "5 groups by source" in shown and "Cross-validated gain: 10 more documents right" in shown
    (tested,) = govharvest.lines("rules", "test", *place, "--rules", "learned.toml", "--json")
    assert (len(tested["fixed"]), tested["right"]["value"]) == (10, 1)
