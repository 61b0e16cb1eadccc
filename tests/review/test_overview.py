"""The assessment: as a command, a page and an API."""

import io
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from zipfile import ZipFile

import pytest
from sqlalchemy import update

from govharvest.demo import catalog
from govharvest.reports.assessment import assessing
from govharvest.reports.assessment.document import FOR_TEMPLATES
from govharvest.workspace import audits, schema
from govharvest.workspace.folder import open_workspace
from tests.support.commands import AGENCY, InProcess
from tests.support.desk import browsing, serious_violations, served
from tests.support.pdfs import make_report
from tests.support.sites import serving

SHUT_OUT = "=SUM(1) <b>Office</b>"


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    """Two crawls of one agency, between which a report vanished and one came; and an agency that let nothing in."""
    govharvest = InProcess(tmp_path_factory.mktemp("overview"))
    (records := govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    names = ("silt", "gauges", "ice", "buoys", "broken", "private")
    pages = {
        "/": "<title>Home</title>" + "".join(f'<a href="/{name}.pdf">{name}</a> ' for name in names),
        "/robots.txt": b"User-agent: *\nDisallow: /private\n",
        "/silt.pdf": make_report("Silt Movement in the Lower Channel"),
        "/gauges.pdf": make_report("Calibrating Tide Gauges in Cold Water", number="HSB-TR-2023-11", date="May 2023"),
        "/ice.pdf": make_report("Ice Conditions at Gull Point", number="HSB-TR-1998-07", date="June 1998"),
        "/broken.pdf": b"%PDF-1.7 and no more",
    }
    with serving(pages) as site:
        govharvest.run(site.url, "--catalog", records)
        del pages["/ice.pdf"]
        pages["/buoys.pdf"] = make_report("Moorings for Heavy Buoys", number="HSB-TR-2024-09", date="July 2024")
        govharvest.run(site.url)
    with serving({"/robots.txt": b"User-agent: *\nDisallow: /\n"}) as closed:
        govharvest(*govharvest.run_arguments(closed.url, agency=SHUT_OUT), status=4)
    return govharvest


@pytest.fixture
def govharvest(harvested, tmp_path):
    shutil.copytree(harvested.workspace, tmp_path / "workspace")
    return InProcess(tmp_path)


def assessed(govharvest, *options):
    (found,) = govharvest.lines("report", "-w", govharvest.workspace, "--json", *options)
    return found


def interrupt(workspace, crawl):
    with workspace.database.writing() as connection:
        as_if_killed = update(schema.harvest).values(finished_at=None, ending=None)
        connection.execute(as_if_killed.where(schema.harvest.c.id == crawl))


def test_the_figures_of_an_agency(govharvest):
    found = assessed(govharvest, "--agency", AGENCY)
    assert list(found["funnel"].values()) == [7, 5, 3, 4, 3, 0]
    assert found["changes"] == {"new": 1, "same": 2, "revised": 0, "moved": 0, "vanished": 1}
    assert [(each["year"], each["candidates"]) for each in found["years"]] == [
        (1998, 1),
        (2021, 1),
        (2023, 0),
        (2024, 1),
    ]
    assert found["formats"] == [{"format": "pdf", "publications": 4, "candidates": 3}]
    assert [(each["obstacle"], each["count"]) for each in found["could_not_look"]["obstacles"]] == [("robots", 1)]
    assert found["could_not_look"]["failed"] == 1
    both_ways = govharvest.lines("catalog", "coverage", "-w", govharvest.workspace, "--agency", AGENCY, "--json")
    assert found["coverage"] == both_ways
    assert "The catalog lacks 3 of 4 publications (75%)." in found["summary"]


def test_candidates_follow_decisions_as_the_export_does(govharvest):
    known = govharvest.export()
    for name, state in (("silt", "rejected"), ("gauges", "accepted"), ("ice", "catalogued"), ("ice", "unreviewed")):
        govharvest("decide", known[f"{name}.pdf"]["id"], "-w", govharvest.workspace, "--as", state)
    found = assessed(govharvest)
    assert found["review"] == {"waiting": 2, "decided": {"accepted": 1, "rejected": 1}}
    exported = govharvest.lines("export", "-w", govharvest.workspace, "--format", "jsonl")
    assert [each["year"] for each in found["years"] if each["candidates"]] == sorted(each["year"] for each in exported)


def test_what_was_not_seen_never_reads_as_nothing_found(govharvest):
    found = assessed(govharvest, "--agency", SHUT_OUT)
    assert found["summary"][0] == "No file has been fetched, so it is not known what has been published."
    assert any("could not get at" in each for each in found["cautions"])
    with open_workspace(govharvest.workspace) as workspace:
        workspace.catalog_path("main").unlink()
        interrupt(workspace, 2)
    cautions = " ".join(assessed(govharvest)["cautions"])
    assert "No catalog is loaded" in cautions and f"Crawl 2 of {AGENCY} has not finished" in cautions


def test_an_audit_is_told_only_of_those_it_was_drawn_from(govharvest):
    govharvest("audit", "draw", "-w", govharvest.workspace, "--agency", AGENCY)
    with open_workspace(govharvest.workspace) as workspace, workspace.database.reading() as connection:
        drawn = audits.all_audits(connection)[0].sample.drawn
    rows = [f"{each.specimen.url},{'in' if each.stratum == 'accepted' else 'out'}" for each in drawn]
    (govharvest.folder / "sheet.csv").write_text("\n".join(["url,scope", *rows]))
    govharvest("audit", "review", "sheet.csv", "-w", govharvest.workspace)
    assert assessed(govharvest)["audit"] is None
    assert "wrongly rejected about 0" in assessed(govharvest, "--agency", AGENCY, "-o", "a.html")["summary"][-1]
    assert "100.0%" in (govharvest.folder / "a.html").read_text("utf-8").partition("Audit of the scope rules")[2]


def test_the_report_needs_nothing_beside_it_and_text_stays_text(govharvest):
    assessed(govharvest, "-o", "report.html")
    html = (govharvest.folder / "report.html").read_text("utf-8")
    assert "&lt;b&gt;Office" in html and "<b>" not in html
    assert re.findall(r'<script|src=|url\(|@import|href="[^"]*"', html) == ['href="data:,"']

    assessed(govharvest, "-o", "report.XLSX", "--agency", SHUT_OUT)
    with ZipFile(govharvest.folder / "report.XLSX") as book:
        assert "xl/charts/chart1.xml" in book.namelist()
        assert b"=SUM(1)" in book.read("xl/sharedStrings.xml")
        assert not any(b"<f>" in book.read(name) for name in book.namelist() if "worksheets" in name)


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        (("-o", "report.pdf"), "tells no format"),
        (("--format", "html"), "name one with --output"),
        (("-o", "workspace/workspace.sqlite", "--format", "html"), "belongs to the workspace"),
        (("-o", "report.html", "--agency", "Nobody"), 'nothing for the agency "Nobody"'),
    ],
)
def test_a_wrong_call_writes_nothing(govharvest, options, sentence):
    assert sentence in govharvest.error("report", "-w", govharvest.workspace, *options, status=2)
    assert not list(govharvest.folder.glob("*report*"))


def test_early_years_share_a_column_and_gaps_keep_theirs():
    rows = [{"year": year, "publications": 2, "candidates": 1} for year in (1790, 1901, 2020, None)]
    first, *rest = FOR_TEMPLATES["year_columns"](rows)
    assert first == {"year": "Before 1981", "publications": 4, "candidates": 2}
    assert [each["year"] for each in rest] == list(range(1981, 2021))


@pytest.mark.postgresql
def test_the_api_gives_what_the_commands_print(govharvest):
    where = "-w", govharvest.workspace, "--json"
    (report,), changes = govharvest.lines("crawls", "report", 2, *where), govharvest.lines("changes", "--to", 2, *where)
    printed = assessed(govharvest)
    with served(govharvest.workspace) as client:
        assert client.get("/api/assessment").json() | {"as_of": ""} == printed | {"as_of": ""}
        assert client.get("/api/agencies?offset=1").json() == {"total": 2, "items": printed["agencies"][1:]}
        assert client.get("/api/crawls/2").json() == report
        assert client.get("/api/crawls/2/changes").json()["items"] == changes
        assert client.get("/api/crawls/2/changes?change=vanished").json()["total"] == 1
        assert client.get("/api/crawls/1/changes").json()["counts"] is None
        progress = client.get("/api/crawls/2/progress").json()
        assert (progress["fetched"], progress["read"], progress["assessed"]) == (5, 5, 5)
        stages = {each["url"].rpartition("/")[2]: (each["stage"], each["outcome"]) for each in progress["latest"]}
        assert (stages["broken.pdf"], stages["ice.pdf"]) == (("assessed", "failed"), ("tried", None))
        refused = ("/api/crawls/9", "/?crawl=9", "/api/assessment?agency=Nobody", "/api/crawls?limit=501")
        assert [client.get(each).status_code for each in refused] == [404, 404, 400, 422]


def test_figures_are_kept_until_the_workspace_changes(govharvest, monkeypatch):
    counted, tally_of = [], assessing.tally_of
    monkeypatch.setattr(assessing, "tally_of", lambda *given: counted.append(1) or tally_of(*given))
    with served(govharvest.workspace) as client, open_workspace(govharvest.workspace) as workspace:
        states = lambda: [each["state"] for each in client.get("/api/assessment").json()["crawls"]]  # noqa: E731
        assert states() == states() == ["failed", "complete"]
        assert len(counted) == 2  # once for each agency
        interrupt(workspace, 2)
        assert states() == ["failed", "unfinished"]


def test_a_large_workspace_is_compared_both_ways_only_when_asked(govharvest, monkeypatch):
    monkeypatch.setattr(assessing, "_QUICKLY_COMPARED", 1)
    with served(govharvest.workspace) as client:
        assert client.get("/api/assessment").json()["coverage"] is None
        assert "Compare both ways" in client.get("/").text
        ready = client.get("/overview/assessment.xlsx")
        while ready.status_code == 202:
            ready = client.get(ready.url)
        download = client.get(re.search(r'href="(/overview/assessment.xlsx[^"]*)"', ready.text)[1])
        assert b"Catalog records" in ZipFile(io.BytesIO(download.content)).read("xl/workbook.xml")


def test_asking_whether_a_run_is_working_never_stops_one(govharvest):
    done = Event()
    with open_workspace(govharvest.workspace) as workspace, ThreadPoolExecutor(1) as pool:

        def keep_asking():
            while not done.wait(0.001):
                workspace.is_worked_on(1)

        asking = pool.submit(keep_asking)
        try:
            for _ in range(50):
                with workspace.working_on(1, AGENCY):
                    assert workspace.is_worked_on(1)
        finally:
            done.set()
        asking.result()
        assert not workspace.is_worked_on(1)


def test_an_empty_workspace_tells_how_to_begin(tmp_path):
    with open_workspace(tmp_path, create=True), served(tmp_path) as client:
        assert "govharvest run" in client.get("/").text
        assert "Nothing has been harvested yet" in client.get("/overview/assessment.html").text


def test_the_overview_in_a_browser(govharvest):
    with served(govharvest.workspace) as client, open_workspace(govharvest.workspace) as workspace, browsing() as page:
        interrupt(workspace, 2)
        with workspace.working_on(1, AGENCY):
            client.get("/api/assessment")
            page.goto(client.url)
            assert "Files assessed\t5" in page.get_by_role("region", name=f"Crawl 2 of {AGENCY}").inner_text()
            assert serious_violations(page) == []
        page.get_by_text(f"Crawl 2 of {AGENCY} was interrupted").wait_for()

        page.get_by_role("link", name=AGENCY).click()
        lacking = page.get_by_role("link", name="Not in the catalog").get_attribute("href")
        assert lacking == "/queue?agency=Harbor+Survey+Bureau&view=all&verdict=unreported"
        with page.expect_download() as download:
            page.get_by_role("link", name="Download report").click()
        download.value.save_as(report := govharvest.folder / download.value.suggested_filename)

        page.get_by_role("combobox", name="Crawl").select_option("2")
        page.get_by_role("button", name="Show").click()
        page.get_by_text("nothing is said to have vanished").wait_for()
        assert serious_violations(page) == []

        page.goto(report.as_uri())
        assert page.get_by_role("heading", level=1).inner_text() == AGENCY
        assert serious_violations(page) == []
