"""The manual keeps up with the product."""

import re
from pathlib import Path

import pytest
import typer.main

from govharvest import errors
from govharvest.cli import app
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.settings_file import read_settings

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COMMANDS = (ROOT / "docs/commands.md").read_text(encoding="utf-8")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix}{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


@pytest.mark.parametrize(
    ("name", "command"),
    dict(commands(typer.main.get_command(app))).items(),
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_command_and_option_is_documented(name, command):
    (section,) = (each for each in COMMANDS.split("\n## ")[1:] if name in re.split(", | and ", each.partition("\n")[0]))
    options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
    assert options
    assert [option for option in options if option not in section] == []


def test_every_exit_status_and_outcome_is_documented():
    statuses = {kind.status for kind in errors.GovharvestError.__subclasses__()}
    assert statuses <= {int(number) for number in re.findall(r"(?m)^\| (\d+) \|", COMMANDS)}
    assert [each for each in Outcome if f"`{each}`" not in COMMANDS] == []


def test_links_between_pages_lead_somewhere():
    links = [
        (page, *found) for page in PAGES for found in re.findall(r"\]\(([\w./-]*)(#[\w-]+)?\)", page.read_text("utf-8"))
    ]
    assert len(links) > 20
    for page, path, anchor in links:
        text = (page.parent / path if path else page).read_text("utf-8", "replace")  # it may be a picture
        headings = {
            "#" + "-".join(re.findall(r"[\w-]+", line.lower())) for line in text.splitlines() if line.startswith("#")
        }
        assert not anchor or anchor in headings, (page.name, path, anchor)


def test_the_example_settings_are_valid(tmp_path):
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/workspace.md").read_text("utf-8"))
    (tmp_path / "example.toml").write_text(example)
    assert read_settings(tmp_path / "example.toml").agency("HSB").seeds
