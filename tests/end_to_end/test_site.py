"""One crawl of a real server on loopback, and all that can be had from it."""

import csv
import hashlib
import io
import shutil
import subprocess

import pymarc
import pytest
from warcio.archiveiterator import ArchiveIterator

from govharvest.demo import catalog, site
from tests.support.commands import InProcess
from tests.support.pdfs import make_report
from tests.support.sites import page, serving

FORMULA = "=Tides & $5 Fees for <Small> Harbors"
CANDIDATES = {
    "silt.pdf",
    "breakwaters.pdf",
    "depths.pdf",
    "ice-1978.pdf",
    "chart-fact-sheet.pdf",
    "cover.pdf",
    "fees.pdf",
    "eelgrass.pdf",
    "moorings-draft.pdf",
    "moorings.pdf",
    "2025-01.pdf",
    "2025-02.pdf",
    "2025-03.pdf",
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("site"))
    (govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    govharvest.configure('[records]\norganization_code = "XxU"\n')
    pages = {f"/{name}".removesuffix("index.html"): content for name, content in site.files().items()}
    with serving({}) as elsewhere, serving(pages) as served:
        pages["/fees.pdf"] = make_report(FORMULA, number="HSB-TR-2020-77")
        pages["/more"] = page("More", links={"/fees.pdf": "PDF", f"{elsewhere.url}/": "A partner"})
        summary = govharvest.run(f"{served.url}/", f"{served.url}/more", "--catalog", "catalog.mrc")
    return govharvest, summary, served, elsewhere


def export(govharvest, form):
    govharvest("export", "--workspace", govharvest.workspace, "--format", form, "--output", f"out.{form}")
    return govharvest.folder / f"out.{form}"


def test_the_crawl_keeps_within_bounds_and_keeps_every_response(crawled):
    govharvest, _, served, elsewhere = crawled
    assert elsewhere.requests == []
    assert not [path for path in served.requests if path.startswith("/internal/")]
    kept = []
    for path in (govharvest.workspace / "warc").iterdir():
        with path.open("rb") as file:
            answers = (each for each in ArchiveIterator(file) if each.rec_type in ("response", "revisit"))
            kept += [each.rec_headers["WARC-Target-URI"] for each in answers]
    assert sorted(kept) == sorted(served.url + path for path in served.requests)


def test_the_summary_counts_every_outcome_and_says_what_failed(crawled):
    _, summary, served, _ = crawled
    assert (summary["publications"], summary["candidates"], summary["catalog_records"]) == (14, 13, 5)
    assert (summary["files"]["special"], summary["files"]["failed"], summary["files"]["unfetched"]) == (1, 1, 2)
    reasons = {each["url"].removeprefix(served.url): each["reason"] for each in summary["problems"]}
    assert "truncated" in reasons["/reports/currents.pdf"]
    assert "robots.txt" in reasons["/internal/notes.pdf"]
    assert "404" in reasons["/reports/buoys.pdf"]


def test_publications_are_described_assembled_and_matched(crawled):
    listed = crawled[0].export()
    assert set(listed) == CANDIDATES | {"gauges.pdf"}
    silt = listed["silt.pdf"]
    assert (silt["title"], silt["year"]) == ("Silt Movement in the Lower Tamarack Channel", 2024)
    assert (silt["authors"], silt["report_numbers"]) == (["Ada R. Example"], ["HSB-TR-2024-03"])
    assert (silt["verdict"], silt["change"], len(silt["files"])) == ("unreported", "new", 2)
    assert listed["ice-1978.pdf"]["title"] == "Ice Conditions at Gull Point Anchorage"
    assert [file["label"] for file in listed["cover.pdf"]["files"]] == [
        "Title page",
        "Chapter 1",
        "Chapter 2",
        "Chapter 3",
    ]
    assert (listed["gauges.pdf"]["verdict"], listed["gauges.pdf"]["records"]) == ("online", ["demo00001"])
    assert (listed["breakwaters.pdf"]["verdict"], listed["breakwaters.pdf"]["records"]) == ("tangible", ["demo00002"])
    assert listed["depths.pdf"]["near"] == ["demo00003"]
    assert (listed["eelgrass.pdf"]["verdict"], listed["eelgrass.pdf"]["near"]) == ("possible", ["demo00005"])
    assert [listed[name]["order"] for name in ("moorings-draft.pdf", "moorings.pdf")] == [1, 2]
    assert [each["relation"] for each in listed["2025-02.pdf"]["related"]] == ["earlier issue", "later issue"]


def test_each_file_can_be_had_from_its_warc_record(crawled):
    govharvest, _, served, _ = crawled
    for file in (file for line in govharvest.export().values() for file in line["files"]):
        with (govharvest.workspace / file["warc"]).open("rb") as archive:
            archive.seek(file["offset"])
            content = next(ArchiveIterator(archive)).content_stream().read()
        assert content == served.pages[file["url"].removeprefix(served.url)]
        assert hashlib.sha256(content).hexdigest() == file["sha256"]


def test_the_marc_formats_hold_the_same_candidates(crawled):
    govharvest = crawled[0]
    ids = sorted(line["id"] for name, line in govharvest.export().items() if name in CANDIDATES)
    records = list(pymarc.MARCReader(export(govharvest, "marc").read_bytes()))
    assert [record["001"].data for record in records] == ids
    assert all(record["040"]["a"] == "XxU" and record["856"]["u"].startswith("http://") for record in records)
    assert sum("776" in record for record in records) == 1
    from_xml = pymarc.parse_xml_to_array(str(export(govharvest, "marcxml")))
    assert [record.title for record in from_xml] == [record.title for record in records]
    assert [
        line[6:] for line in export(govharvest, "mrk").read_text("utf-8").splitlines() if line.startswith("=001")
    ] == ids


@pytest.mark.skipif(not shutil.which("yaz-marcdump"), reason="yaz-marcdump is not installed")
@pytest.mark.parametrize("form", ["marc", "marcxml"])
def test_yaz_reads_the_records(crawled, form):
    dump = subprocess.run(
        ["yaz-marcdump", "-i", form, export(crawled[0], form)], capture_output=True, text=True, check=True
    )
    assert dump.stderr == ""
    assert dump.stdout.count("\n001 gh-") == len(CANDIDATES)


def test_a_title_stays_text_in_a_spreadsheet(crawled):
    content = export(crawled[0], "csv").read_bytes()
    rows = {row["head"].rpartition("/")[2]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}
    assert content.startswith(b"\xef\xbb\xbfid,")
    assert set(rows) == CANDIDATES
    assert rows["fees.pdf"]["title"] == "'" + FORMULA


def test_files_says_why_a_file_is_held(crawled):
    govharvest = crawled[0]
    shown = govharvest("files", "--workspace", govharvest.workspace, "--outcome", "special").stdout
    assert "fuel-piers.pdf" in shown
    assert "silt.pdf" not in shown
    assert any(
        "OFFICIAL USE" in each["found"].upper()
        for each in govharvest.files()["fuel-piers.pdf"]["scope_decision"]["reasons"]
    )


@pytest.mark.sqlite
def test_a_moved_workspace_opens_and_is_assessed_without_its_site(crawled, tmp_path):
    govharvest, moved = crawled[0], InProcess(tmp_path)
    shutil.copytree(govharvest.workspace, moved.workspace)
    assert moved.run("--no-fetch")["documents_read"] == 0
    assert moved.export() == govharvest.export()
    assert str(govharvest.folder).encode() not in (moved.workspace / "workspace.sqlite").read_bytes()


def test_an_export_never_overwrites_the_workspace(crawled):
    govharvest = crawled[0]
    database = govharvest.workspace / "workspace.sqlite"
    complaint = govharvest.error(
        "export", "-w", govharvest.workspace, "--format", "csv", "--output", database, status=2
    )
    assert "belongs to the workspace" in complaint
