"""The files in deploy/ and their page name only commands, options, settings and files that exist."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import yaml
from typer.main import get_command

from govharvest.cli import app
from govharvest.workspace.settings_file import read_settings

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
COMMAND = get_command(app)


def command_lines():
    options = dict(re.findall(r"^#?(\w+)=(.*)", (DEPLOY / "options.env").read_text(), re.MULTILINE))
    for unit in sorted(DEPLOY.glob("systemd/*.service")):
        (line,) = re.findall(r"^ExecStart=/opt/govharvest/bin/(.*)", unit.read_text().replace("\\\n", ""), re.MULTILINE)
        yield shlex.split(re.sub(r"\$\{?(\w+)\}?", lambda found: options[found[1]], line))
    for service in COMPOSE["services"].values():
        for words in (service.get("command", []), service["healthcheck"]["test"][1:]):
            yield [re.sub(r"\$\{\w+:-(.*)\}", r"\1", word) for word in words]
    page = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")
    for line in re.findall(r"^docker compose (?:run --rm|exec) due (govharvest [^#\n]*)", page, re.MULTILINE):
        yield shlex.split(line)


def lines_of(program):
    return [words[1:] for words in command_lines() if words[:1] == [program]]


@pytest.mark.parametrize("words", lines_of("govharvest"), ids=lambda words: words[0])
def test_every_command_line_is_understood(words):
    command = COMMAND
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    assert command.make_context("govharvest", list(words)).params


def test_dask_understands_its_command_lines_and_has_no_dashboard():
    from distributed.cli.dask_scheduler import main

    assert [main.make_context("dask", words[1:]).params["dashboard"] for words in lines_of("dask")] == [False, False]


def test_the_database_and_the_cluster_are_out_of_reach():
    services = COMPOSE["services"]
    assert {name: each["ports"] for name, each in services.items() if "ports" in each} == {
        "pages": ["127.0.0.1:8765:8765"]
    }
    for name in ("postgres", "dask", "worker"):
        assert all(COMPOSE["networks"][network]["internal"] for network in services[name]["networks"])


def test_the_first_settings_name_the_services(tmp_path):
    (path := tmp_path / "govharvest.toml").write_text((DEPLOY / "stack.toml").read_text())
    settings = read_settings(path)
    assert settings.cluster.scheduler in COMPOSE["services"]["worker"]["command"]
    assert f"warc:{settings.storage.url}:ro" in COMPOSE["services"]["worker"]["volumes"]


def test_a_build_is_given_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    given = re.findall(r"^!(.*)", (DEPLOY / "Containerfile.dockerignore").read_text(), re.MULTILINE)
    assert set(project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]) <= set(given)
    assert all((ROOT / name).exists() for name in given)
