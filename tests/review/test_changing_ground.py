"""Decisions where the files, the grouping or the catalog have changed under them."""

import pytest

from catalog_match.entry import DRAFT_NOTE
from govharvest.demo import catalog
from govharvest.pipeline.names import short_name
from govharvest.pipeline.reviewing.sheets.mangling import is_mangled
from govharvest.workspace.folder import open_workspace
from tests.support.children import quick_children
from tests.support.damaging import sql
from tests.support.desk import served

NO_DEPTHS = '[rules.no-depths]\nmeans = "Depths"\nveto = true\nwhen = { field = "path", pattern = "depths" }\n'


def forbid_depths(harbor):
    (harbor.govharvest.folder / "mine.toml").write_text(NO_DEPTHS)
    harbor("rules", "save", "mine.toml")


def post(client, id, **form):
    version = client.get(f"/api/publications/{id}").json()["version"]
    client.submit(f"/publications/{id}", {"version": version, **form}).raise_for_status()
    return client.get(f"/api/publications/{id}").json()["decision"]


def test_saving_keeps_the_reason_and_deciding_keeps_the_note(harbor):
    with served(harbor.govharvest.workspace) as client:
        post(client, harbor["depths.pdf"], action="rejected:not-a-publication")
        saved = post(client, harbor["depths.pdf"], action="save", note="Ask Ben")
        assert (saved["reason"], saved["note"]) == ("not-a-publication", "Ask Ben")
        accepted = post(client, harbor["depths.pdf"], action="accepted", note="Ask Ben", **{"was.note": "Ask Ben"})
        assert (accepted["reason"], accepted["note"]) == (None, "Ask Ben")


def test_an_accepted_publication_that_was_revised_outlasts_a_rule_change(harbor):
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    before = harbor.site.pages["/reports/depths.pdf"]
    harbor.site.pages["/reports/depths.pdf"] = before + b"% saved again\n"
    harbor.govharvest.run(harbor.site.url)
    assert harbor.govharvest.export()["depths.pdf"]["change"] == "revised"
    forbid_depths(harbor)
    assert list(harbor.govharvest.export("--review", "accepted")) == ["depths.pdf"]
    assert DRAFT_NOTE not in harbor.record("depths.pdf")


def test_an_acceptance_of_format_5_which_left_no_label_outlasts_a_rule_change(harbor):
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    assert len(sql(harbor.govharvest.workspace, "DELETE FROM label RETURNING id")) == 1
    forbid_depths(harbor)
    assert list(harbor.govharvest.export("--review", "accepted")) == ["depths.pdf"]


def test_accepting_again_brings_back_what_has_left_the_list(harbor):
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    harbor("overrule", harbor["depths.pdf"], "--as", "out")
    assert "depths.pdf" not in harbor.govharvest.export()
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    assert "depths.pdf" in harbor.govharvest.export()


def test_a_merge_passes_on_no_review_of_the_record_and_bars_an_undo(harbor):
    (accepted,) = harbor.lines("decide", harbor["eelgrass.pdf"], "--as", "accepted", "--by", "Ana")
    (rejected,) = harbor.lines("decide", harbor["depths.pdf"], "--as", "rejected", "--by", "Ben")
    harbor("groups", "merge", harbor["depths.pdf"], harbor["eelgrass.pdf"])
    assert DRAFT_NOTE in harbor.record("depths.pdf")
    for each in (accepted, rejected):
        assert "undo the merge first" in harbor("decisions", "undo", each["act"], status=11).stderr
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    assert DRAFT_NOTE not in harbor.record("depths.pdf")


def test_a_match_that_came_unseen_bars_only_an_acceptance(harbor):
    root, id = harbor.govharvest.workspace, harbor["gauges.pdf"]
    (root / "catalog.sqlite").unlink()
    harbor.govharvest.run("--no-fetch")
    (harbor.govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    with open_workspace(root) as workspace, served(root) as client:
        (agency,) = workspace.agencies()
        with workspace.working_on(agency.id, agency.name):  # so the stored verdicts lag
            harbor("catalog", "load", "catalog.mrc")
            merged = client.post(
                "/api/groups", json={"action": "merge", "given": [harbor["depths.pdf"], harbor["silt.pdf"]]}
            )
        assert merged.json()["applied"] is False
        (line,) = client.get("/api/queue", params={"q": id}).json()["items"]
        assert line["verdict"] == "unchecked"
        decision = {"id": id, "version": line["version"]}
        refused = client.post("/api/decisions", json={"decisions": [decision | {"state": "accepted"}]})
        assert (refused.status_code, "matched to record demo00001" in refused.text) == (409, True)
        assert client.post("/api/serials", json=decision | {"state": "accepted"}).status_code == 409
        client.post("/api/decisions", json={"decisions": [decision | {"state": "catalogued"}]}).raise_for_status()
        assert post(client, id, action="accepted")["state"] == "accepted"


@pytest.mark.parametrize(("was", "typed"), [("1985", "2014"), ("1922", "1951"), ("June 1919", "June 2019")])
def test_another_year_is_a_correction_and_no_doing_of_the_spreadsheet(was, typed):
    assert not is_mangled(was, typed, is_unicode=True)


def test_merging_a_duplicate_keeps_the_other_open_and_names_what_is_dropped(harbor):
    twin, good = harbor["depths.pdf"], harbor["eelgrass.pdf"]
    harbor("decide", twin, "--as", "rejected", "--reason", "duplicate", "--set", "place=Gull Point")
    harbor("decide", good, "--set", "authors=Sample, Ben; King, Martin Luther, Jr.")
    with quick_children(), served(harbor.govharvest.workspace) as client:
        ticked = [f"{id} {client.get(f'/api/publications/{id}').json()['version']}" for id in (twin, good)]
        assert "different titles" in client.submit("/queue", {"action": "serial", "ticked": ticked}).text
        page = client.submit("/queue", {"action": "merge", "ticked": ticked}).text
        whole = client.get(f"/api/publications/{twin}").json()
    assert "do not apply to the whole: place “Gull Point”" in page and "reopened" not in page
    assert (whole["id"], whole["review"]) == (good, "unreviewed")
    assert whole["authors"] == ["Ben Sample", "Martin Luther King, Jr."]


def test_what_cannot_be_meant_is_refused_or_named(harbor):
    assert "needs a title" in harbor("decide", harbor["silt.pdf"], "--set", "title= ", status=2).stderr
    assert "If it is a body" in harbor("decide", harbor["silt.pdf"], "--set", "authors=Harbor Survey Bureau").stderr
    harbor("decide", harbor["depths.pdf"], "--as", "rejected", "--reason", "not-federal")
    assert "reopen it" in harbor("groups", "merge", harbor["silt.pdf"], harbor["depths.pdf"], status=2).stderr


def test_a_batch_tells_of_a_later_correction_from_a_sheet_of_a_macintosh(harbor):
    harbor("export", "--format", "csv", "--batch", "May")
    sheet = harbor("decisions", "sheet", "--search", "eelgrass").stdout.removeprefix("\ufeff")
    sheet = sheet.replace("Recovery of Eelgrass", "Guía del radón").replace("\n", "\r")
    (harbor.govharvest.folder / "mac.csv").write_bytes(sheet.encode("mac-roman"))
    (changed,) = harbor.lines("decisions", "import", "mac.csv")
    assert changed["cells"]["title"].startswith("Guía del radón")
    (line,) = harbor.lines("batches", "show", "May", "--changed")
    assert [(each["event"], each["fields"]) for each in line["since"]] == [("corrected", ["title"])]


def test_a_name_that_says_nothing_gets_its_folder():
    assert short_name("https://hsb.example/orders/0200.1/@@images/file") == "0200.1/file"
    assert short_name("https://hsb.example/reports/silt%201.pdf") == "silt 1.pdf"
