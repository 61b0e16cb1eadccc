"""Leads: gathering citations, the catalog, the harvest, the command, the page and the API."""

import csv

import pytest

from engine.entities.government.reports import Report
from engine.entities.model import Header, Mention, Reference
from govharvest.demo import catalog
from govharvest.pipeline.verdicts import Matcher
from govharvest.reports.leads.works import works_of
from tests.support.commands import InProcess
from tests.support.desk import served
from tests.support.extracted import store, store_loose

SALT = "Salt in the wells of Heron County"


def cited(title, year=None, number=None, url=None, **parsed):
    printed = f"{title}. {year or ''}. {number or ''}. U.S. Government Printing Office. {url or ''}"
    return Reference(printed, title=title, year=year, report_numbers=(number,) if number else (), url=url, **parsed)


def gathered(*reports):
    return sorted(sorted(each.citations) for each in works_of({each: [n] for n, each in enumerate(reports)}))


def test_styles_are_one_report_and_other_years_or_numbers_are_not():
    def report(title, year=None, *numbers, **more):
        return Report(f"{title} {year} {numbers}", title, year=year, report_numbers=numbers, **more)

    assert gathered(
        report(SALT, 2016, "EPA/600/R-16/991"),
        report(f"{SALT.upper()}: a survey", 2016),
        report(None, None, "EPA 600-R-16-991"),
        report("Salt in wells, Heron Co.", 2016, "EPA-600/R-16-991", doi="10.9/x"),
        report("Wells", 2017, doi="10.9/X"),
    ) == [[0, 1, 2, 3, 4]]
    assert gathered(report(SALT, 2016), report(SALT, 2019), report(SALT)) == [[0], [1], [2]]
    assert gathered(report(SALT, 2016, "GAO-16-991"), report(SALT, 2016, "GAO-16-992")) == [[0], [1]]
    assert gathered(report("Wells: salt", 2016), report("Wells: iron", 2016)) == [[0], [1]]
    assert gathered(report(SALT, 1990, "Circular 1200"), report("Iron ores", 1990, "Bulletin 1200")) == [[0], [1]]
    assert gathered(*(report("Annual report", 2016, authority=each) for each in ("NASA", "EPA"))) == [[0], [1]]
    assert gathered(*(report(each, 2016, url="https://a.gov/pubs/list.html") for each in (SALT, "Iron"))) == [[0], [1]]
    assert gathered(*(report(each, 2016, url="https://a.gov/salt.pdf") for each in (SALT, "Salt"))) == [[0, 1]]


@pytest.mark.postgresql
def test_the_catalog_and_the_harvest_decide_what_is_a_lead(harbor, monkeypatch):
    root = harbor.govharvest.workspace
    files = {each["url"].rpartition("/")[2]: each["sha256"] for each in harbor.lines("files")}
    salt = cited(SALT, 2016, "HSB-TR-2016-04", page=9, mentions=(Mention("Wells <b>turn</b> salt [1].", 2),))
    known = [
        cited("Lighthouse foundations on soft ground", 2018),
        cited("Eelgrass recovery after dredging in Heron Bay", 2020),
        cited("Channel depths of the principal harbors", 2025),
        cited("Channel depths of the principal harbors", 2011),
        cited("Moorings", None, "HSB-TR-2024-12"),
        cited("Silt", 1999, url=f"{harbor.site.url.rstrip('/')}/reports/silt.pdf"),
        cited("A letter", 2025, url=f"{harbor.site.url.rstrip('/')}/news/letter.pdf"),
        cited(None, 2001),
    ]
    store(root, files["gauges.pdf"], references=[*known, salt, salt, Reference("Madeup, H. Squat. Shoals 1: 2-3.")])
    own = {"header": Header("Wharves"), "references": [cited(SALT.upper(), 2016), cited("Wharves", 2003)]}
    store_loose(root, "wharves.pdf", "Wharf Board", **own)
    looked_up, verdict = [], Matcher.verdict
    monkeypatch.setattr(Matcher, "verdict", lambda *given: looked_up.append(given) or verdict(*given))

    lines = harbor.lines("leads", "--all")
    assert {
        (each["citation"]["title"] or "")[:7] + str(each["citation"]["year"]): each["standing"] for each in lines
    } == {
        "Salt in2016": "lead",
        "Lightho2018": "catalogued",
        "Eelgras2020": "doubtful",
        "Channel2025": "harvested",
        "Channel2011": "doubtful",
        "MooringNone": "harvested",
        "Silt1999": "harvested",
        "A lette2025": "harvested",
        "2001": "unchecked",
        "Wharves2003": "harvested",
    }
    first, *_ = listed = harbor.lines("leads")
    assert (len(listed), first["cited_by_count"], len(looked_up)) == (4, 2, 10)
    (citing,) = (each for each in first["cited_by"] if each["document"]["publication"] == harbor["gauges.pdf"])
    assert (citing["page"], citing["mentions"][0]["page"], first["why"][0]["ground"]) == (9, 2, "printer")
    assert [each["cited_by_count"] for each in harbor.lines("leads", "--agency", "Wharf Board")] == [1]
    told = harbor("leads")
    assert "page 2: Wells <b>turn</b> salt [1]." in told.stdout and "11 of 12 publications" in told.stderr

    harbor("leads", "--all", "--format", "csv", "--output", "leads.csv")
    matched = {each["id"]: each.get("verdict") for each in harbor.lines("match", "--list", "leads.csv")}
    assert matched == {each["id"]: each["verdict"] if each["citation"]["title"] else None for each in lines}
    assert "belongs to the workspace" in harbor("leads", "--output", root / "leads.sqlite", status=2).stderr

    with served(root) as client:
        page = client.get("/leads").text
        assert "Wells &lt;b&gt;turn" in page and "demo00005" in page and "Lighthouse foundations" not in page
        assert len(list(csv.DictReader(client.get("/leads/sheet?all=true").text.splitlines()))) == 10
        found = client.get("/api/leads", params={"limit": 3}).json()
        assert (found["items"], found["total"], found["next"], found["behind"]) == (listed[:3], 4, 3, 0)
        harbor("decide", harbor["silt.pdf"], "--set", f"title={SALT}", "--set", "year=2016", "--set", "report_numbers=")
        assert client.get("/api/leads").json()["total"] == 3


def test_with_no_catalog_nothing_is_said_to_be_missing_from_it(tmp_path):
    govharvest = InProcess(tmp_path)
    place = "--workspace", govharvest.workspace
    store_loose(govharvest.workspace, "a.pdf", references=[cited("Lighthouse foundations on soft ground", 2018)])
    told = govharvest("leads", *place)
    assert "unchecked" in told.stdout and "No catalog is loaded" in told.stderr and "neither" not in told.stderr
    (tmp_path / "catalog.mrc").write_bytes(catalog.records())
    govharvest("catalog", "load", "catalog.mrc", *place)
    assert govharvest.lines("leads", "--json", *place) == []
    store_loose(govharvest.workspace, "a.pdf", references=[cited(SALT, 2016)])
    assert [each["standing"] for each in govharvest.lines("leads", "--all", "--json", *place)] == ["lead"]
