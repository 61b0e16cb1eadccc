"""`extract --explain`, `extract --format`, `train`, and a workspace's own metadata folder."""

import io
import json
from itertools import product

import pymarc
import pytest
from lxml import etree

from tests.support.commands import write_files
from tests.support.pdfs import PROSE, make_pdf, make_report

pytestmark = pytest.mark.in_process

TITLE = "Silt in the Lower Basin"


def test_explain_shows_the_contest_for_each_field(govharvest):
    write_files(govharvest.folder, {"silt.pdf": make_report(TITLE)})
    (line,) = govharvest.lines("extract", "silt.pdf", "--explain", "--json")
    winner, *others = line["contest"]["title"]
    assert (winner["value"], winner["page"], winner["method"]) == (TITLE, 1, line["method"])
    assert winner["score"] > winner["strength"] * winner["validation"] > 0
    assert all(each["score"] <= winner["score"] for each in others)
    assert "labeller" in winner["support"] and winner["checks"]
    assert line["evidence"]["title"]["confidence"] > 0.9 and len(line["evidence"]["title"]["box"]) == 4
    shown = govharvest("extract", "silt.pdf", "--explain").stdout
    assert "Contest for title: confidence" in shown and "seconded by" in shown


def test_each_format_describes_the_files_that_can_be_read(govharvest):
    write_files(govharvest.folder, {"silt.pdf": make_report(TITLE), "empty.pdf": b""})
    marc, dc, cit = (
        govharvest("extract", "empty.pdf", "silt.pdf", "--format", form) for form in ("marcxml", "DC", "cit")
    )
    (record,) = pymarc.parse_xml_to_array(io.BytesIO(marc.stdout.encode()))
    assert record["245"]["a"].startswith(TITLE) and record["100"]["a"].startswith("Okafor, Maria T.")
    assert etree.fromstring(dc.stdout.encode()).findtext(".//{*}title") == TITLE
    assert f"Field-06, {TITLE}" in cit.stdout.splitlines()
    assert "empty.pdf is left out: the file is empty." in cit.stderr
    assert "neither --json" in govharvest.error("extract", "silt.pdf", "--format", "dc", "--json", status=2)


def test_a_new_template_describes_stored_files_anew(govharvest):
    site = write_files(govharvest.folder / "site", {"silt.pdf": make_report(TITLE)})
    govharvest.run(site)
    assert govharvest.export()["silt.pdf"]["series"] is None
    write_files(govharvest.workspace / "metadata" / "templates", {"own.xml": OWN_TEMPLATE})
    govharvest.run("--no-fetch")
    described = govharvest.export()["silt.pdf"]
    assert (described["template"], described["series"]) == ("own", "Harbor Survey Bureau")


OWN_TEMPLATE = """<structdef pagenumber="1" templateID="own">
  <series_490a require="yes">
    <begin inclusive="current"><stringmatch loc="beginwith">Harbor Survey</stringmatch></begin>
    <end inclusive="current">onesection</end>
  </series_490a>
</structdef>"""


def labelled_covers(folder):
    """Five sources, each with a layout of its own."""
    things = product(("Erosion", "Salinity", "Shipping"), ("the Lower Basin", "Northern Harbors"), range(5))
    rows = []
    for number, (subject, place, source) in enumerate(things):
        title = f"{subject} Trends in {place}"
        cover = [("Coastal Studies Program", 12 + source), *[""] * (2 + source), (title, 24 - source), "", ""]
        write_files(folder, {f"{number}.pdf": make_pdf([*cover, "Ana T. Ruiz", "", f"May {1990 + number}"], PROSE[:8])})
        rows.append({"file": f"{number}.pdf", "title": title, "authors": ["Ana Ruiz"], "year": 1990 + number})
        rows[-1]["source"] = f"office {source}"
    return rows


def test_train_fits_a_model_that_the_workspace_then_uses(govharvest):
    rows = labelled_covers(govharvest.folder)
    write_files(govharvest.folder, {"all.jsonl": "\n".join(map(json.dumps, rows)), "few.jsonl": json.dumps(rows[0])})
    govharvest("init", "--workspace", govharvest.workspace)
    train = "train", "--workspace", govharvest.workspace, "--workers", "1"
    assert "at least 30 are needed" in govharvest.error(*train, "few.jsonl", status=3)
    assert not (govharvest.workspace / "metadata" / "model.npz").exists()

    (line,) = govharvest.lines(*train, "all.jsonl", "--json")
    assert line["held_out"]["fields"]["title"] == {"right": 30, "of": 30}
    assert sum(band["of"] for band in line["held_out"]["calibration"]) == 90
    shipped, own = (
        govharvest.lines("extract", "0.pdf", "--explain", "--json", *options)[0]
        for options in ((), ("--workspace", govharvest.workspace))
    )
    assert own["title"] == shipped["title"] == rows[0]["title"]
    assert own["contest"]["title"] != shipped["contest"]["title"]
