"""`catalog coverage`, `catalog agreement` and a run's warnings, on one crawled site and invented records."""

import csv
import shutil
from datetime import UTC, datetime

import pytest
from pymarc import Field

from tests.catalog_match.marc_fixtures import binary, record, saved
from tests.support.commands import AGENCY, InProcess
from tests.support.pdfs import PROSE, make_pdf, make_report
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

REPORTS = {
    "silt": "Silt Movement in the Lower Tamarack Channel",
    "gauges": "Calibrating Tide Gauges in Cold Water",
    "walls": "Condition of Breakwaters on the North Coast",
    "fog": "Fog Signals Heard Across Mossy Sound",
    "ice": "Ice Conditions at Gull Point Anchorage",
}


def moved(target, status=301):
    return Reply(status=status, headers={"Location": target})


def changed(each, day):
    each.add_ordered_field(Field("005", data=f"{day}120000.0"))
    return each


def catalog(url):
    def ours(id, path, *lines, title=None, **options):
        address = [f"856 40$u{path if '//' in path else url + path}"] if path else []
        title = title or REPORTS.get(id) or f"Concerning {id}"
        return record(id, title, *address, *lines, **{"issuer": AGENCY} | options)

    return [
        ours("silt", "/old/silt.pdf", "088   $aHSB-TR-2021-01", "100 1 $aOkafor, Maria", "490 0 $aField studies"),
        ours("gauges", "/gone/gauges.pdf", "856 40$uhttps://purl.fdlp.gov/GPO/gpo1"),
        ours("walls", "", form=" "),
        ours("fog", "", dates="2015    "),
        ours("letter", "/letter.pdf", title="@Letter on moorings"),
        ours("private", "/private/x.pdf"),
        ours("lost", "/lost.pdf"),
        ours("barred", "/barred.pdf"),
        ours("login", "/login.pdf"),
        ours("hidden", "/hidden.pdf", issuer="Quill Harbor Commission"),
        ours("renamed", "/renamed.pdf"),
        ours("afar", "http://files.harbor.invalid/afar.pdf"),
        ours("purl", "https://purl.fdlp.gov/GPO/gpo2", "035   $a(OCoLC)42"),
        ours("purl2", "", "035   $a(OCoLC)ocm00000042"),
        ours("stranger", "http://elsewhere.invalid/a.pdf", issuer="Quill Harbor Commission"),
    ]


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    reports = {
        f"/{name}.pdf": make_report(title, number=f"HSB-TR-2021-0{n}", body=[f"{title}, {line}" for line in PROSE])
        for n, (name, title) in enumerate(REPORTS.items(), 1)
    }
    others = ["/old/silt.pdf", "/letter.pdf", "/private/x.pdf", "/lost.pdf", "/barred.pdf", "/login.pdf"]
    pages = reports | {
        "/": page(AGENCY, links=dict.fromkeys([*reports, *others], "More")),
        "/robots.txt": "User-agent: *\nDisallow: /private/\n",
        "/old/silt.pdf": moved("/silt.pdf"),
        "/letter.pdf": make_pdf([AGENCY, "Dear Harbor Master:", *PROSE, "Sincerely,"]),
        "/barred.pdf": Reply(status=403),
        "/login.pdf": moved("/barred.pdf", 302),
        "/hidden.pdf": make_report("Soundings That No Page Links To") + b"\n" * 1_100_000,
        "/renamed.pdf": moved("http://files.harbor.invalid/renamed.pdf"),
    }
    govharvest = InProcess(tmp_path_factory.mktemp("coverage"))
    with serving(pages) as site:
        summary = govharvest.run(site.url, "--catalog", saved(govharvest.folder, binary(*catalog(site.url))))
        assert summary["warnings"] == []
        yield govharvest, site


@pytest.fixture
def copy(harvested, govharvest):
    shutil.copytree(harvested[0].workspace, govharvest.workspace)
    return govharvest


def coverage(govharvest, *options):
    return govharvest.lines("catalog", "coverage", "--workspace", govharvest.workspace, "--json", *options)


def listed(govharvest, name, key):
    return {item["record"]: item[key] for item in coverage(govharvest, "--list", name)}


def load(govharvest, name, *records):
    path = saved(govharvest.folder, binary(*records))
    govharvest("catalog", "load", path, "--workspace", govharvest.workspace, "--name", name)


def test_both_ways_are_counted(harvested):
    govharvest, site = harvested
    asked = len(site.requests)
    (found,) = coverage(govharvest)
    classes = {"total": 5, "online": 2, "tangible": 1, "neither": 1, "possible": 1}
    assert found["publications"].items() >= classes.items()
    assert found["publications"]["by_year"] == [{"year": 2021, **classes}]
    assert found["records"]["online"] == {"total": 13, "found": 2, "share": 0.1538}
    assert found["records"]["tangible"] == {"total": 1, "found": 1, "share": 1}
    assert found["records"]["other_hosts"] == [{"host": "files.harbor.invalid", "records": 1}]
    assert (found["links"]["dead"], found["links"]["checkable"], found["links"]["unresolved"]) == (1, 3, 2)
    assert len(site.requests) == asked
    text = govharvest("catalog", "coverage", "--workspace", govharvest.workspace).stdout
    assert "13  online records, of which the harvest found 2 (15.4%)" in text


def test_each_missing_record_has_its_reason(harvested):
    assert listed(harvested[0], "missing", "reason") == {
        "fog": "possible",
        "letter": "out_of_scope",
        "private": "robots",
        "lost": "dead",
        "barred": "failed",
        "login": "failed",
        "hidden": "never_linked",
        "renamed": "never_linked",
        "afar": "other_host",
        "purl": "no_address",
        "purl2": "no_address",
    }


def test_the_lists_and_their_sheet(harvested, tmp_path):
    govharvest, site = harvested
    place = "catalog", "coverage", "--workspace", govharvest.workspace
    assert listed(govharvest, "found", "reason") == {"silt": "online", "gauges": "online", "walls": "tangible"}
    assert listed(govharvest, "dead", "status") == {"lost": 404}
    assert listed(govharvest, "moved", "new_url") == {name: f"{site.url}/{name}.pdf" for name in ("silt", "gauges")}
    assert listed(govharvest, "duplicates", "other_record") == {"purl": "purl2"}
    assert f"now at {site.url}/silt.pdf" in govharvest(*place, "--list", "moved").stdout
    govharvest(*place, "--output", tmp_path / "all.csv")
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 3 + 11 + 1 + 2 + 1
    assert "'@Letter on moorings" in [row["title"] for row in rows]
    assert "belongs to the workspace" in govharvest.error(
        *place, "-o", govharvest.workspace / "catalog.sqlite", status=2
    )


@pytest.mark.postgresql
def test_checking_links_keeps_the_answers_and_changes_nothing_else(harvested, copy):
    site, check = harvested[1], ("--check-links", "--delay", "0")
    hidden = "why", f"{site.url}/hidden.pdf", "--workspace", copy.workspace, "--json"
    before = copy.files(), copy.export(), copy.lines(*hidden)
    site.requests.clear()
    assert coverage(copy, *check, "--limit", "1")[0]["links"]["checkable"] == 2
    coverage(copy, *check)
    (found,) = coverage(copy, *check)
    assert sorted(site.requests) == ["/gone/gauges.pdf", "/hidden.pdf", "/renamed.pdf", "/robots.txt", "/robots.txt"]
    assert (found["links"]["not_tried"], found["links"]["dead_but_found"], found["finished"]) == (1, 1, True)
    assert listed(copy, "dead", "new_url") == {"gauges": f"{site.url}/gauges.pdf", "lost": None}
    assert listed(copy, "moved", "new_url")["renamed"] == "http://files.harbor.invalid/renamed.pdf"
    assert listed(copy, "missing", "reason").items() >= {"hidden": "never_linked", "renamed": "other_host"}.items()
    assert (copy.files(), copy.export(), copy.lines(*hidden)) == before


def test_an_unfinished_crawl_is_no_proof_of_absence(harvested, copy):
    copy.run(harvested[1].url, "--max-pages", "1")
    assert listed(copy, "missing", "reason")["hidden"] == "unfinished"


def test_each_catalog_is_assessed_alone_and_warned_of_if_it_matters(copy):
    load(copy, "local", changed(record("l1", REPORTS["silt"], issuer=AGENCY, form=" "), "20010203"))
    load(copy, "maps", changed(record("m1", "Marsh maps"), "20010203"))
    counts = {
        each["catalog"]: (each["publications"]["online"], each["publications"]["tangible"]) for each in coverage(copy)
    }
    assert counts == {"main": (2, 1), "local": (0, 1), "maps": (0, 0)}
    assert [each["catalog"] for each in coverage(copy, "--against", "local")] == ["local"]
    (warning,) = copy.run("--no-fetch")["warnings"]
    assert '"local" is stale: its newest record is of 2001-02-03' in warning


def test_a_run_warns_of_a_catalog_that_barely_covers_the_agency(copy):
    for path in copy.workspace.glob("catalog.sqlite*"):
        path.unlink()
    assert "no catalog" in copy.error("catalog", "coverage", "--workspace", copy.workspace, status=2)
    load(copy, "maps", changed(record("m1", "Marsh maps"), f"{datetime.now(UTC):%Y%m%d}"))
    warning = copy(*copy.run_arguments("--no-fetch")).stderr.splitlines()[-1]
    assert f'barely covers {AGENCY} (records: 0 of 1 in "maps"; publications harvested: 5)' in warning


def test_an_agency_that_is_not_harvested_is_known_by_its_names_and_not_by_namesakes(govharvest):
    headings = {
        "epa": "1 $aUnited States.$bEnvironmental Protection Agency.",
        "epa-oig": "1 $aUnited States.$bEnvironmental Protection Agency.$bOffice of Inspector General.",
        "lab": "2 $aNational Risk Management Research Laboratory (U.S.)",
        "ohio": "1 $aOhio.$bEnvironmental Protection Agency.",
        "doe-oig": "1 $aUnited States.$bDepartment of Energy.$bOffice of Inspector General.",
        "va": "1 $aUnited States.$bDepartment of Veterans Affairs.$bOffice of Research and Development.",
    }
    load(govharvest, "main", *(record(id, id, f"710 {heading}") for id, heading in headings.items()))

    def records(agency):
        return {
            item["record"]: item["reason"] for item in coverage(govharvest, "--agency", agency, "--list", "missing")
        }

    assert records("EPA") == dict.fromkeys(["epa", "epa-oig", "lab"], "not_harvested")
    assert list(records("EPA Office of Inspector General")) == ["epa-oig"]
    assert list(records("Department of Energy. Office of Inspector General")) == ["doe-oig"]
    assert records("Office of Inspector General") == {}
    assert coverage(govharvest, "--agency", "EPA")[0]["records"]["online"] == {"total": 3, "found": 0, "share": None}
    assert "use `run`" in govharvest.error(
        "catalog", "agreement", "-w", govharvest.workspace, "--agency", "EPA", status=2
    )


def test_the_links_of_an_agency_in_the_settings_are_checked_before_any_harvest(harvested, govharvest):
    url = harvested[1].url
    govharvest.configure(f'[crawl]\ndelay = 0\n[[agency]]\nname = "{AGENCY}"\nseeds = ["{url}/"]\n')
    load(govharvest, "main", *catalog(url))
    (found,) = coverage(govharvest, "--check-links")
    states = {"works": 2, "moved": 2, "dead": 2, "refused": 1, "failed": 2, "not_tried": 1}
    assert found["links"].items() >= states.items()
    assert not found["harvested"]


def test_agreement_sets_apart_the_matches_that_rest_on_a_field(harvested):
    govharvest = harvested[0]
    place = "catalog", "agreement", "--workspace", govharvest.workspace
    (found,) = govharvest.lines(*place, "--json")
    title = found["fields"]["title"]
    assert (found["matches"], found["possible"], title["agreed"], title["independent"]["agreed"]) == (3, 1, 3, 1)
    assert title["share"]["low"] == pytest.approx(0.44, abs=0.01)
    for way in ("by_method", "by_template"):
        assert sum(fields["title"]["agreed"] for fields in found[way].values() if "title" in fields) == 3
    (miss,) = govharvest.lines(*place, "--json", "--misses")
    assert (miss["record"], miss["field"], miss["catalogued"]) == ("silt", "series", "Field studies")
    assert "100% of 3 (44% to 100%)" in govharvest(*place).stdout
    assert "record silt: Field studies" in govharvest(*place, "--misses").stdout
