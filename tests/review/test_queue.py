"""The queue and the candidate's page over HTTP, and the same through the API."""

import html
import re
import shutil

import pytest

from govharvest.reports.queue import filling, searching
from govharvest.workspace.folder import open_workspace
from tests.support.desk import served


@pytest.fixture
def client(harbor):
    with served(harbor.govharvest.workspace) as client:
        yield client


def heads(client, **query):
    found = client.get("/api/queue", params=query).raise_for_status().json()["items"]
    return [line["head"].rpartition("/")[2] for line in found]


def form_of(client, id):
    """As a browser would send it untouched."""
    page = client.get(f"/publications/{id}").text
    record = page[page.index('id="record"') : page.index("The MARC record")]
    hidden = {
        name: html.unescape(value) for name, value in re.findall(r'hidden" name="([^"]+)" value="([^"]*)"', record)
    }
    return hidden | {name.removeprefix("was."): value for name, value in hidden.items()}


def test_it_is_filtered_sorted_searched_and_paged(client):
    whole = client.get("/api/queue").json()
    priorities = [line["priority"] for line in whole["items"]]
    assert priorities == sorted(priorities, reverse=True) and priorities[0] > priorities[-1]
    assert (whole["total"], whole["views"]["matched"], whole["views"]["all"]) == (11, 1, 12)
    assert heads(client, verdict="possible") == ["eelgrass.pdf"]
    assert heads(client, kind="report", year=2019) == ["breakwaters.pdf"]
    assert heads(client, sort="title")[:2] == ["depths.pdf", "breakwaters.pdf"]
    assert heads(client, sort="year")[-1] == "breakwaters.pdf"
    assert heads(client, q='"ferry landing" volunteer') == ["2025-03.pdf"]
    assert heads(client, q='"landing ferry"') == []
    assert heads(client, q="HSB-TR-2023-11") == [] and heads(client, q="HSB-TR-2023-11", view="all") == ["gauges.pdf"]
    assert heads(client, q='eelgr* (") -- :') == ["eelgrass.pdf"]
    for sort in ("priority", "title", "year", "found"):
        paged, after = [], ""
        while after is not None:
            page = client.get("/api/queue", params={"view": "all", "sort": sort, "limit": 5, "after": after}).json()
            paged, after = paged + [line["head"].rpartition("/")[2] for line in page["items"]], page["next"]
        assert paged == heads(client, view="all", sort=sort) and len(set(paged)) == 12
    for query, cause in (({"view": "x"}, "no view"), ({"year": "soon"}, "no year"), ({"q": "a " * 31}, "up to 30")):
        assert cause in (reply := client.get("/queue", params=query)).text and reply.status_code == 400


@pytest.mark.sqlite
def test_the_index_follows_the_workspace_and_is_made_anew_when_it_cannot(harbor, monkeypatch):
    root = harbor.govharvest.workspace

    def accepted():
        return [line["id"] for line in harbor.lines("queue", "--view", "accepted")]

    monkeypatch.setattr(filling, "_AT_A_TIME", 5)
    assert len(harbor.lines("queue", "--view", "all")) == 12
    shutil.copy(root / "workspace.sqlite", backup := root.with_name("backup"))
    harbor("decide", harbor["silt.pdf"], "--as", "accepted", "--set", "title=Alluvium")
    assert [line["id"] for line in harbor.lines("queue", "--view", "all", "--search", "alluvium")] == accepted()
    shutil.copy(backup, root / "workspace.sqlite")
    harbor("decide", harbor["depths.pdf"], "--as", "accepted")
    assert accepted() == [harbor["depths.pdf"]]
    (root / "queue.sqlite").write_bytes(b"no database" * 1000)
    assert accepted() == [harbor["depths.pdf"]]
    with open_workspace(root) as workspace:
        assert filling.behind_by(workspace) == 0


def test_two_people_who_edit_one_record_are_told_and_nothing_is_overwritten(harbor, client):
    id = harbor["depths.pdf"]
    mine = form_of(client, id)
    harbor("decide", id, "--set", "title=Ben's title", "--set", "place=Gull Point", "--by", "Ben")
    assert "Ben changed" in client.get(f"/publications/{id}/watch", params={"version": mine["version"]}).text

    reply = client.post(f"/publications/{id}", data=mine | {"title": "Ada's <b>title", "action": "accepted"})
    assert reply.status_code == 409 and "Ben changed" in reply.text
    assert "Ada&#39;s &lt;b&gt;title</textarea>" in reply.text and "The record has: “Ben&#39;s title”" in reply.text
    assert client.get(f"/api/publications/{id}").json()["title"] == "Ben's title"
    stale = {"id": id, "state": "accepted", "version": mine["version"]}
    both = {"decisions": [{"id": harbor["silt.pdf"], "state": "accepted"}, stale]}
    assert client.post("/api/decisions", json=both).status_code == 409
    assert heads(client, view="accepted") == []

    client.submit(f"/publications/{id}", form_of(client, id) | {"title": "Ada's <b>title", "action": "accepted"})
    line = client.get(f"/api/publications/{id}").json()
    assert line["decision"]["corrections"] == {"title": "Ada's <b>title", "place": "Gull Point"}
    assert [each["by"] for each in line["decisions"]] == ["Ben", "Ada"]
    assert all("<b>" not in client.get(path).text for path in (f"/publications/{id}", "/queue?view=all", "/decisions"))


def test_a_faulty_field_records_nothing_and_keeps_what_was_typed(harbor, client):
    id = harbor["depths.pdf"]
    reply = client.post(f"/publications/{id}", data=form_of(client, id) | {"year": "soon", "subtitle": "A survey"})
    assert reply.status_code == 400 and "Year needs a year of four digits" in reply.text
    assert "A survey</textarea>" in reply.text
    assert client.get("/api/decisions").json() == {"items": [], "next": None}
    assert client.get("/publications/gh-none").status_code == 404


def test_several_are_rejected_as_one_act_and_undone_as_one(client):
    ticked = [f"{line['id']} {line['version']}" for line in client.get("/api/queue?kind=newsletter").json()["items"]]
    assert "Choose a reason" in client.submit("/queue", {"action": "rejected", "ticked": ticked}).text
    page = client.submit("/queue", {"action": "rejected", "reason": "not-wanted", "ticked": ticked}).text
    assert "Rejected (not wanted for this collection): “Soundings” and 2 more." in page
    assert client.submit("/queue", {"action": "accepted", "ticked": ticked}).status_code == 409
    assert len(heads(client, view="rejected")) == 3
    assert len(client.post("/api/decisions/undo", json={}).json()["decisions"]) == 3
    assert heads(client, view="rejected") == []


def test_an_issue_that_is_unticked_stays_out_of_the_serial(harbor, client):
    first, second, third = (harbor[f"2025-0{number}.pdf"] for number in (1, 2, 3))
    assert "Make one serial record" in client.get(f"/publications/{first}").text
    asked = {"version": form_of(client, first)["version"], "offered": [second, third], "issue": [second]}
    assert "stands for the whole run" in client.submit(f"/publications/{first}/serial", asked).text
    harbor.govharvest.run("--no-fetch")
    assert heads(client, view="covered") == ["2025-02.pdf"]


def test_parts_are_reordered_split_and_merged_again(harbor, client):
    id = harbor["cover.pdf"]

    def change(**asked):
        client.submit(
            f"/publications/{id}/parts", {"version": form_of(client, id)["version"], **asked}
        ).raise_for_status()
        return [each["url"][-5] for each in client.get(f"/api/publications/{id}").json()["files"][1:]]

    assert change(action="order", place=[1, 2, 3, 2]) == ["3", "1", "2"]
    assert change(action="apart", ticked=[2]) == ["3", "2"]
    assert "chapter1.pdf" in heads(client)
    merged = client.post(
        "/api/groups", json={"action": "merge", "given": [id, f"{harbor.site.url}/manual/chapter1.pdf"]}
    )
    assert [len(each["files"]) for each in merged.json()["publications"]] == [4]
    assert "chapter1.pdf" not in heads(client)


@pytest.mark.parametrize("words", ["harbor", "soundings", "eelgrass"])
def test_a_search_gives_the_same_however_few_hits_are_gathered_at_first(harbor, monkeypatch, words):
    def pages(workspace):
        with searching.open_queue(workspace, searching.Query("all", text=words, sort="title")) as queue:
            ids = [line["id"] for line in queue.lines(1) + queue.lines(3, harbor["silt.pdf"], backwards=True)]
            return ids, queue.count(), [line["id"] for line in queue.every_line()]

    harbor("queue")
    monkeypatch.setattr(searching, "MOST_COUNTED", 4)
    with open_workspace(harbor.govharvest.workspace) as workspace:
        whole = pages(workspace)
        for most in (1, 6):
            monkeypatch.setattr(searching, "_HITS_AT_FIRST", most)
            assert whole[0] and pages(workspace) == whole
