"""Extractors as plug-ins and as outside programs, through the command."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import govharvest as package
from engine.entities.built_in import BUILT_IN
from tests.support import plugins
from tests.support.commands import Govharvest, eventually, write_files

pytestmark = pytest.mark.in_process
LEAVING = "import os, time; child = os.fork(); open('child', 'w').write(str(child)) if child else time.sleep(90)"
MANUAL = (Path(__file__).resolve().parents[2] / "docs/plug-ins.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(plugins.install(tmp_path / "site"))


def configure(govharvest, text, *, keep=()):
    """Without the built-in extractors, which would only take time."""
    off = (name for name in BUILT_IN if name not in keep and f"[extractor.{name}]" not in text)
    settings = "".join(f"[extractor.{name}]\nenabled = false\n" for name in off) + text
    (govharvest.folder / "settings.toml").write_text(settings)


def entities(govharvest, *arguments, **files):
    write_files(govharvest.folder, files)
    return govharvest.lines("entities", *files, *arguments, "--settings", "settings.toml", "--workers", 1, "--json")


def fared(line):
    return {name: each["status"] for name, each in line["extractors"].items()}


def cached(line):
    return [name for name, each in line["extractors"].items() if each["cached"]]


def test_the_public_api_is_what_the_manual_names():
    assert package.__all__ == ["Extractor", "Filter", "Ruling", "Source", "TryAgain", "Unreadable", "__version__"]
    assert [name for name in package.__all__[:-1] if f"`{name}`" not in MANUAL] == []


def test_the_manuals_plug_in_is_installed_and_runs_only_when_switched_on(tmp_path, monkeypatch):
    code, project, settings = re.findall(r"(?s)```(?:python|toml)\n(.*?)```", MANUAL)[:3]
    assert len((code + project + settings).splitlines()) <= 30
    write_files(tmp_path / "acronyms", {"govharvest_acronyms.py": code, "pyproject.toml": project})
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"
    pip = sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "more", tmp_path / "acronyms"
    subprocess.run(pip, check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "more"))
    write_files(tmp_path, {"a.txt": "We asked the Harbor Survey Bureau (HSB) for charts.", "on.toml": settings})
    real = Govharvest(tmp_path)
    assert 'No extractor "acronyms" is switched on' in real.error("entities", "a.txt", "--only", "acronyms", status=2)
    (line,) = real.lines("entities", "a.txt", "--settings", "on.toml", "--only", "acronyms", "--workers", 1, "--json")
    assert line["results"] == {"acronyms": {"HSB": "Harbor Survey Bureau"}}
    assert list(line["extractors"]) == ["reading", "sections", "acronyms"]


def test_they_run_in_order_and_each_gets_its_own_copy_of_a_result(govharvest):
    configure(govharvest, "[extractor.count]\n[extractor.Words]\n")
    (line,) = entities(govharvest, a="high tide today")
    assert list(line["results"].items()) == [("words", ["high", "tide", "today"]), ("count", 3)]
    assert (line["scholarly"], line["references"]) == (None, [])


def test_a_filter_stops_its_dependants_and_theirs_but_no_other(govharvest):
    configure(govharvest, '[extractor.tidal]\n[extractor.words]\nneeds = "tidal"\n[extractor.count]\n[extractor.moody]')
    passed, stopped = entities(govharvest, a="high tide", b="dry land")
    assert set(fared(passed).values()) == {"done"}
    assert fared(stopped) == {"tidal": "filtered", "moody": "done", "words": "skipped", "count": "skipped"}
    assert stopped["extractors"]["count"]["reason"] == '"tidal" did not pass it'
    assert stopped["results"]["tidal"] == {"passed": False, "reasons": ["no tide"]}


def test_whatever_a_plug_in_does_it_costs_its_own_result(govharvest):
    log = f"options = {{ log = '{govharvest.folder / 'log'}' }}"
    tables = f"[extractor.words]\n{log}\n[extractor.moody]\n[extractor.after]\n[extractor.lenient]"
    configure(govharvest, tables)
    reasons = {
        f"die {govharvest.folder / 'child'}": "its process died (exit status 9)",
        "exit": "it raised SystemExit: 3",
        "raise": "it raised KeyError: 'tide",
        "refuse": "it has no scale",
        "odd": "its result cannot be used: a set is not a JSON value",
        "escape": 'it raised ValueError: "../outside.txt" cannot name a file',
        "peek": 'it raised LookupError: there is no result of "words"; name it in `needs`',
    }
    *troubled, calm = entities(govharvest, **{f"file{at}": text for at, text in enumerate([*reasons, "calm"])})
    for line, reason in zip(troubled, reasons.values(), strict=True):
        assert fared(line) == {"words": "done", "moody": "failed", "after": "skipped", "lenient": "done"}
        assert line["extractors"]["moody"]["reason"].startswith(reason)
        assert line["results"]["lenient"] is False
    assert re.search(r"\(plugins\.py, line \d+\)$", troubled[-1]["extractors"]["moody"]["reason"])
    assert calm["results"] == {"words": ["calm"], "moody": "calm", "after": "CALM", "lenient": True}
    assert len((govharvest.folder / "log").read_text().splitlines()) == len(reasons) + 1  # none ran twice
    await_the_end_of(govharvest.folder / "child")


def await_the_end_of(note):
    def has_ended():
        try:
            return psutil.Process(int(note.read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(has_ended)


@pytest.mark.parametrize(("text", "seconds"), [("hang child", 3), ("spin", 0.1)])
def test_one_that_hangs_is_ended_with_its_children(govharvest, text, seconds):
    configure(govharvest, f"[extractor.moody]\nseconds = {seconds}\n[extractor.lenient]")
    (line,) = entities(govharvest, a=text.replace("child", str(note := govharvest.folder / "child")))
    assert fared(line) == {"moody": "failed", "lenient": "done"}
    assert line["extractors"]["moody"]["reason"] == f"it took longer than the limit of {seconds} seconds"
    if "child" in text:
        await_the_end_of(note)


@pytest.mark.parametrize(("times", "status"), [(1, "done"), (9, "failed")])
def test_one_that_runs_out_of_memory_is_tried_once_more_in_a_fresh_worker(govharvest, times, status):
    hoarder = f"[extractor.hoarder]\noptions = {{ log = '{govharvest.folder / 'log'}', times = {times} }}"
    configure(govharvest, f"[reading]\nmemory_mb = 400\n{hoarder}\n[extractor.words]")
    (line,) = entities(govharvest, a="tide")
    assert fared(line) == {"hoarder": status, "words": "done"}
    assert (govharvest.folder / "log").read_text() == ".."
    assert status == "done" or line["extractors"]["hoarder"]["reason"].endswith("than the limit of 400 MB")


def test_a_worker_retires_in_spite_of_a_plug_ins_thread_and_the_next_has_time_to_load_it(govharvest, monkeypatch):
    monkeypatch.setattr("engine.runner._TASKS_A_WORKER", 1)
    configure(govharvest, "[extractor.slow-starter]")
    assert entities(govharvest, a="tide")[0]["results"] == {"slow-starter": "ready"}


def test_nothing_is_kept_of_a_file_that_changes_meanwhile(govharvest):
    configure(govharvest, "[extractor.moody]")
    for _ in range(2):
        assert entities(govharvest, "-o", "out", a="rewrite")[0]["error"] == "it changed while it was being read"


def test_what_reads_a_filters_ruling_is_made_again_when_that_changes(govharvest):
    for word, passed in (("tide", True), ("ice", False)):
        configure(govharvest, f'[extractor.tidal]\noptions = {{ word = "{word}" }}\n[extractor.lenient]')
        assert entities(govharvest, "-o", "out", a="tide")[0]["results"]["lenient"] is passed


def test_a_damaged_result_is_made_again(govharvest):
    configure(govharvest, "[extractor.words]\n[extractor.count]")
    (first,) = entities(govharvest, "-o", "out", a="high tide")
    with closing(sqlite3.connect(govharvest.folder / "out/.cache/results.sqlite")) as connection, connection:
        connection.execute("UPDATE extraction SET result = x'00ff' WHERE extractor = 'words'")
    (again,) = entities(govharvest, "a", "-o", "out")
    assert (again["results"], cached(again)) == (first["results"], [])


def test_a_run_of_one_extractor_leaves_the_output_of_the_others(govharvest):
    configure(govharvest, "[extractor.words]\n[extractor.moody]")
    (line,) = entities(govharvest, "-o", "out", a="high tide")
    before = json.loads((index := govharvest.folder / line["folder"] / "entities.json").read_text())
    entities(govharvest, "a", "-o", "out", "--only", "moody")
    assert json.loads(index.read_text()) == before
    assert before["extractors"]["words"] == {"status": "done", "reason": None}
    assert (index.parent / "words/first.txt").exists()


def test_a_file_that_a_person_has_changed_is_left_alone(govharvest):
    configure(govharvest, "[extractor.words]")
    (line,) = entities(govharvest, "-o", "out", a="high tide")
    (written := govharvest.folder / line["files"][0]).write_text("corrected")
    for _ in range(2):
        again = govharvest("entities", "a", "-o", "out", "--settings", "settings.toml")
        assert (written.read_text(), "first.txt has been changed" in again.stderr) == ("corrected", True)
    written.unlink()
    entities(govharvest, "a", "-o", "out")
    assert written.read_text() == "high"


def test_a_plug_ins_results_are_searched_until_they_are_forgotten(govharvest):
    govharvest("init", *(place := ("--workspace", "w")))
    configure(govharvest, "[extractor.moody]")
    entities(govharvest, *place, a="tide")
    assert len(govharvest.lines("search", "calm", *place, "--json")) == 1
    assert [cached(line) for line in entities(govharvest, *place)] == [["moody"]]  # with its loose files
    assert "1 result forgotten" in govharvest("entities", "--forget", "--only", "moody", *place).stderr
    assert govharvest.lines("search", "calm", *place, "--json") == []


def test_results_are_cached_by_content_version_and_options(govharvest):
    tables = "[extractor.words]\n{}\n[extractor.count]\n[extractor.moody]\n"
    configure(govharvest, tables.format(""))
    first, copy = entities(govharvest, "-o", "out", a="high tide", b="high tide")
    assert sorted(map(len, (cached(first), cached(copy)))) == [0, 3]
    assert first["results"] == copy["results"]
    configure(govharvest, tables.format("options = { any = 1 }"))
    (line,) = entities(govharvest, "a", "-o", "out")
    assert cached(line) == ["moody"]
    assert (govharvest.folder / line["folder"] / "words/first.txt").read_text() == "high"
    assert cached(entities(govharvest, "-o", "out", a="low tide")[0]) == []
    plugins.install(govharvest.folder / "site", version="2")
    assert cached(entities(govharvest, "a", "-o", "out")[0]) == []


def test_only_a_fault_of_the_file_is_cached_and_what_did_without_a_result_is_made_again(govharvest):
    configure(govharvest, "[extractor.moody]\n[extractor.lenient]\n[extractor.words]")
    entities(govharvest, "-o", "out", a="raise", b="refuse")
    raised, refused = entities(govharvest, "a", "b", "-o", "out")
    assert (cached(raised), sorted(cached(refused))) == (["words"], ["lenient", "moody", "words"])


def test_the_time_and_failures_of_each_are_reported(govharvest):
    govharvest("init", "--workspace", "w")
    configure(govharvest, "[extractor.moody]\n[extractor.after]")
    write_files(govharvest.folder / "in", {"a": "refuse", "b": "calm", ".hidden": "calm"})
    options = "--workspace", "w", "--settings", "settings.toml"
    errors = govharvest("entities", "in", *options, "--workers", 1).stderr
    assert re.search(r"moody +1 +0 +0 +1 +0 +\d+\.\d\nafter +1 +0 +1 +0 +0", errors)
    assert '"moody" failed on 1 file: it has no scale.' in errors
    listed = {line["name"]: line for line in govharvest.lines("extractors", *options, "--json")}
    assert {key: listed["moody"][key] for key in ("enabled", "provider", "done", "failed", "time_limit")} == {
        "enabled": True,
        "provider": "harbor-plug-ins",
        "done": 1,
        "failed": 1,
        "time_limit": 30,
    }
    assert (listed["after"]["needs"], listed["broken"]["enabled"], listed["header"]["enabled"]) == (
        ["moody"],
        False,
        False,
    )
    assert "moody (harbor-plug-ins): on" in govharvest("extractors", *options).stdout


def test_what_takes_a_built_in_ones_place_must_have_its_form(govharvest):
    table = '[extractor.references]\nplugin = "fixed"\noptions = {{ result = [{{ text = "Tides.", year = {} }}] }}'
    configure(govharvest, table.format(1999))
    ((reference,),) = (line["references"] for line in entities(govharvest, a="tide"))
    assert (reference["text"], reference["year"], reference["mentions"]) == ("Tides.", 1999, [])
    configure(govharvest, table.format('"soon"'))
    (line,) = entities(govharvest, "a")
    assert "not in the form of \"references\" (result[0]['year']" in line["extractors"]["references"]["reason"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("[extractor.wrods]", 'no plug-in "wrods" is installed; use "words"'),
        ("[extractor.count]", '"count" needs "words", which is not switched on'),
        ('[extractor.count]\n[extractor.words]\nneeds = ["count"]', "wait for one another"),
        ("[extractor.broken]", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("[extractor.stranger]", "pathlib:Path is not a subclass"),
        ("[extractor.misnamed]", "its `name` is 'words', and must be"),
        ('[extractor.text]\nplugin = "words"', "another name"),
        ("[extractor.tabels]\nenabled = false", 'no such extractor; use "tables"'),
        ('[extractor.references]\ncommand = ["wc"]', 'it needs output = "json"'),
        ("[extractor.fixed]", "(harbor-plug-ins) cannot be used: it needs the option `result`"),
        ("[extractor.dies-at-once]", "its process died (exit status 4)"),
        ("[extractor.words]\nsecnds = 3", '"secnds" is not a setting in [extractor.words]; use seconds'),
        ("[extractor.words]\nfilter = true", "go only with a `command`"),
        ('[extractor."../up"]', "cannot name an extractor"),
        ('[extractor.x]\ncommand = "wc -w"', "must be a list of the program and each argument"),
        ('[extractor.x]\ncommand = ["no-such-program"]', 'there is no program "no-such-program"'),
        ('[extractor.x]\ncommand = ["wc"]\noutput = "xml"', "must be one of text, lines, json"),
        ("[extractor.grobid]", "[grobid] has no url"),
    ],
)
def test_faulty_settings_are_refused_before_any_file_is_read(govharvest, settings, complaint):
    configure(govharvest, settings)
    assert complaint in govharvest.error("entities", "a", "--settings", "settings.toml", "--workers", 1, status=3)


def test_two_packages_may_not_claim_one_name(govharvest):
    plugins.install(govharvest.folder / "site", "rival", points={"words": "tests.support.plugins:Moody"})
    configure(govharvest, "[extractor.words]")
    assert "each have a plug-in" in govharvest.error("entities", "a", "--settings", "settings.toml", status=3)


def program(name, code, *arguments, more=""):
    return f"[extractor.{name}]\ncommand = {json.dumps([sys.executable, '-IS', '-c', code, *arguments])}\n{more}\n"


def test_a_program_is_wrapped_by_its_settings_alone(govharvest):
    copy = "import sys, shutil; shutil.copy(sys.argv[1], sys.argv[2] + '/My Copy.TXT'); print(sys.argv[1][-12:])"
    configure(
        govharvest,
        program("copy", copy, "{file}", "{out}", more='output = "lines"')
        + program(
            "echo", "import sys; print(open(sys.argv[1]).read())", "{results}", more='output="JSON"\nneeds="copy"'
        )
        + program("tidal", "import sys; sys.exit('tide' not in open(sys.argv[1]).read())", "{text}", more="filter=true")
        + program("upper", "print(input().upper(), end='')", more='needs = ["tidal"]'),
        keep=["reading"],
    )
    name = "$(touch pwned); --help"
    passed, stopped = entities(govharvest, "-o", "out", **{name: "high tide", "b": "dry land"})
    assert passed["results"] == {
        "copy": ["document.txt"],
        "echo": {"copy": ["document.txt"]},
        "tidal": {"passed": True, "reasons": []},
        "upper": "HIGH TIDE",
    }
    assert (govharvest.folder / passed["folder"] / "copy/my-copy.txt").read_text() == "high tide"
    assert (fared(stopped)["tidal"], fared(stopped)["upper"]) == ("filtered", "skipped")


def test_a_programs_failures_are_told_and_a_changed_script_runs_again(govharvest):
    script = f"[extractor.script]\ncommand = {json.dumps([sys.executable, '-IS', 'script.py'])}\n"
    configure(
        govharvest,
        program("fails", "import sys; sys.exit('no chart')")
        + program("babbles", "print('{')", more='output = "json"')
        + program("sleeps", "import time; time.sleep(60)", more="seconds = 0.3")
        + program("leaves", LEAVING)
        + script,
    )
    (govharvest.folder / "script.py").write_text("print(1)")
    (line,) = entities(govharvest, "-o", "out", a="tide")
    reasons = {name: (each["reason"] or "").partition(" (")[0] for name, each in line["extractors"].items()}
    assert reasons == {
        "fails": "it ended with status 1: no chart",
        "babbles": "what it printed is not JSON",
        "sleeps": "it took longer than the limit of 0.3 seconds",
        "script": "",
        "leaves": "",
    }
    await_the_end_of(govharvest.folder / "child")
    (govharvest.folder / "script.py").write_text("print(2)")
    assert entities(govharvest, "a", "-o", "out", "--only", "script")[0]["results"]["script"].strip() == "2"


@pytest.mark.parametrize("how", ["--stop", "terminate", "kill"])
def test_a_batch_that_is_stopped_goes_on_and_repeats_nothing(govharvest, monkeypatch, how):
    folder, names = govharvest.folder, [f"file{number}" for number in range(6)]
    monkeypatch.setenv("PYTHONPATH", f"{folder / 'site'}:{Path(plugins.__file__).parents[2]}")
    configure(govharvest, f"[extractor.gated]\noptions = {{ log = '{folder / 'log'}' }}")
    write_files(folder / "in", {name: name for name in names})
    arguments = "entities", "in", "-o", "out", "--settings", "settings.toml", "--workers", 1, "--json"
    with Govharvest(folder).start(*arguments) as first:
        eventually(lambda: len(list(folder.glob("out/*/entities.json"))) == 2)
        eventually(lambda: len((folder / "log").read_text().splitlines()) == 3)
        if how == "--stop":
            assert "already" in govharvest.error(*arguments, status=6)
            assert "It will stop" in govharvest("entities", "--stop", "-o", "out").stderr
        else:
            getattr(first, how)()
            eventually(lambda: (line := first.stderr.readline()) == "" or "Finishing" in line)
        (folder / "gate").touch()
        errors = first.stderr.read()
        first.stdout.read()
    if how != "kill":
        assert first.returncode == 12
        assert re.search(r"Stopped after [34] of 6 files; the same command goes on from here", errors)
    lines = govharvest.lines(*arguments)
    assert sorted(fared(line)["gated"] for line in lines) == [*["done"] * 5, "failed"]
    calls = (folder / "log").read_text().splitlines()
    assert len(set(calls)) == 6
    assert len(calls) == (7 if how == "kill" else 6)  # a kill loses the file in hand
    assert [fared(line)["gated"] for line in govharvest.lines(*arguments)] == ["done"] * 6  # the next batch tries again
    assert "No batch" in govharvest("entities", "--stop", "-o", "out").stderr
