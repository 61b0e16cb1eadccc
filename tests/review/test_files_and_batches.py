import io
import shutil
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from sqlalchemy import update

from govharvest.workspace import schema
from govharvest.workspace import shelves as stored_shelves
from govharvest.workspace.folder import open_workspace
from tests.support.children import quick_children
from tests.support.commands import AGENCY, InProcess, write_files
from tests.support.desk import browsing, serious_violations, served
from tests.support.pdfs import PROSE, make_pdf

REPORTS = ("fog", "ice", "silt")


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    command = InProcess(tmp_path_factory.mktemp("files"))
    files = {
        f"{name}.pdf": make_pdf(
            [(f"{name.title()} in the Outer Basin", 22, "bold"), AGENCY, f"Technical Report {number}"],
            *([f"{name} {page}", *PROSE[number:]] for page in range(3)),
        )
        for number, name in enumerate(REPORTS)
    }
    files["broken 100%.pdf"] = b"%PDF-1.4\nnothing follows"
    files["contact.html"] = (
        "<title>Contact &lt;b&gt; us</title><h1>Contact &lt;b&gt; us</h1><p>Call the front desk.</p>"
    )
    command.run(write_files(command.folder / "site", files))
    for name in REPORTS[:2]:
        command("decide", command.folder / "site" / f"{name}.pdf", "--as", "accepted", "-w", command.workspace)
    return command.workspace


@pytest.fixture
def command(harvested, tmp_path):
    shutil.copytree(harvested, tmp_path / "workspace")
    return InProcess(tmp_path)


@pytest.fixture
def client(command):
    with quick_children(), served(command.workspace) as client:
        yield client


def listed(client, outcome, **query):
    return client.get("/api/files", params={"outcome": outcome, **query}).json()


def names(page):
    return [unquote(each["url"]).rpartition("/")[2] for each in page["items"]]


@pytest.mark.postgresql
def test_files_are_paged_searched_and_counted(command, client, monkeypatch):
    for narrowed in ({}, {"agency": AGENCY}):
        first = listed(client, "in", limit=2, **narrowed)
        second = listed(client, "in", limit=2, after=first["next"], **narrowed)
        assert (names(first), names(second)) == (["fog.pdf", "ice.pdf"], ["silt.pdf"])
        assert (first["previous"], second["next"]) == (None, None)
        assert listed(client, "in", limit=2, before=second["previous"], **narrowed) == first
    assert names(listed(client, "in", q="ICE.p")) == ["ice.pdf"]
    assert names(listed(client, "in", q="i_e.pdf")) == []
    assert names(listed(client, "failed", q="broken 100")) == ["broken 100%.pdf"]
    monkeypatch.setattr(stored_shelves, "MOST_COUNTED", 2)
    page = client.get("/files?outcome=out").text
    assert "Contact &lt;b&gt; us" in page
    assert page.count("+</span>") == 1
    ice = first["items"][1]["id"]
    with open_workspace(command.workspace) as opened, opened.database.writing() as connection:
        connection.execute(update(schema.file).where(schema.file.c.id == ice).values(fetch_problem="it timed out"))
    assert (names(listed(client, "unfetched")), names(listed(client, "in"))) == (["ice.pdf"], ["fog.pdf", "silt.pdf"])
    assert "could not be fetched: it timed out" in client.get(f"/files/{ice}").text
    bad = ("/files/999", "/files?outcome=x", "/files?agency=x", "/api/why?url=silt.pdf")
    assert [client.get(each).status_code for each in bad] == [404, 422, 400, 400]


def test_overruling_is_all_or_none_and_is_kept_while_a_run_works(command, client):
    (contact,), (broken,) = (listed(client, outcome)["items"] for outcome in ("out", "failed"))
    typed = {"ruling": "in", "note": "Mine"}
    refused = client.submit("/files?outcome=out", typed | {"ticked": [contact["id"], broken["id"]]})
    assert refused.status_code == 400
    assert [each for each in ("has not been read", 'value="Mine"', " checked") if each not in refused.text] == []
    assert client.submit("/files", typed).status_code == 400
    with open_workspace(command.workspace) as opened, opened.working_on(1, AGENCY):
        reply = client.post("/api/files/overrule", json={"files": [contact["id"]], "scope": "special"}).json()
    assert (reply["applied"], reply["files"][0]["recorded"]) == (False, True)
    assert "1 file was marked “in”" in client.submit(f"/files/{contact['id']}", typed).text
    why = client.get(f"/api/files/{contact['id']}").json()["why"]
    assert [(each["scope"], each["by"], each["note"]) for each in why["labels"]] == [
        ("special", "Ada", None),
        ("in", "Ada", "Mine"),
    ]
    (trace,) = client.get("/api/why", params={"url": why["publication"]["id"]}).json()["traces"]
    assert (trace["state"], trace["url"]) == ("in", contact["url"])


@pytest.mark.postgresql
def test_a_batch_is_made_given_out_and_withdrawn(client):
    name = '../"März"; <b>'
    made = client.submit("/batches", {"name": name, "format": "mrk"})
    assert (made.url.path, "<b>" in made.text) == ("/batches/1", False)
    file = client.get("/batches/1/download")
    assert (
        file.headers["content-disposition"] == "attachment; filename=\"M_rz_b.mrk\"; filename*=UTF-8''M%C3%A4rz_b.mrk"
    )
    assert (file.text.count("=245"), "Silt in" in file.text) == (2, False)
    assert client.get("/api/batches/1/download?format=jsonl").text.count("\n") == 2
    for typed, words in (
        ({"name": "Again"}, "no accepted publication"),
        ({"name": name}, "with other options"),
        ({"name": "a" * 81}, "up to 80"),
        ({"name": "Eight", "format": "csv", "encoding": "marc8"}, "always in Unicode"),
        ({"name": "Odd", "format": "doc"}, "is no format"),
    ):
        refused = client.submit("/batches", typed)
        assert (refused.status_code, words in refused.text, f'value="{typed["name"][:3]}' in refused.text) == (
            400,
            True,
            True,
        )
    rest = client.post("/api/batches", json={"name": "Rest", "holds": "candidates"}).json()
    assert (rest["id"], rest["publications"], rest["by"], rest["recorded"]) == (2, 1, "Ada", True)
    assert client.post("/api/batches/1/withdraw", json={}).json()["withdrawn"]["by"] == "Ada"
    assert [client.get(f"/batches/{id}/download").status_code for id in (1, 2, 3)] == [400, 200, 404]
    assert [each["name"] for each in client.get("/api/batches?offset=1").json()["items"]] == [name]


def test_a_split_batch_is_a_zip_and_its_fates_are_paged(command):
    command("export", "-w", command.workspace, "--format", "marc", "--batch", "May", "--split", "2", "-o", "may.mrc")
    last = command.lines("batches", "show", "May", "-w", command.workspace, "--json")[-1]["id"]
    command("decide", last, "--as", "rejected", "-w", command.workspace)
    with served(command.workspace) as client:
        package = ZipFile(io.BytesIO(client.get("/batches/1/download").content))
        (entry,) = client.get("/api/batches/1?offset=2&limit=1").json()["entries"]
        assert "marked rejected" in client.get("/batches/1").text
    assert package.namelist() == ["May-001.mrc", "May-002.mrc"]
    assert package.read("May-002.mrc") == (command.folder / "may-002.mrc").read_bytes()
    assert (entry["id"], entry["since"][0]["event"]) == (last, "rejected")


def test_in_a_browser(client):
    with browsing() as page:
        page.goto(f"{client.url}/files?outcome=in")
        page.get_by_label("Silt in the Outer Basin").check()
        page.get_by_label("Note").fill("Ask first")
        page.keyboard.press("Enter")  # which must choose no ruling
        page.get_by_role("button", name="Special").click()
        page.get_by_text("1 file was marked “special”").wait_for()
        assert serious_violations(page) == []
        page.get_by_role("link", name="Special 1").click()
        page.get_by_role("link", name="Silt in the Outer Basin").click()
        assert page.get_by_role("listitem").filter(has_text="Ask first").inner_text().startswith("special Ada")
        assert serious_violations(page) == []
        page.goto(f"{client.url}/batches")
        assert serious_violations(page) == []
        page.get_by_label("Name").fill("March")
        page.get_by_role("button", name="Make the batch").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download", exact=True).click()
        assert download.value.suggested_filename == "March.mrc"
        assert serious_violations(page) == []
        page.get_by_text("Withdraw it, if it was never sent").click()
        page.get_by_role("button", name="Withdraw the batch").click()
        page.get_by_text("“March” is withdrawn").wait_for()
