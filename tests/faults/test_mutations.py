"""A sound file that is changed at random still works, or is refused in one sentence that names it.

GOVHARVEST_MUTATIONS=5000 tries so many of each kind.
"""

import os
import re
import shutil
import socket
from itertools import count, islice

import pytest

from govharvest.pipeline.faults import translated
from tests.faults.kinds import KINDS, LOCAL_SETTINGS
from tests.support.commands import AGENCY, InProcess, write_files
from tests.support.pdfs import make_report

MUTATIONS = int(os.environ.get("GOVHARVEST_MUTATIONS", 30))
PYTHONS_WORDS = re.compile(r"Unexpected [A-Z]|Traceback|\w+Error\b|Errno|NoneType|sys\.|codec|XML_PARSE")
# Nothing listens there, and nothing is asked of it: recipes are refused before the crawl begins.
CRAWLED = f'[[agency]]\nname = "{AGENCY}"\nseeds = ["http://127.0.0.1:9/"]\nrecipes = ["recipes.toml"]\n'


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **_: pytest.fail(f"{given} was looked up"))


def refusal(kind, path):
    try:
        kind.use(path)
    except Exception as error:
        return str(translated(error))
    return None


def assert_plain(sentence, path):
    assert path.name in sentence and sentence.endswith("."), sentence
    assert not PYTHONS_WORDS.search(sentence), sentence


def mutants(kind, folder, *, are_refused):
    for seed in count():
        sentence = refusal(kind, path := kind.write(folder / str(seed), seed)) or ""
        if bool(sentence) == are_refused and "is not a WARC" not in sentence:  # `run` would take that for a document
            yield path


@pytest.fixture
def command(tmp_path):
    write_files(tmp_path, {"in/silt.pdf": make_report("Silting of the outer harbor")})
    write_files(tmp_path / "workspace", {"govharvest.toml": LOCAL_SETTINGS, "scope.toml": "", "grouping.toml": ""})
    return InProcess(tmp_path)


def put(command, kind, path):
    return write_files(command.workspace, {kind.name: path.read_bytes()}) / kind.name


@pytest.mark.parametrize("name", KINDS)
def test_it_works_or_is_refused_plainly(tmp_path, name):
    kind, refused = KINDS[name], 0
    for seed in range(MUTATIONS):
        if sentence := refusal(kind, path := kind.write(tmp_path / f"seed-{seed}", seed)):
            assert_plain(sentence, path)
            refused += 1
        shutil.rmtree(tmp_path / f"seed-{seed}")
    assert 0 < refused < MUTATIONS


@pytest.mark.parametrize("name", [name for name in KINDS if name != "settings"])
def test_a_command_ends_with_that_sentence_and_its_status(command, name):
    kind = KINDS[name]
    if name == "recipes":
        command.configure(CRAWLED)
    for mutant in islice(mutants(kind, command.folder / "mutants", are_refused=True), 2):
        path = put(command, kind, mutant)
        if name == "MARC":
            arguments = "catalog", "load", path, "--workspace", command.workspace
        else:
            arguments = command.run_arguments(*{"WARC": [path], "WACZ": [path], "recipes": []}.get(name, ["in"]))
        status, _, errors = command.execute(*arguments)
        assert status == kind.status, errors
        assert_plain(next(line for line in errors.splitlines() if path.name in line and line[-3:] != "..."), path)
        assert not PYTHONS_WORDS.search(errors)


def test_a_run_and_an_export_use_one_of_each_that_was_not_refused(command):
    names = [name for name in KINDS if name not in ("settings", "recipes", "XML template")]
    paths = {
        name: put(command, KINDS[name], next(mutants(KINDS[name], command.folder / name, are_refused=False)))
        for name in names
    }
    command.run("in", paths["WARC"], paths["WACZ"], "--catalog", paths["MARC"])
    assert command.export()["silt.pdf"]["title"] == "Silting of the outer harbor"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[reading]\nseconds_per_file = 1e308", "seconds_per_file in [reading]"),
        (f"[crawl]\ndelay = 1{'0' * 400}", "delay in [crawl]"),
        (f"[crawl]\ndelay = {'9' * 5000}", "more digits than the limit"),
        ('[scope]\nrules = ["a\\u0000"]', "rules in [scope]"),
        ('[scope]\nrules = ["~nobody-here"]', "~nobody-here: the file cannot be read"),
    ],
    ids=lambda each: each[:30],
)
def test_settings_that_python_itself_cannot_take(command, text, cause):
    command.configure(text)
    assert cause in command.error(*command.run_arguments("in"), status=3)
