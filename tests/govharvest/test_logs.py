"""JSON logs."""

import json
import logging
import os
import socket
import sys
from datetime import UTC, datetime

import pytest

from govharvest.cli import bars, logs
from govharvest.cli.failing import run_to_status
from govharvest.cli.printing import note, warn
from tests.support.commands import Govharvest

pytestmark = pytest.mark.in_process


def events(text):
    found = [json.loads(line) for line in text.splitlines()]
    for each in found:
        assert list(each)[:4] == ["time", "level", "event", "message"]
        assert datetime.fromisoformat(each["time"]).tzinfo == UTC
    return found


def test_standard_output_is_what_it_always_is(govharvest):
    govharvest("init", "-w", govharvest.workspace)
    plain = govharvest("queue", "-w", govharvest.workspace)
    logged = govharvest("--log", "json", "queue", "-w", govharvest.workspace)
    assert logged.stdout == plain.stdout
    assert [(each["command"], each["message"]) for each in events(logged.stderr)] == [("queue", plain.stderr.strip())]
    assert logs.VARIABLE not in os.environ


def test_a_stage_has_its_events(capsys, monkeypatch):
    monkeypatch.setenv(logs.VARIABLE, "json")
    monkeypatch.setattr(bars, "_SECONDS_BETWEEN_LINES", 0)
    with bars.Bars().stage("Reading") as update:
        update(3, None)
    assert [(each["event"], each["stage"], each.get("done")) for each in events(capsys.readouterr().err)] == [
        *(("stage_started", "Reading", None), ("progress", "Reading", 3), ("stage_finished", "Reading", 3))
    ]


@pytest.mark.parametrize(("arguments", "status"), [(["no-such-command"], 2), (["files", "-w", "nowhere"], 5)])
def test_the_final_error_is_an_event(govharvest, monkeypatch, arguments, status):
    sentence = govharvest.error(*arguments, status=status).removeprefix("govharvest: ")
    monkeypatch.setenv(logs.VARIABLE, " JSON")
    (last,) = events(govharvest(*arguments, status=status).stderr)
    assert (last["level"], last["event"], last["message"], last["status"]) == ("error", "failed", sentence, status)
    assert govharvest.error("--log", "text", *arguments, status=status) == f"govharvest: {sentence}"


def test_an_unknown_format_is_refused(govharvest, monkeypatch):
    assert "--log must be text or json" in govharvest.error("--log", "xml", "files", status=2)
    monkeypatch.setenv(logs.VARIABLE, "xml")
    assert "GOVHARVEST_LOG must be text or json" in govharvest.error("files", status=2)


def test_what_libraries_say_is_logged_and_no_text_breaks_a_line(capsys):
    def command():
        logs.choose("json")
        logs.bind(agency="Tides\nand Currents", level="spoilt")
        logging.getLogger("library").error("%s failed", "it", exc_info=KeyError("key"))
        print("stray", "words", file=sys.stderr)
        assert os.environ[logs.VARIABLE] == "json"  # for children

    assert run_to_status(command) == 0
    logged, stray = events(capsys.readouterr().err)
    assert (logged["level"], logged["message"], logged["traceback"]) == ("error", "it failed", "KeyError: 'key'\n")
    assert (stray["level"], stray["message"], stray["agency"]) == ("warning", "stray words", "Tides\nand Currents")


def test_a_warning_is_told_from_a_note(capsys, monkeypatch):
    monkeypatch.setenv(logs.VARIABLE, "json")
    warn("Amiss.")
    note("Done.")
    assert [(each["level"], each["event"]) for each in events(capsys.readouterr().err)] == [
        ("warning", "warning"),
        ("info", "note"),
    ]


def test_a_plain_log_shows_only_messages(capsys):
    logs.event("quiet", count=1)
    logs.event("loud", message="One\nline", count=1)
    assert capsys.readouterr().err == "One line\n"


def test_the_web_server_logs_in_json_too(govharvest):
    govharvest("init", "-w", govharvest.workspace)
    with Govharvest(govharvest.folder).start(
        "--log", "json", "serve", "-w", govharvest.workspace, "--port", 0
    ) as server:
        try:
            (first,) = events(server.stderr.readline())
            port = int(first["message"].split()[5].rstrip("/").rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port)) as client:
                client.sendall(b"not a request\r\n\r\n")
                (second,) = events(server.stderr.readline())
        finally:
            server.kill()
    assert (second["level"], second["message"]) == ("warning", "Invalid HTTP request received.")
