"""The pages and the API of versions, on a site that was crawled twice."""

import shutil
from threading import Event

import lxml.html
import pytest

from govharvest.errors import BadInput, WorkspaceBusy
from govharvest.review import comparisons
from govharvest.review.memos import Memos
from tests.support.children import quick_children
from tests.support.commands import AGENCY, InProcess
from tests.support.desk import browsing, serious_violations, served
from tests.support.illustrated import illustrated, picture, sentences
from tests.support.manuals import MOORINGS, long_report, site_of
from tests.support.sites import serving

pytestmark = pytest.mark.postgresql

TEXT = sentences(4, 90)
ARSENIC = "Arsenic <b>exceeded</b> the limit at nine stations."
PILOTS = "Silt <i>and</i> Pilots"


def guide(text, pictures):
    cover = ["Technical Report HSB-TR-2020-8", PILOTS, "May 2020", AGENCY, "Table of Contents"]
    return illustrated(text, pictures, cover=cover)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    govharvest, words = InProcess(tmp_path_factory.mktemp("versions")), sentences(7, 60)
    files = {
        "/loads.pdf": long_report(TEXT),
        "/loads-2.pdf": long_report([*TEXT, "Dredging has resumed."], date="June 2023"),
        "/guide.pdf": guide([*words[:20], ARSENIC, *words[20:]], [picture(1), picture(2)]),
    }
    with serving(site_of(files)) as site:
        govharvest.run(site.url)
        site.pages["/guide.pdf"] = guide(words[:20] + words[40:], [picture(1)])
        govharvest.run(site.url)
    govharvest.configure("[reading]\nworkers = 1\n")
    return govharvest.workspace, {name: line["id"] for name, line in govharvest.export().items()}


@pytest.fixture(scope="module")
def client(crawled):
    with quick_children(), served(crawled[0]) as client:
        yield client


def finished(client, path, **query):
    while (reply := client.get(path, params=query)).status_code == 202:
        pass
    return reply


def ends(client, id):
    first, *_, last = client.get(f"/api/versions/{id}").json()["files"]
    return {"earlier": first["sha256"], "later": last["sha256"]}


def test_the_list_has_the_suspicious_first_and_is_paged(crawled, client):
    ids = crawled[1]
    pages = [client.get("/api/versions", params={"limit": 1, "offset": n, "agency": AGENCY}).json() for n in range(3)]
    assert [page["total"] for page in pages] == [2, 2, 2]
    found = [each for page in pages for each in page["items"]]
    assert [(each["family"], each["versions"], each["overwritings"], each["suspicious_steps"]) for each in found] == [
        (ids["guide.pdf"], 1, 1, 1),
        (ids["loads.pdf"], 2, 0, 0),
    ]
    assert (found[1]["title"], found[1]["head"].rpartition("/")[2]) == (MOORINGS, "loads-2.pdf")
    assert "ends before this page" in client.get("/versions?page=2").text
    assert "holds nothing for the agency" in client.get("/api/versions?agency=Nobody").json()["error"]


def test_any_member_leads_to_the_timeline(crawled, client):
    ids = crawled[1]
    family = client.get(f"/api/versions/{ids['loads-2.pdf']}").json()
    assert family == client.get(f"/api/versions/{ids['loads.pdf']}").json()
    assert [each["publication"]["version"][-7:] for each in family["files"]] == ["2021-03", "2023-06"]
    overwritten = client.get(f"/api/versions/{ids['guide.pdf']}").json()
    assert [each["role"] for each in overwritten["files"]] == ["earlier copy", "version"]
    (step,) = overwritten["steps"]
    assert (step["earlier"], step["later"], step["overwritten"], step["suspicious"]) == (1, 2, True, True)
    assert client.get("/versions/gh-none").status_code == 404


def test_the_matrix_and_the_differences_come_from_the_stored_copies(crawled, client):
    id = crawled[1]["guide.pdf"]
    matrix = finished(client, f"/api/versions/{id}/matrix").json()
    (pair,) = matrix["pairs"]
    assert 0 < pair["words"]["score"] < 1 and 0 < pair["images"]["score"] < 1
    assert matrix["files"][0]["areas"]["images"] > matrix["files"][0]["areas"]["graphics"]
    found = finished(client, f"/api/versions/{id}/differences", **ends(client, id)).json()
    removed = [one["text"] for each in found["passages"] for one in each["pieces"] if one["fate"] == "removed"]
    assert "Arsenic" in " ".join(removed)
    assert (len(found["images"]["removed"]), found["images"]["unchanged"]) == (1, 1)


def test_a_choice_that_cannot_be_compared_comes_back_with_the_reason(crawled, client):
    id, other = crawled[1]["guide.pdf"], crawled[1]["loads.pdf"]
    own = ends(client, id)["later"]
    for earlier, reason in ((own, "chosen twice"), (ends(client, other)["later"], "has no file with")):
        reply = client.get(f"/versions/{id}/differences", params={"earlier": earlier, "later": own})
        assert (reply.status_code, reason in reply.text) == (422, True)
        assert lxml.html.fromstring(reply.text).forms[0].fields["later"] == own


def test_lost_copies_and_the_bound_of_a_matrix_are_told_of(crawled, tmp_path, monkeypatch):
    id = crawled[1]["loads.pdf"]
    monkeypatch.setattr(comparisons, "MOST_IN_A_MATRIX", 1)
    damaged = shutil.copytree(crawled[0], tmp_path / "damaged", ignore=shutil.ignore_patterns("*.warc*"))
    with served(damaged) as client:
        assert finished(client, f"/api/versions/{id}/matrix").json()["left_out"] == 1
        page = client.get(f"/versions/{id}").text
        assert "its stored copy cannot be read" in page and "leave out the 1 before" in page and "Passed" in page
        refused = finished(client, f"/api/versions/{id}/differences", **ends(client, id))
        assert "No. 1, loads.pdf cannot be compared" in refused.json()["error"]


def test_a_person_goes_from_the_list_to_what_was_deleted(client):
    with browsing() as page:
        page.goto(f"{client.url}/versions")
        assert serious_violations(page) == []
        page.locator("tbody a").first.press("Enter")
        page.get_by_role("heading", name="Contents").wait_for()
        assert "is suspicious" in page.locator(".notice.bad").inner_text()
        assert serious_violations(page) == []
        page.get_by_role("button", name="Show differences").press("Enter")
        page.locator(".passage del", has_text="<b>exceeded</b>").wait_for()
        page.wait_for_load_state()
        assert page.locator("figure img").evaluate("image => image.naturalWidth") > 0
        assert serious_violations(page) == []


def ended(job):
    assert job.finished.wait(60)
    return job


def test_only_the_latest_results_are_kept_and_a_failure_is_tried_again():
    def fail(_):
        raise BadInput("It took too long.")

    memos = Memos(2, bool, seconds_for_flawed=-1)
    for key in "abac":
        ended(memos.job(key, "", lambda _, key=key: key))
    assert memos.results() == ["a", "c"]
    ended(memos.job("d", "", fail))
    assert ended(memos.job("d", "", lambda _: "whole")).result() == "whole"


def test_work_past_the_limit_is_refused():
    memos, gate = Memos(20, bool), Event()
    with pytest.raises(WorkspaceBusy, match="6 comparisons are waiting"):
        for key in range(7):
            memos.job(key, "", lambda _: gate.wait())
    gate.set()
