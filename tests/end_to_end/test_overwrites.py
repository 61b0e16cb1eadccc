"""Whatever happens to a file at its address, no step is lost and its flag stays with it."""

import pytest

from govharvest.pipeline.grouping import assembling
from govharvest.workspace import publications
from tests.support.damaging import sql
from tests.support.illustrated import sentences
from tests.support.manuals import chapter, long_report, manual_site, report, site_of
from tests.support.pdfs import make_pdf
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

TEXT = sentences(4, 600)
WHOLE, CUT = long_report(TEXT, "Release 3"), long_report(TEXT[:420], "Release 3")


def flagged(govharvest):
    lines = govharvest.lines("groups", "list", "--only", "suspicious", "--json", "--workspace", govharvest.workspace)
    return [line["head"].rpartition("/")[2] for line in lines]


def test_a_cut_at_the_end_is_no_new_edition_and_is_reported_each_time(govharvest):
    with serving(site_of({"/loads.pdf": WHOLE})) as site:
        govharvest.run(site.url)
        (first,) = govharvest.export().values()
        reported = []
        for site.pages["/loads.pdf"] in (CUT, WHOLE, CUT):
            reported.append([each["id"] for each in govharvest.run(site.url)["suspicious"]])
    assert reported == [[first["id"]], [], [first["id"]]]
    assert [(each["id"], each["change"]) for each in govharvest.export().values()] == [(first["id"], "revised")]


def test_a_report_that_gives_way_to_a_blank_page_is_flagged_once(govharvest):
    with serving(site_of({"/loads.pdf": WHOLE})) as site:
        govharvest.run(site.url)
        site.pages["/loads.pdf"] = make_pdf(["This page is intentionally left blank."])
        assert [len(govharvest.run(site.url)["suspicious"]) for _ in range(2)] == [1, 0]
    (line,) = govharvest.export().values()
    assert (line["change"], [each["suspicious"] for each in line["integrity"]]) == ("vanished", [True])


def test_a_cover_that_an_earlier_format_did_not_store_announces_nothing(govharvest):
    with serving(site_of({"/loads.pdf": WHOLE})) as site:
        govharvest.run(site.url)
        sql(govharvest.workspace, "UPDATE publication SET lineage = '{}'")
        site.pages["/loads.pdf"] = CUT
        assert len(govharvest.run(site.url)["suspicious"]) == 1


def test_a_chapter_that_returns_changed_is_flagged_and_the_flag_goes_where_it_goes(govharvest):
    place = "--workspace", govharvest.workspace
    with serving(manual_site()) as site:
        for site.pages["/manual/fog.pdf"] in (chapter(3), Reply("Gone", 404), chapter(3, seed=7)):
            govharvest.run(site.url)
    assert flagged(govharvest) == ["front.pdf"]
    govharvest("groups", "split", f"{site.url}/manual/fog.pdf", *place)
    assert flagged(govharvest) == ["fog.pdf"]
    govharvest("groups", "merge", f"{site.url}/reports/silt.pdf", f"{site.url}/manual/fog.pdf", *place)
    assert flagged(govharvest) == ["silt.pdf"]


def test_a_kill_between_two_saves_loses_no_step(govharvest, monkeypatch):
    def save(connection, agency_id, changed):
        if not allowed:
            raise SystemExit
        allowed.pop()(connection, agency_id, changed)

    allowed = [publications.save]
    with serving(site_of({f"/{n}.pdf": report(f"Silt in Basin {n}", n) for n in (1, 2)})) as site:
        govharvest.run(site.url)
        govharvest("groups", "merge", f"{site.url}/1.pdf", f"{site.url}/2.pdf", "--workspace", govharvest.workspace)
        site.pages["/2.pdf"] = report("Terns of the Inner Harbor", 30, count=8, date="May 2020")
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(assembling, "_SAVED_AT_A_TIME", 1)
            patch.setattr(publications, "save", save)
            govharvest.run(site.url)
        govharvest.run(site.url)
    assert {name: len(line["integrity"]) for name, line in govharvest.export().items()} == {"1.pdf": 0, "2.pdf": 1}


def test_a_page_is_measured_in_the_charset_that_it_was_served_in(govharvest):
    def served(count):
        markup = page("Harbor Pilot Manual", f"<p>{'Él mide el canal. ' * count}</p>")
        return Reply(markup.encode("mac_roman"), headers={"Content-Type": "text/html; charset=macintosh"})

    place = "--workspace", govharvest.workspace
    with serving({}) as site:
        for site.pages["/"] in (served(200), served(201)):
            govharvest.run(site.url)
            govharvest("overrule", site.url, "--as", "in", *place)
    shown = govharvest("groups", "show", site.url, *place).stdout
    assert "from 200 to 201 sentences" in shown
    govharvest("groups", "report", site.url, "--output", "changes.html", *place)
    assert "Él mide el canal." in (govharvest.folder / "changes.html").read_text("utf-8")
