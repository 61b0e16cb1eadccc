"""The real command, in a process of its own."""

import io
import json
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from typer.main import get_command

from govharvest.cli import app
from govharvest.cli.failing import run_to_status
from tests.support.children import quick_children
from tests.support.relocating import before_a_process, url_of
from tests.support.shortcuts import quick_set_up

AGENCY = "Harbor Survey Bureau"
_COMMAND = get_command(app)  # a call of the app would build it anew


@dataclass
class Govharvest:
    folder: Path
    database_url: str = ""  # of a PostgreSQL database for its workspace

    def __post_init__(self):
        if self.database_url:
            self.configure("")

    @property
    def workspace(self):
        return self.folder / "workspace"

    def start(self, *arguments):
        command = [sys.executable, "-m", "govharvest", *map(str, arguments)]
        before_a_process(self.folder, command[3:])
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, encoding="utf-8", **pipes)

    def execute(self, *arguments):
        with self.start(*arguments) as process:
            out, errors = process.communicate()
        return process.returncode, out, errors

    def __call__(self, *arguments, status=0):
        ended_with, out, errors = self.execute(*arguments)
        assert ended_with == status, errors
        assert "Traceback" not in errors
        return subprocess.CompletedProcess(arguments, status, out, errors)

    def lines(self, *arguments, status=0):
        return [json.loads(line) for line in self(*arguments, status=status).stdout.splitlines()]

    def error(self, *arguments, status):
        """The one sentence that a failed command ends with."""
        return self(*arguments, status=status).stderr.splitlines()[-1]

    def run_arguments(self, *arguments, agency=AGENCY):
        named = ("--agency", agency) if agency else ()
        return "run", "--workspace", self.workspace, *named, "--delay", "0", "--workers", "1", *arguments

    def run(self, *arguments, agency=AGENCY, status=0):
        (summary,) = self.lines(*self.run_arguments(*arguments, "--json", agency=agency), status=status)
        return summary

    def export(self, *options):
        """Every publication, by the last part of its head's address."""
        lines = self.lines("export", "--workspace", self.workspace, "--format", "jsonl", "--status", "all", *options)
        by_name = {line["head"].rpartition("/")[2]: line for line in lines}
        assert len(by_name) == len(lines)
        return by_name

    def files(self):
        lines = self.lines("files", "--workspace", self.workspace, "--json")
        return {line["url"].rpartition("/")[2]: line for line in lines}

    def configure(self, text):
        self.workspace.mkdir(parents=True, exist_ok=True)
        url_of(self.workspace)  # while a copy's settings still tell where its tables are
        if self.database_url:
            text = f"database.url = {json.dumps(self.database_url)}\n{text}"
        (self.workspace / "govharvest.toml").write_text(text, encoding="utf-8")


class InProcess(Govharvest):
    """For tests that give many commands, most of whose time would go to importing. Its children are forked."""

    def execute(self, *arguments):
        out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with chdir(self.folder), quick_children(), quick_set_up(), redirect_stdout(out), redirect_stderr(errors):
            status = run_to_status(lambda: _COMMAND(list(map(str, arguments)), "govharvest", standalone_mode=False))
        return status, *(each.buffer.getvalue().decode().replace("\r\n", "\n") for each in (out, errors))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def eventually(condition):
    """The deadline is only there so that a failure ends."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
