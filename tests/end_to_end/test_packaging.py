"""What is shipped."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pymarc
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def pinned(lock):
    return dict(re.findall(r"(?m)^([\w.-]+)==([^\s;]+)", (ROOT / lock).read_text()))


@pytest.mark.parametrize("lock", ["requirements.txt", "requirements-dev.txt"])
def test_a_lock_file_satisfies_the_project_and_names_no_address(lock):
    versions = pinned(lock)
    for wanted in map(Requirement, PROJECT["project"]["dependencies"]):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier
    assert "://" not in (ROOT / lock).read_text()


def test_the_tests_run_on_the_versions_that_users_get():
    assert pinned("requirements.txt").items() <= pinned("requirements-dev.txt").items()


@pytest.mark.in_process
def test_the_wheel_holds_every_file_and_its_demo_works_outside_the_checkout_and_can_be_repeated(govharvest, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    with zipfile.ZipFile(wheel) as package:
        package.extractall(installed)
    packages = [path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name != "scripts"]
    sources = [
        path for name in packages for path in (ROOT / name).rglob("*") if path.is_file() and path.suffix != ".pyc"
    ]
    assert [path for path in sources if not (installed / path.relative_to(ROOT)).exists()] == []

    def python(*arguments):
        variables = os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": ""}
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=variables, capture_output=True, text=True, check=True
        ).stdout

    assert python("-c", "import govharvest; print(govharvest.__file__)").startswith(str(installed))
    assert "13 new" in python("-m", "govharvest", "demo")
    assert "0 documents read" in govharvest("demo").stdout
    records = list(pymarc.MARCReader((tmp_path / "govharvest-demo/candidates.mrc").read_bytes()))
    assert len(records) == 12
    assert len(govharvest.lines("export", "-w", "govharvest-demo", "--format", "jsonl", "--status", "all")) == 13
