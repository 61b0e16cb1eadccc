"""`decide`, `export` and `batches`, on copies of one harvested workspace."""

import csv
import io
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path

import pymarc
import pytest

from govharvest.reports import batching
from govharvest.reports.entries import Selection, count_candidates
from govharvest.reports.layouts import Layout
from govharvest.reports.orders import Order
from govharvest.workspace.folder import open_workspace
from tests.catalog_match.marc_fixtures import binary, record
from tests.support.commands import AGENCY, InProcess, write_files
from tests.support.damaging import sql
from tests.support.pdfs import PROSE, make_report
from tests.support.sites import page, serving
from tests.support.workbooks import workbook_rows

pytestmark = pytest.mark.in_process

TITLES = {
    "silt": "Silt in the Lower Basin",
    "tides": "Tides of Cape Señal and Their Causes",
    "fog": "Fog Signals on the North Coast",
    "piers": "Decay of Timber Piers in Brackish Water",
    "buoys": "Mooring Buoys for Small Harbors",
    "ice": "Ice Loads on Stone Breakwaters",
    "kelp": "Kelp Beds Near the Outer Channel",
    "locks": "Wear of Lock Gates in Winter",
}
CANDIDATES = set(TITLES) - {"buoys"}
YEARS = {name: year for year, name in enumerate(TITLES, 2011)}


def report(name, year=None, more=()):
    year = year or YEARS[name]
    body = [f"{name} {line}" for line in PROSE] + list(more)
    return make_report(TITLES[name], number=f"HSB-TR-{year}-04", date=f"March {year}", body=body)


def catalogued(id, name, *fields, form="o"):
    number = f"088   $aHSB-TR-{YEARS[name]}-04"
    return record(id, TITLES[name], number, *fields, dates=f"{YEARS[name]}    ", form=form, issuer=AGENCY)


class Desk:
    def __init__(self, govharvest, site):
        self.govharvest, self.site = govharvest, site

    def __call__(self, *arguments, status=0):
        return self.govharvest(*arguments, "-w", self.govharvest.workspace, status=status)

    def lines(self, *arguments):
        return self.govharvest.lines(*arguments, "-w", self.govharvest.workspace)

    def exported(self, *options):
        return {Path(line["head"]).stem: line for line in self.lines("export", "--format", "jsonl", *options)}

    def saved(self, *arguments):
        self(*arguments, "-o", "saved")
        return (self.govharvest.folder / "saved").read_bytes()

    def url(self, name):
        return f"{self.site.url}/{name}.pdf"

    def decide(self, name, state, *options):
        return self.lines("decide", self.url(name), "--as", state, "--by", "Ana", "--json", *options)[0]

    def alter(self, statement, *values):
        sql(self.govharvest.workspace, statement, *values)

    def load(self, name, *records):
        write_files(self.govharvest.folder, {"more.mrc": binary(*records)})
        self("catalog", "load", "more.mrc", "--name", name)


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("harvested"))
    pages = {f"/{name}.pdf": report(name) for name in TITLES}
    pages["/"] = page(AGENCY, links=dict.fromkeys(pages, "More"))
    known = catalogued("000000001", "buoys"), catalogued("000000002", "piers", "035   $a(OCoLC)0042", form=" ")
    write_files(govharvest.folder, {"catalog.mrc": binary(*known)})
    with serving(pages) as site:
        govharvest.run(site.url, "--catalog", "catalog.mrc")
        yield govharvest.workspace, site, dict(pages)


@pytest.fixture
def desk(harvested, govharvest):
    workspace, site, pages = harvested
    site.pages.clear()
    site.pages.update(pages)
    shutil.copytree(workspace, govharvest.workspace)
    return Desk(govharvest, site)


def test_filters(desk):
    today = date.fromisoformat(desk.exported()["silt"]["first_seen"])
    assert set(desk.exported("--verdict", "online", "--verdict", "tangible")) == {"buoys", "piers"}
    assert set(desk.exported("--from-year", 2012, "--to-year", 2015)) == {"tides", "fog", "piers"}
    assert "silt" in desk.exported("--since", today, "--until", today)
    assert not desk.exported("--since", today + timedelta(2))
    assert not desk.exported("--until", today - timedelta(2))
    desk.load("local", catalogued("b1", "silt"))
    assert set(desk.exported()) == CANDIDATES - {"silt"}
    assert set(desk.exported("--against", "main")) == CANDIDATES


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("csv --since 1/2/2026", "2026-03-31"),
        ("csv --from-year 2020 --to-year 2010", "swap"),
        ("csv --against nowhere", "nowhere"),
        ("marcxml --encoding marc8", "is for --format marc"),
        ("marc --split 2", "--output"),
        ("marc --id-field 035", "900 to 999"),
        ("marc --local-field =949", "has no subfield"),
        ("csv --id-field 935", "for MARC records"),
        ("gpo --verdict possible", "unreported, tangible or accepted"),
        ("csv --batch " + "x" * 81, "80 characters"),
    ],
    ids=range(10),
)
def test_a_wrong_call_is_explained(desk, options, complaint):
    result = desk("export", "--format", *options.split(), status=2)
    assert (complaint in result.stderr, result.stdout) == (True, "")


def test_exports_follow_decisions(desk):
    assert "nothing was decided" in desk("decide", desk.url("ice"), desk.url("no"), "--as", "rejected", status=2).stderr
    rejected = desk.decide("silt", "rejected", "--note", "'); DROP TABLE review; --\x1b[2J")
    assert rejected["files"] == [
        {key: desk.exported("--status", "all")["silt"]["files"][0][key] for key in ("url", "sha256")}
    ]
    assert [desk.decide("fog", "catalogued")["recorded"] for _ in range(2)] == [True, False]
    desk("decide", desk.exported()["tides"]["id"], "--record-as", "serial")
    assert desk.decide("tides", "accepted")["record_as"] == "serial"
    desk.decide("buoys", "accepted")  # in the face of its match

    assert set(desk.exported()) == set(TITLES) - {"silt", "fog"}
    with open_workspace(desk.govharvest.workspace) as opened, opened.database.reading() as connection:
        assert count_candidates(connection, opened.agencies()[0].id) == 6
    assert set(desk.exported("--review", "rejected", "--review", "catalogued")) == {"silt", "fog"}
    (serial,) = pymarc.MARCReader(desk.saved("export", "--format", "marc", "--review", "accepted", "--to-year", 2012))
    assert serial.leader[7] == "s"
    told = desk("why", desk.url("silt")).stdout
    assert "Ana marked rejected, so it is no candidate" in told
    assert "DROP TABLE" in told and "\x1b" not in told

    desk.decide("silt", "unreviewed")
    desk.load("main", catalogued("000000003", "tides"))
    assert set(desk.exported()) == set(TITLES) - {"tides", "fog"}
    (why,) = desk.lines("why", desk.url("silt"), "--json")
    assert [each["state"] for each in why["publication"]["decisions"]] == ["rejected", "unreviewed"]


def test_a_batch_and_the_decisions_outlast_all_that_happens_to_the_site(desk):
    options = "export", "--format", "marc", "--batch", "March", "--id-field", "935"
    sent, before = desk.saved(*options), desk.exported()
    as_text = desk.saved("export", "--format", "mrk", "--id-field", "935")
    assert {each["935"]["a"] for each in pymarc.MARCReader(sent)} == {line["id"] for line in before.values()}
    for name in ("silt", "fog", "ice"):
        desk.decide(name, "rejected")
    pages = desk.site.pages
    pages["/silt.pdf"] = report("silt", 2024)
    pages["/fog.pdf"] = report("fog", more=["A slip is mended."])
    pages["/moved.pdf"] = pages.pop("/ice.pdf")
    pages["/"] = page(AGENCY, links={"moved.pdf": "More"})
    del pages["/kelp.pdf"]
    desk.govharvest.run(desk.site.url)
    desk.load("main", catalogued("000000003", "tides"))
    desk("overrule", desk.url("locks"), "--as", "out")

    told = desk("export", "--format", "csv", "--batch", "April")
    (new,) = csv.DictReader(io.StringIO(told.stdout.lstrip("\ufeff")))
    assert (new["head"], new["year"], new["review"]) == (desk.url("silt"), "2024", "unreviewed")
    assert (
        '"March": 1 catalogued, 1 moved, 1 out of scope, 3 rejected, 1 revised, 1 superseded, 1 vanished' in told.stderr
    )
    since = {Path(each["head"]).stem: each["since"] for each in desk.lines("batches", "show", "march", "--json")}
    assert {name: [each["event"] for each in events] for name, events in since.items()} == {
        "silt": ["rejected", "superseded"],
        "fog": ["rejected", "revised"],
        "ice": ["rejected", "moved"],
        "kelp": ["vanished"],
        "tides": ["catalogued"],
        "locks": ["out of scope"],
        "piers": [],
    }
    assert (since["tides"][0]["records"], since["silt"][1]["id"]) == (["000000003"], new["id"])
    assert "catalogued under 000000003" in desk("batches", "show", "March", "--changed").stdout

    desk.govharvest.configure("[records]\nlocal_fields = ['=949  \\1$aLATER']")
    assert desk.saved(*options) == desk.saved("batches", "get", "March") == sent
    assert desk.saved("batches", "get", "March", "--format", "mrk") == as_text
    assert "(--id-field)" in desk(*options[:-2], status=2).stderr
    assert "was not made" in desk("export", "--format", "marc", "--batch", "May", "-o", "saved").stderr
    assert (desk.govharvest.folder / "saved").read_bytes() == as_text
    assert [each["name"] for each in desk.lines("batches", "list", "--json")] == ["March", "April"]


def test_decisions_and_batches_pass_to_the_id_that_a_merger_keeps(desk):
    ids = {name: line["id"] for name, line in desk.exported().items()}
    desk.exported("--batch", "one", "--to-year", 2011)
    desk.decide("silt", "accepted")
    desk.decide("tides", "rejected")
    desk.decide("ice", "rejected")
    for kept, merged in ("tides", "silt"), ("fog", "ice"):
        desk.alter("UPDATE publication SET listed = false, merged_into = ? WHERE id = ?", ids[kept], ids[merged])

    now = desk.exported()
    assert (now["tides"]["review"], now["tides"]["batches"], "fog" in now) == ("accepted", ["one"], False)
    assert set(desk.exported("--batch", "two")) == {"piers", "kelp", "locks"}
    ((merged, *_),) = (each["since"] for each in desk.lines("batches", "show", "one", "--json"))
    assert (merged["event"], merged["id"]) == ("merged", ids["tides"])
    assert "one, made on" in desk("why", ids["tides"]).stdout
    desk("decide", ids["silt"], "--as", "rejected")
    assert "tides" not in desk.exported()


def test_a_withdrawn_batch_frees_its_publications_and_its_name(desk):
    name = "../'a\" =b"
    assert set(desk.exported("--batch", name, "--to-year", 2011)) == {"silt"}
    assert desk.lines("batches", "withdraw", name, "--by", "Ana", "--json")[0]["withdrawn"]["by"] == "Ana"
    assert "withdrawn" in desk("batches", "get", name, status=2).stderr
    assert set(desk.exported("--batch", name)) == CANDIDATES
    assert "no batch" in desk("batches", "show", "other", status=2).stderr


def test_two_batches_at_once_share_nothing(desk):
    def make(name):
        with open_workspace(desk.govharvest.workspace) as opened:
            batch, _ = batching.obtain(opened, name, Order(Layout("marc"), Selection()), "Ana")
            return batch.size if batch else 0

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(make, "abc")) == [0, 0, len(CANDIDATES)]


@pytest.mark.sqlite
def test_a_batch_that_cannot_be_stored_takes_nothing_and_gives_nothing(desk):
    desk.alter("CREATE TRIGGER refuse BEFORE INSERT ON batch_chunk BEGIN INSERT INTO lost VALUES (1); END")
    assert desk("export", "--format", "csv", "--batch", "one", status=5).stdout == ""
    desk.alter("DROP TRIGGER refuse")
    assert set(desk.exported("--batch", "two")) == CANDIDATES


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_batch_whose_file_cannot_be_written_is_kept(desk):
    assert "is kept" in desk("export", "--format", "jsonl", "--batch", "one", "-o", "/dev/full", status=1).stderr
    assert set(desk.exported("--batch", "one")) == CANDIDATES


def test_numbered_files_in_marc8_with_local_fields(desk):
    desk.govharvest.configure("[records]\nid_field = 935\nlocal_fields = ['=949  \\1$aGOVDOC']")
    options = "--encoding", "marc8", "--split", 3, "--local-field", "=590  \\\\$aDépôt"
    desk("export", "--format", "marc", *options, "--batch", "one", "-o", "out.mrc")
    files = [path.read_bytes() for path in sorted(desk.govharvest.folder.glob("out-00?.mrc"))]
    parts = [list(pymarc.MARCReader(each)) for each in files]
    assert list(map(len, parts)) == [3, 3, 1]
    for each in (each for part in parts for each in part):
        assert (each.leader[9], each["590"]["a"], each["949"]["a"]) == (" ", "Dépôt", "GOVDOC")
        assert each["935"]["a"] == each["001"].data
    assert "out-002.mrc and any" in desk("batches", "get", "one", "--split", 10, "-o", "out.mrc").stderr
    assert (desk.govharvest.folder / "out-001.mrc").read_bytes() == b"".join(files)
    assert "=9" not in desk("export", "--format", "mrk", "--no-local-settings").stdout

    desk.govharvest.configure('[records]\nlocal_fields = ["=949  \\\\$aGOVDOC"]')
    assert "needs two indicators" in desk("export", "--format", "marc", status=3).stderr


def test_a_workbook_has_the_columns_of_the_csv(desk):
    rows = workbook_rows(desk.saved("export", "--format", "xlsx", "--verdict", "online", "--batch", "one"))
    (cells,) = csv.DictReader(io.StringIO(desk.saved("batches", "get", "one", "--format", "csv").decode("utf-8-sig")))
    assert rows == [{name: value for name, value in cells.items() if value} | {"year": 2015}]
    assert (cells["records"], cells["catalog"], cells["format"]) == ("000000001", "main", "pdf")
    assert list(cells).index("catalog_only") == 22


def test_gpo_is_told_of_a_match_that_a_person_holds_to_be_false(desk):
    assert desk.url("buoys") not in desk("export", "--format", "gpo").stdout
    assert "holds that match to be false" in desk("decide", desk.url("buoys"), "--as", "accepted").stderr
    sheet = desk("export", "--format", "gpo", "--review", "accepted").stdout
    (row,) = csv.DictReader(io.StringIO(sheet.lstrip("\ufeff")))
    assert (row["URL"], row["Tangible version's record"]) == (desk.url("buoys"), "")
    assert row["Notes"].startswith("The catalog has a like record: 0")


def test_a_name_that_promises_another_format_and_a_load_of_drafts_are_warned_of(desk):
    assert "its name belies" in desk("export", "--format", "marc", "--output", "drafts.xlsx").stderr
    assert f"never count as a match: {len(CANDIDATES)}." in desk("catalog", "load", "drafts.xlsx").stderr


def test_gpo_is_told_what_the_cgp_lacks_and_no_local_path(desk):
    desk.alter("UPDATE publication_file SET url = 'file:///private-folder/fog.pdf' WHERE url = ?", desk.url("fog"))
    assert "main stands in" in desk("export", "--format", "gpo").stderr
    desk.load("cgp", catalogued("000000007", "silt"), catalogued("000000002", "piers", "035   $a(OCoLC)42", form=" "))
    desk.decide("ice", "rejected")
    desk.exported("--batch", "ours")

    sheet = desk("export", "--format", "gpo", "--batch", "theirs").stdout
    rows = {Path(row["URL"]).stem: row for row in csv.DictReader(io.StringIO(sheet.lstrip("\ufeff")))}
    assert set(rows) == {"", *TITLES} - {"silt", "ice", "fog"}
    assert "private-folder" not in sheet and "No web address" in rows[""]["Notes"]
    assert (rows["piers"]["Tangible version's OCLC number"], rows["piers"]["Publication date"]) == ("42", "March 2014")
    assert len(workbook_rows(desk.saved("batches", "get", "theirs", "--format", "gpo-xlsx"))) == len(rows)
    assert "not chosen for gpo" in desk("batches", "get", "ours", "--format", "gpo", status=2).stderr

    shutil.rmtree(desk.govharvest.workspace / "catalogs")
    (desk.govharvest.workspace / "catalog.sqlite").unlink()
    assert "No catalog is loaded" in desk("export", "--format", "gpo", status=2).stderr
