"""People's decisions on a crawled site: `why`, `overrule`, `add` and `audit`."""

import csv

import pytest

from tests.support.commands import write_files
from tests.support.pdfs import PROSE, make_pdf, make_report
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

ESSAY = "".join(f"<p>{line}</p>" for line in PROSE)
LETTER = make_pdf(["Harbor Survey Bureau", "Dear Harbor Master:", *PROSE, "Sincerely,"])


def chapter(number):
    return make_pdf([(f"Chapter {number}", 20, "bold"), f"Station {number}", *PROSE], PROSE)


@pytest.fixture
def site():
    chapters = {f"ch{number}.pdf": f"Chapter {number}" for number in (1, 2, 3)}
    names = (
        "silt.pdf",
        "old.pdf",
        "letter.pdf",
        "essay.html",
        "held.pdf",
        "lost.pdf",
        "manual/",
        "http://other.example/x.pdf",
    )
    pages = {
        "/": page("Harbor Survey Bureau", links=dict.fromkeys(names, "More")),
        "/silt.pdf": make_report("Silt in the Lower Basin"),
        "/old.pdf": Reply(status=301, headers={"Location": "/silt.pdf"}),
        "/letter.pdf": LETTER,
        "/essay.html": page("=Tides", ESSAY),
        "/held.pdf": make_pdf(["FOR OFFICIAL USE ONLY", ("Pier Security Plan", 20), *PROSE]),
        "/manual/": page("Field Manual", links=chapters),
        "/hidden.html": page("Unlinked notes", ESSAY * 2, {"never.pdf": "More"}),
        **{f"/manual/{name}": chapter(name[2]) for name in chapters},
    }
    with serving(pages) as served:
        yield served


def test_decisions_outrank_the_rules_and_follow_the_content(govharvest, site):
    place = "--workspace", govharvest.workspace

    def why(*names):
        return govharvest.lines(
            "why", *(name if ":" in name else f"{site.url}/{name}" for name in names), *place, "--json"
        )

    govharvest.run(site.url)
    asked = (
        "old.pdf",
        "manual/ch2.pdf",
        "letter.pdf",
        "held.pdf",
        "lost.pdf",
        "hidden.html",
        "http://other.example/x.pdf",
    )
    moved, part, letter, held, lost, hidden, elsewhere = answers = why(*asked)
    assert [each["state"] for each in answers] == ["in", "part", "out", "special", "unfetched", "unknown", "linked"]
    assert moved["redirects"] == [f"{site.url}/silt.pdf"] and moved["publication"]["verdict"] == "unchecked"
    assert (part["publication"]["role"], part["publication"]["files"]) == ("part", 4)
    assert letter["scope_decision"]["reasons"][0]["rule"] == "letter" and letter["linked_from"] == [f"{site.url}/"]
    assert held["scope_decision"]["cause"] == "official use only" and "404" in lost["because"]
    assert "never been met" in hidden["because"] and "host is not among" in elsewhere["because"]
    (by_rule,) = govharvest.lines("files", *place, "--outcome", "out", "--rule", "letter", "--json")
    assert by_rule["url"] == letter["url"]
    assert "the nearest is 'letter'" in govharvest.error("files", *place, "--rule", "leter", status=2)

    site.requests.clear()
    released = (f"{site.url}/{name}" for name in ("letter.pdf", "essay.html", "held.pdf"))
    govharvest("overrule", *released, "--as", "in", "--by", "Ana", "--note", "Asked for", *place)
    govharvest("overrule", moved["publication"]["id"], f"{site.url}/manual/ch3.pdf", "--as", "out", *place)
    write_files(govharvest.folder, {"scan.pdf": make_pdf(["Agenda", *PROSE])})
    added = govharvest(
        "add", f"{site.url}/hidden.html", "scan.pdf", "sacn.pdf", f"{site.url}/lost.pdf", *place, status=4
    )
    assert "lost.pdf could not be fetched: the server answered 404" in added.stderr
    assert "sacn.pdf could not be added: there is no such file" in added.stderr
    assert set(site.requests) == {"/robots.txt", "/hidden.html", "/lost.pdf"}
    before = govharvest.export()
    assert before.keys() == {"letter.pdf", "essay.html", "held.pdf", "", "hidden.html", "scan.pdf"}
    assert len(before[""]["files"]) == 3
    decision = before["letter.pdf"]["scope_decision"]
    assert (decision["scope"], decision["sure"], decision["reasons"][0]["found"]) == ("in", True, "Asked for")

    # The letter moves, the essay gets a new footer, and another edition takes the place of the rejected report.
    site.pages |= {"/moved.pdf": LETTER, "/letter.pdf": Reply(status=301, headers={"Location": "/moved.pdf"})}
    site.pages["/essay.html"] = site.pages["/essay.html"].replace("</body>", "<footer>Token 7</footer></body>")
    site.pages["/silt.pdf"] = make_report("Silt in the Lower Basin", date="May 2024")
    govharvest.run(site.url)
    after = govharvest.export()
    assert after["moved.pdf"]["id"] == before["letter.pdf"]["id"]
    assert (after["essay.html"]["change"], after["hidden.html"]["change"], after["silt.pdf"]["change"]) == (
        "same",
        "same",
        "new",
    )

    (undone,) = govharvest.lines("overrule", f"{site.url}/moved.pdf", "--as", "rules", *place, "--json")
    assert (undone["state"], undone["publication"]) == ("out", None)
    assert [(each["scope"], each["by"] == "Ana") for each in undone["labels"]] == [("in", True), (None, False)]


def test_an_audit_from_the_draw_to_the_estimate(govharvest, site):
    place = "--workspace", govharvest.workspace
    govharvest.run(site.url)
    (drawn,) = govharvest.lines("audit", "draw", "--seed", 7, *place, "--json")
    assert drawn["population"] == {"accepted": 5, "rejected": 3, "special": 1, "decided": 0}
    sheet = govharvest.folder / drawn["sheet"]
    assert "may hold someone's review" in govharvest.error("audit", "draw", "-o", sheet, *place, status=2)
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 8 and not any(row["scope"] or row["title"].startswith("=") for row in rows)

    truth = {"silt.pdf": "in", "essay.html": "In", "letter.pdf": "out", "manual/": "in", "": "out"}
    with sheet.open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(row | {"scope": truth.get(row["url"].split("/", 3)[3], "part")} for row in rows)
    (found,) = govharvest.lines("audit", "review", sheet, *place, "--json")
    assert found["missed_publications"] == {"value": 1, "low": 1, "high": 1}
    assert (found["accepted_right"]["value"], found["accuracy"]["value"], found["recall"]["value"]) == (
        1,
        0.875,
        0.8333,
    )
    assert found["mistakes"] == [{"url": f"{site.url}/essay.html", "was": "rejected", "scope": "in"}]
    assert "essay.html" in govharvest.export()
    assert "about 1 (1 to 1)" in govharvest("audit", "report", *place).stdout

    govharvest("overrule", f"{site.url}/essay.html", "--as", "out", *place)
    assert "Recorded 0 new decisions" in govharvest("audit", "review", sheet, *place).stderr
    assert "essay.html" not in govharvest.export()
    write_files(govharvest.folder, {"twice.csv": f"url,scope\n{site.url}/silt.pdf,in\n{site.url}/silt.pdf,out"})
    assert "different scopes" in govharvest.error("audit", "review", "twice.csv", *place, status=3)

    veto = '[rules.local-no]\nmeans = "No"\nveto = true\nwhen = { field = "file_name", phrases = "ch2" }'
    write_files(govharvest.workspace, {"own.toml": veto, "govharvest.toml": '[scope]\nrules = ["own.toml"]'})
    govharvest("overrule", f"{site.url}/manual/ch2.pdf", "--as", "rules", *place)
    assert [file["url"][-7:] for file in govharvest.export()[""]["files"][1:]] == ["ch1.pdf", "ch3.pdf"]


def test_neither_an_import_nor_an_old_sheet_takes_a_decision_where_it_was_not_made(govharvest):
    place = "--workspace", govharvest.workspace
    index, essay = page("Home", links={"essay.html": "Tidings", "tide.pdf": "More"}), page("Tides", ESSAY)
    saved = essay.replace("</body>", "<footer>Token 7</footer></body>")
    write_files(govharvest.folder / "in", {"index.html": index, "essay.html": essay, "tide.pdf": make_report("Tides")})
    govharvest.run("in")
    govharvest("audit", "draw", *place)
    govharvest("overrule", "in/essay.html", "--as", "in", *place)
    write_files(govharvest.folder, {"saved.html": saved, "labels.csv": "file,scope\nsaved.html,in\nin/essay.html,in"})
    govharvest("rules", "import", "labels.csv", *place)
    write_files(govharvest.folder / "in", {"essay.html": saved, "tide.pdf": make_report("Silt", date="May 2024")})
    govharvest.run("in")
    govharvest("audit", "draw", *place)

    sheet = govharvest.folder / "audit-1.csv"
    sheet.write_text(sheet.read_text("utf-8-sig").replace("tide.pdf,Tides,,", "tide.pdf,Tides,,out"), "utf-8")
    assert "Recorded 1 new decision" in govharvest("audit", "review", sheet, *place).stderr
    assert {name: line["outcome"] for name, line in govharvest.files().items()} == {
        "index.html": "out",
        "essay.html": "in",
        "tide.pdf": "in",
    }
    write_files(
        govharvest.folder,
        {"own.toml": '[rules.mine]\nmeans = "Mine"\nweight = 1\nwhen = { field = "link_text", phrases = "tidings" }'},
    )
    (tested,) = govharvest.lines("rules", "test", "--rules", "own.toml", *place, "--json")
    assert tested["rules"][-1]["hits"] == 1
