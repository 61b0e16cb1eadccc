"""Editions, issues and translations in a workspace, and what happens when a file is overwritten."""

import lxml.html
import pymarc
import pytest

from tests.support.illustrated import sentences
from tests.support.manuals import MOORINGS, long_report, report, site_of
from tests.support.pdfs import make_pdf, make_report
from tests.support.sites import page, serving

pytestmark = pytest.mark.in_process

SPANISH = [
    "Las cuadrillas midieron la profundidad del canal en cada una de las cuarenta estaciones.",
    "Sus lecturas muestran que los tramos bajos se han llenado de limo con mucha rapidez.",
    "Este estudio describe los métodos que se usaron y lo que significan para el puerto.",
] * 8


def relations(line, listed):
    names = {each["id"]: name for name, each in listed.items()}
    return [(each["relation"], names[each["id"]]) for each in line["related"]]


def records(govharvest):
    govharvest("export", "--format", "marc", "--output", "all.mrc", "--workspace", govharvest.workspace)
    return list(pymarc.MARCReader((govharvest.folder / "all.mrc").read_bytes()))


def notes(record):
    return [note["a"] for note in record.get_fields("500")]


def test_editions_are_separate_entries_in_order_with_a_note(govharvest):
    body = ["This report supersedes HSB-TR-2019-4, dated May 2019.", *(each[:95] for each in sentences(4, 38))]
    files = {
        "/b.pdf": report(MOORINGS, 4, number="HSB-TR-2019-4", date="May 2019"),
        "/a.pdf": make_report(MOORINGS, number="HSB-TR-2019-4 Rev. 1", date="June 2022", body=body),
        "/c.pdf": report("Nesting Gulls of the Outer Breakwater", 5),
    }
    with serving(site_of(files)) as site:
        assert govharvest.run(site.url)["suspicious"] == []
    listed = govharvest.export()
    old, new, other = (listed[name] for name in ("b.pdf", "a.pdf", "c.pdf"))
    assert [(each["family"], each["order"]) for each in (old, new, other)] == [
        (old["id"], 1),
        (old["id"], 2),
        (None, None),
    ]
    assert (relations(old, listed), relations(new, listed)) == (
        [("later version", "a.pdf")],
        [("earlier version", "b.pdf")],
    )
    (step,) = new["integrity"]
    assert (step["announced"], step["overwritten"], step["suspicious"], len(step["tests"])) == (True, False, False, 6)
    linking = {record["775"]["i"]: record for record in records(govharvest) if "775" in record}
    assert {name: record["775"]["o"] for name, record in linking.items()} == {
        "Revision of:": old["id"],
        "Revised as:": new["id"],
    }
    assert "Supersedes: HSB-TR-2019-4, dated May 2019." in notes(linking["Revision of:"])
    shown = govharvest.lines("groups", "list", "--only", "related", "--json", "--workspace", govharvest.workspace)
    assert [each["id"] for each in shown] == [old["id"], new["id"]]


def test_a_translation_and_a_serials_issues_are_linked_and_no_family(govharvest):
    cover = [("Cargas de amarre en el canal bajo", 22, "bold"), "", ("Marzo de 2021", 13), "HSB-TR-2021-9"]
    files = {
        "/loads.pdf": report(MOORINGS, 4),
        "/cargas.pdf": make_pdf([*cover, "Harbor Survey Bureau"], SPANISH, SPANISH),
        **{f"/{n}.pdf": report(f"Annual Report on Dredging {n}", n, date=f"May {n + 1}") for n in (2018, 2019, 2020)},
    }
    pages = site_of(files)
    pages["/"] = pages["/"].replace('cargas.pdf">PDF', 'cargas.pdf">Español')
    with serving(pages) as site:
        govharvest.run(site.url)
    listed = govharvest.export()
    assert relations(listed["loads.pdf"], listed) == [("translation", "cargas.pdf")]
    assert relations(listed["2019.pdf"], listed) == [("earlier issue", "2018.pdf"), ("later issue", "2020.pdf")]
    assert {line["family"] for line in listed.values()} == {None}
    links = sorted(each["i"] for record in records(govharvest) for each in record.get_fields("775"))
    assert links == ["Also issued in English:", "Also issued in Spanish:"]


def test_a_silent_deletion_under_an_unchanged_address_is_flagged_once_and_reported(govharvest):
    text = sentences(4, 600)
    text[300] = "Arsenic exceeded the limit at nine stations."
    place = "--workspace", govharvest.workspace
    with serving(site_of({"/loads.pdf": long_report(text)})) as site:
        govharvest.run(site.url)
        (before,) = govharvest.export().values()
        assert "no earlier version" in govharvest.error(
            "groups", "report", before["id"], "-o", "a.html", *place, status=2
        )
        site.pages["/loads.pdf"] = long_report([*text[:210], *text[390:]])
        (flagged,) = govharvest.run(site.url)["suspicious"]
        assert (flagged["id"], flagged["url"]) == (before["id"], before["head"])
        assert govharvest.run(site.url)["suspicious"] == []
        site.pages["/loads.pdf"] = long_report([*text[:210], "A correction.", *text[390:]])
        assert govharvest.run(site.url)["suspicious"] == []
    (after,) = govharvest.export().values()
    assert [(each["overwritten"], each["suspicious"]) for each in after["integrity"]] == [(True, True), (True, False)]
    assert after["integrity"][0]["earlier"]["sha256"] == before["files"][0]["sha256"]
    assert "SUSPICIOUS" in govharvest("groups", "list", "--only", "suspicious", *place).stdout
    assert any("removed or altered" in note for note in notes(*records(govharvest)))

    def marked(tag, *options):
        govharvest("groups", "report", before["id"], "--output", "changes.html", *options, *place)
        return " ".join(lxml.html.parse(govharvest.folder / "changes.html").xpath(f"//{tag}//text()"))

    assert "Arsenic exceeded" in marked("del") and "correction" not in marked("ins")
    assert "Arsenic exceeded" not in marked("del", "--step", 2) and "correction" in marked("ins", "--step", 2)
    assert "no step 3" in govharvest.error(
        "groups", "report", before["id"], "-o", "a.html", "--step", 3, *place, status=2
    )


def test_a_new_edition_at_an_old_address_follows_the_one_that_has_vanished(govharvest):
    text = sentences(4, 120)
    with serving(site_of({"/loads.pdf": long_report(text)})) as site:
        govharvest.run(site.url)
        site.pages["/loads.pdf"] = long_report([*text, "Dredging has resumed."], date="June 2023")
        assert govharvest.run(site.url)["suspicious"] == []
    old, new = govharvest.lines("groups", "list", "--json", "--workspace", govharvest.workspace)
    assert [(each["change"], each["order"]) for each in (old, new)] == [("vanished", 1), ("new", 2)]
    (step,) = new["integrity"]
    assert (step["earlier"]["id"], step["overwritten"], step["announced"]) == (old["id"], True, True)


def test_a_landing_pages_word_that_it_is_superseded_becomes_a_note(govharvest):
    about = page(MOORINGS, "<p>Superseded by HSB-TR-2024-2.</p>", {"/loads.pdf": "Download"})
    pages = {"/": page("Home", links={"/about": "Loads"}), "/about": about, "/loads.pdf": report(MOORINGS, 4)}
    with serving(pages) as site:
        govharvest.run(site.url)
    (said,) = govharvest.export()["loads.pdf"]["supersessions"]
    assert (said["text"], said["page"]) == ("Superseded by: HSB-TR-2024-2", None)
