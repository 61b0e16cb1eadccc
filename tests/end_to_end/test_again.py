"""Running again: on an unchanged site, on a changed one, with other rules or another catalog."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from govharvest.demo import catalog
from tests.support.commands import AGENCY
from tests.support.first_runs import site_fixtures
from tests.support.offices import zipped
from tests.support.pdfs import PROSE, make_report
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

TITLES = ["Silt in the Lower Channel", "Winter Ice at Gull Point", "Fog Signals of the Coast", "Buoy Moorings in Sand"]
NO_FOG = """
[rules.no-fog]
means = "we do not collect works on fog"
weight = -100
when = [{ field = "title", phrases = ["fog"] }]
"""


def reports():
    files = {
        f"/{title.split()[0]}.pdf": make_report(title, number=f"HSB-TR-2021-0{n}") for n, title in enumerate(TITLES)
    }
    return {"/": page("Publications", links=dict.fromkeys(files, "PDF")), **files}


lasting_site, site = site_fixtures(reports)


def changes(listed):
    return {name: line["change"] for name, line in listed.items()}


def test_an_unchanged_site_is_fetched_but_no_document_is_read_again(govharvest, site):
    assert govharvest.run(site.url)["documents_read"] == 5
    first = govharvest.export()
    site.requests.clear()
    assert govharvest.run(agency=None)["documents_read"] == 0  # the agency and its seed were remembered
    assert "/Silt.pdf" in site.requests
    again = govharvest.export()
    assert set(changes(again).values()) == {"same"}
    assert {name: line["id"] for name, line in again.items()} == {name: line["id"] for name, line in first.items()}


def test_each_kind_of_change(govharvest, site):
    site.first_run(govharvest)
    first = govharvest.export()
    site.pages["/Silt.pdf"] = make_report(TITLES[0], number="HSB-TR-2021-00", body=[*PROSE, "A correction."])
    site.pages["/moved.pdf"] = site.pages.pop("/Winter.pdf")
    site.pages["/added.pdf"] = make_report("Currents at the Harbor Mouth")
    del site.pages["/Fog.pdf"]
    site.pages["/"] = page("Publications", links=dict.fromkeys(["/Silt.pdf", "/moved.pdf", "/added.pdf"], "PDF"))
    assert govharvest.run(site.url)["documents_read"] == 3
    again = govharvest.export()
    assert changes(again) == {
        "Silt.pdf": "revised",
        "moved.pdf": "moved",
        "added.pdf": "new",
        "Fog.pdf": "vanished",
        "Buoy.pdf": "same",
    }
    assert again["Silt.pdf"]["id"] == first["Silt.pdf"]["id"]
    assert again["moved.pdf"]["id"] == first["Winter.pdf"]["id"]


def test_next_years_report_at_the_same_address_is_a_new_publication(govharvest, site):
    site.first_run(govharvest)
    old = govharvest.export()["Silt.pdf"]
    site.pages["/Silt.pdf"] = make_report(TITLES[0], number="HSB-TR-2022-00", date="March 2022")
    govharvest.run(site.url)
    lines = govharvest.lines("export", "--workspace", govharvest.workspace, "--format", "jsonl")
    editions = {line["year"]: (line["id"] == old["id"], line["change"]) for line in lines if line["title"] == TITLES[0]}
    assert editions == {2021: (True, "vanished"), 2022: (False, "new")}


def test_what_could_not_be_looked_at_has_not_vanished(govharvest, site):
    site.first_run(govharvest)
    site.pages["/Silt.pdf"] = Reply("Keep out", 403)
    site.pages["/Fog.pdf"] = site.pages["/Fog.pdf"][:500]
    summary = govharvest.run(site.url)
    assert (summary["publications"], summary["changes"]["vanished"]) == (4, 0)
    assert sorted(each["outcome"] for each in summary["problems"]) == ["failed", "unfetched"]


def test_a_dead_link_that_has_been_removed_is_no_longer_reported(govharvest):
    with serving({"/": page("Home", links={"/dead": "Gone"})}) as site:
        govharvest(*govharvest.run_arguments(f"{site.url}/mistyped"), status=4)
        assert [each["url"] for each in govharvest.run(site.url)["problems"]] == [f"{site.url}/dead"]
        site.pages["/"] = page("Home")
        assert govharvest.run(site.url)["problems"] == []


def test_a_changed_rule_costs_no_request_and_no_parse(govharvest, site):
    site.first_run(govharvest)
    first = govharvest.export()
    site.requests.clear()
    (govharvest.workspace / "ours.toml").write_text(NO_FOG)
    govharvest.configure('[scope]\nrules = ["ours.toml"]\n')
    assert govharvest.run("--no-fetch")["documents_read"] == 0
    assert site.requests == []
    assert set(govharvest.export()) == set(first) - {"Fog.pdf"}
    govharvest.configure("")
    govharvest.run("--no-fetch")
    assert govharvest.export() == first


def test_verdicts_are_unchecked_until_a_catalog_is_loaded(govharvest, site):
    site.pages["/Silt.pdf"] = make_report("Calibrating Tide Gauges", number="HSB-TR-2023-11", date="November 2023")
    assert "catalog load FILE" in govharvest(*govharvest.run_arguments(site.url)).stdout
    assert {line["verdict"] for line in govharvest.export().values()} == {"unchecked"}
    (govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    govharvest("catalog", "load", "catalog.mrc", "--workspace", govharvest.workspace)
    listed = govharvest.export()
    assert listed["Fog.pdf"]["verdict"] == "unreported"
    assert listed["Silt.pdf"]["verdict"] in ("online", "possible")


def test_naming_the_agency_later_keeps_the_publications(govharvest, site):
    assert govharvest.run(site.url, agency=None)["agency"] is None
    first = govharvest.export()
    govharvest.run(site.url)
    again = govharvest.export("--agency", AGENCY.lower())
    assert {line["id"] for line in again.values()} == {line["id"] for line in first.values()}
    assert {line["agency"] for line in again.values()} == {AGENCY}


def test_a_paused_crawl_goes_on_and_fetches_nothing_twice(govharvest, site):
    paused = govharvest.run(site.url, "--max-pages", 3)
    assert (paused["queued"], paused["publications"]) == (2, 2)
    assert govharvest.run(site.url)["changes"]["new"] == 4
    assert sorted(site.requests_for_content) == sorted(site.pages)


def test_an_export_says_what_it_may_lack(govharvest, site):
    govharvest.run(site.url, "--max-pages", 2)
    govharvest.configure('[catalog]\npath = "mistyped.sqlite"\n')
    shutil.rmtree(govharvest.workspace / "warc")
    said = govharvest("export", "--workspace", govharvest.workspace, "--format", "csv").stderr
    assert all(words in said for words in ("has not finished", "mistyped.sqlite", "lacks 1 of its WARC files"))
    govharvest.run(site.url)
    govharvest.run(site.url)
    assert "WARC" not in govharvest("export", "--workspace", govharvest.workspace, "--format", "csv").stderr


@pytest.mark.sqlite
def test_a_new_reader_is_not_taken_for_a_change(govharvest, site):
    def brief(token):
        text = f"<p>{' '.join(PROSE[:3])}</p>" * 30
        return page("A Boater's Guide to Silt", f"{text}<!-- {token} -->")

    site.pages |= {"/brief.html": brief(1), "/Silt.zip": zipped({"Silt.pdf": site.pages["/Silt.pdf"]})}
    site.pages["/"] = page("Publications", links=dict.fromkeys(list(site.pages)[1:], "Download"))
    govharvest.run(site.url)
    first = govharvest.export()
    assert len(first["Silt.pdf"]["files"]) == 2 and "brief.html" in first
    # As an earlier reader left it: another main text for each page, and no way into a ZIP file.
    with closing(sqlite3.connect(govharvest.workspace / "workspace.sqlite")) as connection, connection:
        connection.execute("UPDATE reading SET reader_version = 1")
        connection.execute("UPDATE publication SET grouping = json_remove(grouping, '$.reader_version')")
        connection.execute("UPDATE publication_file SET content = 'other' || position || publication_id")
        connection.execute("DELETE FROM publication_file WHERE url LIKE '%.zip'")
    site.pages["/brief.html"] = brief(2)
    site.pages["/Fog.pdf"] = make_report(TITLES[2], number="HSB-TR-2021-02", body=[*PROSE, "A correction."])
    govharvest.run(site.url)
    again = govharvest.export()
    assert changes(again) == dict.fromkeys(first, "same") | {"Fog.pdf": "revised"}
    assert [line["id"] for line in again.values()] == [line["id"] for line in first.values()]
