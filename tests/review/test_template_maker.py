import shutil

import pytest

from tests.support.children import quick_children
from tests.support.commands import InProcess, write_files
from tests.support.desk import served
from tests.support.pdfs import make_report
from tests.support.series import NOTES

TITLE = "Spring tides of the inner basin"
GREEDY = '[[rule]]\nname = "any"\nboost = true\n[[rule]]\nfield = "title"\nvalue = "Notes on the Harbor Survey"\n'


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    """A report is accepted as it was read, and the third note with its title corrected."""
    command = InProcess(tmp_path_factory.mktemp("maker"))
    command.run(write_files(command.folder / "site", NOTES | {"silt.pdf": make_report("Silt in the Outer Basin")}))
    ids = {name: line["id"] for name, line in command.export().items()}
    decisions = [{"id": ids["silt.pdf"]}, {"id": ids["note-3.pdf"], "fields": {"title": TITLE, "subtitle": None}}]
    with served(command.workspace) as client:
        body = {"decisions": [each | {"state": "accepted"} for each in decisions]}
        client.post("/api/decisions", json=body).raise_for_status()
    return command.folder, ids


@pytest.fixture(scope="module")
def client(harvested):
    with quick_children(), served(harvested[0] / "workspace") as client:
        yield client


@pytest.fixture
def command(harvested, tmp_path):
    shutil.copytree(harvested[0], tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*-shm"))
    return InProcess(tmp_path)


def test_picked_lines_give_a_template_with_its_results(client, harvested):
    sample = harvested[1]["note-1.pdf"]
    assert 'value="title:1:2"' in client.get("/templates/new", params={"publication": sample}).text
    page = client.submit("/templates/propose", {"publication": sample, "pick": ["", "title:1:2"]}).text
    assert "fits 2 of 2" in page
    assert f"<ins>{TITLE}</ins>" in page
    assert ">mends<" in page
    assert "spoils 0 of 2" in page


def test_a_template_that_spoils_is_not_saved_and_the_form_comes_back(client, harvested):
    reply = client.submit("/templates/save", {"name": "greedy", "text": GREEDY})
    assert reply.status_code == 409
    assert f"would spoil the accepted publication {harvested[1]['silt.pdf']}" in reply.text
    assert "Notes on the Harbor Survey" in reply.text.partition("<textarea")[2].partition("</textarea>")[0]
    assert not (harvested[0] / "workspace" / "metadata").exists()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"name": "../govharvest"}, 400, "cannot be a template's name"),
        ({"name": "memorandum"}, 409, "already a template"),
        ({"name": "memorandum", "replaces": "stale"}, 409, "has changed since"),
        ({"text": "[[rule]]\nfield = 'titel'"}, 422, "The template, line 2: there is no field 'titel'"),
        ({"text": f"id = 'memorandum'\n{GREEDY}"}, 422, "take the id out"),
        ({"text": "enabled = false"}, 422, "no shipped template 'mine'"),
        ({"text": '<!DOCTYPE a [<!ENTITY b SYSTEM "govharvest.toml">]><structdef>&b;</structdef>'}, 422, "no DOCTYPE"),
    ],
)
def test_what_cannot_be_saved(client, harvested, body, status, cause):
    reply = client.post("/api/templates", json={"name": "mine", "text": GREEDY} | body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    assert not (harvested[0] / "workspace" / "metadata").exists()


def test_series_that_want_a_template_lead_to_the_maker(client, harvested):
    assert "No series was found among 0 untrusted documents" in client.submit("/templates/suggest").text
    page = client.submit("/templates/suggest", {"trusted_too": "true"}).text
    assert "Harbor Survey Bureau Tide Note #" in page
    assert f"/templates/new?publication={harvested[1]['note-1.pdf']}" in page


def test_the_command_saves_a_template_that_can_be_edited_again(command, harvested):
    making = "templates", "make", harvested[1]["note-1.pdf"], "--field", "title=Slack water at the bar"
    (made,) = command.lines(*making, "--name", "tide-note", "-w", command.workspace, "--json")
    assert [each["fits"] for each in made["similar"]] == [True, True]
    assert command.export()["note-1.pdf"]["title"] == "Slack water at the bar"
    assert "--replace" in command.error(*making, "--name", "tide-note", "-w", command.workspace, status=11)
    with quick_children(), served(command.workspace) as client:
        saved = client.get("/api/templates").json()["items"][0]
        assert saved["version"] in client.get("/templates/edit?name=tide-note").text
        body = {"name": "tide-note", "text": f"enabled = false\n{saved['text']}", "replaces": saved["version"]}
        assert client.post("/api/templates", json=body | {"anyway": True}).json()["spoiled"] == 1
    assert command.export()["note-1.pdf"]["title"] != "Slack water at the bar"


def test_accepted_publications_are_a_labelled_set(command):
    making = "templates", "make", "site/note-1.pdf", "--field", "title=Slack water at the bar", "--name", "tide-note"
    command(*making, "--like", "site/note-2.pdf", "--output", "made.toml")
    assert "there already" in command.error(*making, "--output", "made.toml", status=11)
    write_files(command.folder, {"greedy.toml": GREEDY})
    drafts = "--template", "made.toml", "--template", "greedy.toml"
    made, greedy, *_ = command.lines("templates", "test", "--accepted", "-w", "workspace", *drafts, "--json", status=7)
    assert (made["template"], made["fits"], made["right"], greedy["greedy"]) == ("tide-note", 1, 1, True)
    assert "2 documents have a title" in command.error("train", "--accepted", "-w", "workspace", status=3)
    assert "--workspace" in command.error("train", "--accepted", status=2)
