"""Changing the scope rules: drafts, trials and versions, through the pages, the API and the commands."""

import html
import re
import shutil
import tomllib

import pytest

from govharvest.errors import BadInput
from govharvest.pipeline.scoping import editing
from govharvest.pipeline.scoping.drafts import Draft, rules_with
from govharvest.workspace.folder import open_workspace
from tests.support.children import quick_children
from tests.support.commands import InProcess, write_files
from tests.support.desk import browsing, serious_violations, served
from tests.support.pdfs import make_report

BAN = '[rules.local-ban]\nmeans = "Banned"\nveto = true\nwhen = { field = "title", phrases = "report" }\n'
NO_SLIDES = "[rules.slides]\nenabled = false\n"


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("rules"))
    files = {"in/silt.pdf": make_report("Silt <b> Report"), "in/tides.pdf": make_report("Tide Report")}
    write_files(govharvest.folder, files | {"labels.csv": "file,scope\nin/silt.pdf,in\nin/tides.pdf,out\n"})
    govharvest.configure("# Ours.\n[reading]\nworkers = 1\n\n[scope]\n# None yet.\n\n[crawl]\ndelay = 0\n")
    govharvest.run("in")
    govharvest("rules", "import", "labels.csv", "-w", govharvest.workspace)
    return govharvest.workspace


@pytest.fixture
def govharvest(harvested, tmp_path):
    shutil.copytree(harvested, tmp_path / "workspace")
    return InProcess(tmp_path)


@pytest.fixture
def empty(tmp_path):
    with open_workspace(tmp_path / "workspace", create=True) as workspace:
        yield workspace


def form_of(reply):
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', reply.text))
    return hidden | {"text": html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", reply.text, re.S)[1])}


def save(client, text, **more):
    base = client.get("/api/rules/file").json()["base"]
    return client.post("/api/rules/save", json={"text": text, "base": base, **more})


def test_a_rule_is_added_tried_saved_and_taken_back_without_toml(govharvest):
    with quick_children(), served(govharvest.workspace) as client, browsing() as page:
        page.goto(f"{client.url}/rules")
        page.get_by_label("Search the rules").fill("press-release")
        page.get_by_role("button", name="Change press-release", exact=True).press("Enter")
        page.keyboard.type("2.5\n")
        page.get_by_text("The change is in the draft").wait_for()
        page.get_by_label("Phrase").fill("Report")
        page.get_by_label("Its weight").fill("-1000")
        page.keyboard.press("Enter")
        page.get_by_text("+[rules.local-report]").wait_for()
        page.get_by_role("button", name="Try", exact=True).press("Enter")
        page.get_by_role("heading", name="2 of 2 documents would flip").wait_for()
        wrong = page.locator("details", has_text="would turn wrong")
        assert re.fullmatch(r"/files/\d+", wrong.get_by_role("link", name="Silt <b> Report").get_attribute("href"))
        assert "local-report now fires (-1000)" in wrong.inner_text()
        assert not serious_violations(page)
        assert not (govharvest.workspace / "scope-rules.toml").exists()

        page.get_by_label("Note for the history").fill("Too many reports")
        page.keyboard.press("Enter")
        page.get_by_text("scope-rules.toml is saved as version 2.").wait_for()
        page.get_by_role("link", name="History").press("Enter")
        page.get_by_text("Too many reports").wait_for()
        assert not serious_violations(page)
        page.get_by_role("link", name="Go back to version 1").press("Enter")
        page.get_by_role("button", name="Save and apply").press("Enter")
        page.get_by_text("saved as version 3.").wait_for()
        latest, saved, _ = client.get("/api/rules/history").json()["items"]
    assert (latest["restores"], latest["by"], latest["text"]) == (1, "Ada", "")
    assert tomllib.loads(saved["text"])["rules"]["press-release"] == {"weight": 2.5}


def test_the_commands_apply_a_version_and_lose_no_edit_by_hand(govharvest):
    place, own = ("-w", govharvest.workspace, "--json"), govharvest.workspace / "scope-rules.toml"
    write_files(govharvest.folder, {"ban.toml": BAN, "bad.toml": "\n[rules.slides]\nwieght = 1"})
    assert "line 3" in govharvest.error("rules", "save", "bad.toml", *place, status=3)
    (saved,) = govharvest.lines("rules", "save", "ban.toml", "--note", "Why", "--by", "Bo", *place)
    assert (saved["version"], saved["by"], saved["note"], saved["recorded"]) == (2, "Bo", "Why", True)
    assert {each["outcome"] for each in govharvest.files().values()} == {"out"}
    settings = (govharvest.workspace / "govharvest.toml").read_text()
    assert "# Ours." in settings and "# None yet." in settings

    own.write_text(BAN + NO_SLIDES)
    govharvest("rules", "restore", 1, *place)
    assert {each["outcome"] for each in govharvest.files().values()} == {"in"}
    versions = govharvest.lines("rules", "history", *place)
    assert [each["origin"] for each in versions] == ["restored", "found", "saved", "found"]
    assert versions[1]["text"] == BAN + NO_SLIDES and versions[1]["difference"][-1] == "+enabled = false"
    assert "no version 9" in govharvest.error("rules", "restore", 9, *place, status=2)


def test_a_refused_draft_is_kept_and_nothing_is_overwritten(empty):
    with served(empty.root) as client:
        begun = form_of(client.get("/rules"))
        faulty = client.submit("/rules/try", begun | {"text": "\n\n[rules.slides]\r\nweight = 'x'"})
        assert faulty.status_code == 422 and "The draft, line 4" in faulty.text
        assert form_of(faulty)["text"].startswith("\n\n[rules.slides]")
        assert "too small to learn from" in client.submit("/rules/learn", begun).text
        assert "No document is labelled yet" in client.submit("/rules/measure", begun).text

        assert save(client, NO_SLIDES).json()["recorded"] and not save(client, NO_SLIDES).json()["recorded"]
        late = client.submit("/rules/save", begun | {"text": BAN})
        assert late.status_code == 409 and "Ada has saved version 2" in late.text and form_of(late)["text"] == BAN
        assert client.post("/api/rules/history/1/restore", json={"base": begun["base"]}).status_code == 409
        (slides,) = client.get("/api/rules", params={"q": "slides changed"}).json()["items"]
        assert not slides["enabled"]
        agreed = {"later_base": re.search(r'name="later_base" value="([^"]*)"', late.text)[1]}
        assert "saved as version 3" in client.submit("/rules/save", form_of(late) | agreed).text

        (empty.root / "scope-rules.toml").write_text("[broken")
        assert "until this is mended" in client.get("/rules").text
        assert save(client, BAN).json()["version"] == 5


def test_no_file_outside_the_workspace_is_shown_written_or_named_by_a_draft(empty):
    secret = f"# Not for the pages\n{NO_SLIDES}"
    outside = write_files(empty.root.parent, {"theirs.toml": secret}) / "theirs.toml"
    write_files(empty.root, {"govharvest.toml": '[Scope]\nRules = "../theirs.toml"', "scope-rules.toml": "# unused"})
    with served(empty.root) as client:
        assert "Not for the pages" not in client.get("/rules").text
        for name in ("../theirs.toml", str(outside), "govharvest.toml"):
            assert client.get("/api/rules/file", params={"file": name}).status_code == 404
            assert save(client, BAN, file=name).status_code == 404
        for name in ("../theirs.toml", "../absent.toml"):
            refused = client.post("/api/rules/try", json={"text": f'extends = "{name}"'})
            assert "cannot be added to 'extends'" in refused.json()["error"]
        assert save(client, BAN).json()["file"] == "scope-rules-2.toml"
        (empty.root / "scope-rules-2.toml").write_text('extends = "../theirs.toml"\n')
        assert save(client, f'extends = "../theirs.toml"\n{BAN}').json()["recorded"]
    assert outside.read_text() == secret and (empty.root / "scope-rules.toml").read_text() == "# unused"
    assert tomllib.loads(empty.settings_path.read_text())["Scope"]["Rules"] == ["../theirs.toml", "scope-rules-2.toml"]


@pytest.mark.parametrize(
    "text",
    ["", f"# Mine\n{BAN}\n[thresholds]\naccept = 2\n\n{NO_SLIDES}", "[rules]\nslides = { weight = 1 }  # Mine\n"],
)
def test_the_small_forms_write_into_any_usual_layout(empty, text):
    draft = editing.set_weight(empty, Draft(text), "state-or-local", "\N{MINUS SIGN}7")
    draft = editing.switch(empty, draft, "slides", on=True)
    draft = editing.switch(empty, draft, "letter", on=False)
    for _ in range(2):
        draft = editing.add_phrase_rule(empty, draft, "title", 'Tide "tables"', "+3")
    draft = editing.merged(draft, {"format": 1, "thresholds": {"spread": 2.5}})
    loaded = rules_with(empty, draft)
    rules = {rule.id: rule for rule in loaded.rules}
    assert (rules["state-or-local"].weight, rules["state-or-local"].sign_of) == (-7, "federal")
    assert rules.keys() >= {"slides", "local-tide-tables", "local-tide-tables-2"} and "letter" not in rules
    assert loaded.thresholds.spread == 2.5 and ("# Mine" in draft.text) == bool(text)


@pytest.mark.parametrize(
    ("rule", "weight", "cause"), [("slids", "1", "nearest is 'slides'"), ("slides", "nan", "number")]
)
def test_a_small_form_says_what_is_wrong(empty, rule, weight, cause):
    with pytest.raises(BadInput, match=cause):
        editing.set_weight(empty, Draft(""), rule, weight)
