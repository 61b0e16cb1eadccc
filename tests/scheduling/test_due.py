import json
import sys
import threading
from datetime import UTC, datetime, timedelta
from unittest import mock

import pymarc
import pytest

from govharvest.cli.bars import Bars
from govharvest.demo.catalog import record_of
from govharvest.pipeline import assessing
from govharvest.pipeline.run import Request, run
from govharvest.pipeline.scheduling.timetable import standings
from govharvest.pipeline.scheduling.turns import InTurn, TurnIsOver
from govharvest.pipeline.sources import Sources
from govharvest.reports.scheduled import deliveries
from govharvest.workspace.folder import open_workspace
from tests.support.background import start_quickly
from tests.support.catalog_servers import OaiServer
from tests.support.children import quick_children
from tests.support.commands import AGENCY, eventually, write_files
from tests.support.pdfs import make_report
from tests.support.sites import serving

pytestmark = pytest.mark.in_process
QUICK = '[crawl]\ndelay = 0\n[reading]\nworkers = 1\n[schedule]\nevery = "monthly"\n'
TITLES = "Silt in Harbors", "Tides of the Gulf", "Depths of Channels"


def home(*paths):
    return "<title>Home</title>" + "".join(f'<a href="{path}">{path}</a>' for path in paths)


def reports():
    made = {
        f"/{n}.pdf": make_report(title, number=f"HSB-TR-202{n}-01", date=f"May 202{n}", body=[f"{title} {n}."] * 20)
        for n, title in enumerate(TITLES)
    }
    return made | {"/": home(*made)}


def agency(url, name=AGENCY, more=""):
    return f'[[agency]]\nname = "{name}"\nseeds = ["{url}/"]\n{more}\n'


def due(govharvest, *options, status=0):
    return govharvest.lines("due", "-w", govharvest.workspace, "--json", *options, status=status)


def outcomes(lines):
    return sorted((line["task"], line["outcome"]) for line in lines)


def standing(govharvest, name=AGENCY):
    with open_workspace(govharvest.workspace) as opened:
        return next(each for each in standings(opened, datetime.now(UTC)) if each.agency == name)


def test_nothing_is_scheduled_until_an_interval_is_set(govharvest):
    with serving({}) as site:
        govharvest.configure(agency(site.url))
        assert "No crawl is scheduled" in govharvest("due", "-w", govharvest.workspace, "--force").stderr
    assert not site.requests
    assert [line["forced"] for line in due(govharvest, "--dry-run", "--force", "--agency", AGENCY.lower())] == [True]
    assert 'no agency "X"' in govharvest.error("due", "-w", govharvest.workspace, "--agency", "X", status=2)


@pytest.mark.postgresql
def test_from_the_catalog_to_the_digest(govharvest):
    posted, place = [], ("-w", govharvest.workspace)
    oai = OaiServer(items={"a": ("2026-01-01", record_of("1", "Fog signals", 1999, "HSB-9", None, True))})
    services = {"/oai*": lambda it: oai.get(it.path, None), "/hook": lambda it: posted.append(it.posted) or "ok"}
    with serving(reports()) as site, serving(services) as library:
        sources = f'[[catalog_source]]\nkind = "oai"\nurl = "{library.url}/oai"\n'
        sources += '[[catalog_source]]\nkind = "load"\nurl = "missing.mrc"\n'
        govharvest.configure(f'{QUICK}[digest]\nwebhook = "{library.url}/hook"\n{sources}{agency(site.url)}')
        assert [line["task"] for line in due(govharvest, "--dry-run")] == ["catalog", "catalog", "crawl"]
        done = [each for each in outcomes(due(govharvest, status=13)) if each[0] != "digest"]
        assert done == [("catalog", "complete"), ("catalog", "failed"), ("crawl", "complete"), ("report", "complete")]
        assert due(govharvest) == []
        folder = govharvest.workspace / "outbox" / "harbor-survey-bureau"
        assert [path.name for path in folder.iterdir()] == ["report.html"]
        assert all(each in "".join(posted) for each in ("missing.mrc", f"{AGENCY}: 3 new", TITLES[0]))

        site.requests.clear()
        govharvest("decide", f"{site.url}/0.pdf", "--as", "accepted", *place)
        assert outcomes(due(govharvest)) == [("batch", "complete"), ("digest", "complete"), ("rules", "complete")]
        (path,) = folder.glob("*.mrc")
        assert [record["245"]["a"][:4] for record in pymarc.MARCReader(path.read_bytes())] == ["Silt"]
        assert "a batch of 1 record is ready" in posted[-1]
        govharvest("decide", f"{site.url}/1.pdf", "--as", "accepted", *place)
        assert due(govharvest) == []  # within batch_every
        assert not site.requests

        settings = govharvest.workspace / "govharvest.toml"
        govharvest.configure(settings.read_text().replace("[digest]", 'report = "none"\n[digest]'))
        site.pages.clear()
        site.pages["/"] = home()
        lines = {line["task"]: line for line in due(govharvest, "--force", "--agency", AGENCY)}
    assert [each.partition(";")[0] for each in lines["crawl"]["warnings"]] == [
        "The number of files fell from 4 to 1",
        "The number of publications fell from 3 to 0",
    ]
    assert standing(govharvest).warnings == lines["crawl"]["warnings"]
    assert "files fell from 4 to 1" in posted[-1]
    assert len(list(folder.glob("*.mrc"))) == 2


def test_a_budget_pauses_a_crawl_and_the_next_goes_on(govharvest):
    pages = {f"/{n}.css": "" for n in range(6)}
    with serving(pages | {"/": home(*pages)}) as site:
        govharvest.configure(f'{QUICK}report = "none"\nmax_pages = 4\n{agency(site.url)}')
        (line,) = due(govharvest)
        assert (line["outcome"], line["details"]["paused_by"], line["warnings"]) == ("paused", "budget", [])
        assert due(govharvest) == []
        assert len(site.requests_for_content) <= 4
        assert standing(govharvest).waits_for == "budget"
        govharvest.run()
        govharvest.configure(f'{QUICK}report = "none"\n{agency(site.url)}')
        assert outcomes(due(govharvest)) == [("crawl", "complete")]
    assert sorted(site.requests_for_content) == ["/", *pages]


def test_a_batch_is_delivered_once_wherever_it_is_killed(govharvest):
    write_files(govharvest.folder / "in", {path[1:]: each for path, each in reports().items() if path != "/"})
    govharvest.run("in")
    ids, loaded = [line["id"] for line in govharvest.export().values()], []
    steps = (deliveries, "_stage"), (deliveries.scheduled_runs, "begin"), (type(govharvest.folder), "exists")
    for publication, (owner, step) in zip(ids, steps, strict=True):
        govharvest("decide", publication, "--as", "accepted", "-w", govharvest.workspace)
        with open_workspace(govharvest.workspace) as opened:
            with mock.patch.object(owner, step, _dying(getattr(owner, step))), pytest.raises(KeyboardInterrupt):
                deliveries.deliver_batches(opened, AGENCY)
            for _ in range(2):
                for path in govharvest.workspace.glob("outbox/*/[!.]*"):  # as the library's loader does
                    loaded += [record["001"].data for record in pymarc.MARCReader(path.read_bytes())]
                    path.unlink()
                deliveries.deliver_batches(opened, AGENCY)
    assert len(loaded) == len(set(loaded)) == 3
    assert not list(govharvest.workspace.glob("outbox/*/*"))
    assert len(govharvest.lines("batches", "list", "-w", govharvest.workspace, "--json")) == 3


def _dying(real):
    def step(first, *others, **named):
        if real.__name__ != "exists" or (first.suffix == ".ready" and real(first)):
            raise KeyboardInterrupt
        return real(first, *others, **named)

    return step


def test_the_rules_are_tested_when_there_are_labels_and_again_when_they_change(govharvest):
    write_files(govharvest.folder, {"silt.pdf": make_report("Silt"), "labels.csv": "file,scope\nsilt.pdf,in\n"})
    rules = write_files(govharvest.workspace, {"ours.toml": ""}) / "ours.toml"
    closed = f'hours = "{datetime.now(UTC) + timedelta(days=3):%a}"'
    with serving({}) as site:
        govharvest.configure(f'{QUICK}[scope]\nrules = ["ours.toml"]\n{agency(site.url, more=closed)}')
        assert due(govharvest) == []
        govharvest("rules", "import", "labels.csv", "-w", govharvest.workspace)
        assert outcomes(due(govharvest)) == [("rules", "complete")]
        assert due(govharvest) == []
        rules.write_text('[rules.no]\nmeans = "Silt"\nveto = true\nwhen = { field = "title", phrases = "silt" }')
        (line,) = due(govharvest, status=13)
    assert "1 document turned wrong" in line["problem"]
    assert not site.requests


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_a_long_crawl_holds_up_nothing_and_is_resumed_after_a_signal(govharvest):
    released, posted = threading.Event(), []
    slow = {"/": home("/slow.css"), "/slow.css": lambda _: released.wait(120) and ""}
    with serving(slow) as site, serving({"/hook": lambda it: posted.append(it.posted) or "ok"}) as other:
        settings = f'{QUICK}report = "none"\n[digest]\nwebhook = "{other.url}/hook"\n{agency(site.url)}'
        govharvest.configure(settings)
        govharvest("init", "-w", govharvest.workspace)
        log = govharvest.folder / "log"
        first = start_quickly(log, "due", "-w", govharvest.workspace, GOVHARVEST_LOG="json")
        try:
            eventually(lambda: "/slow.css" in site.requests)
            assert due(govharvest) == []
            with (govharvest.workspace / "govharvest.toml").open("a") as file:
                file.write(agency(other.url, "Added", 'recipes = ["missing.toml"]'))
            eventually(lambda: posted)
            assert standing(govharvest).state == "running"
        finally:
            first.terminate()
            first.join()
        events = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
        assert first.exitcode == 13
        assert "The crawl of Added failed" in posted[0]
        told = {(each["event"], each.get("agency"), each.get("outcome")) for each in events}
        assert told >= {("task_failed", "Added", "failed"), ("task_ended", AGENCY, "interrupted")}
        released.set()
        assert outcomes(due(govharvest)) == [("crawl", "complete"), ("digest", "complete")]
    assert site.requests.count("/") == 1


def test_reading_stops_with_its_turn_and_the_next_goes_on(govharvest, monkeypatch):
    monkeypatch.setattr(assessing, "_each_second", lambda results, _most=1: ([each] for each in results))
    with serving(reports()) as site:
        govharvest.configure(QUICK + agency(site.url))
        govharvest("init", "-w", govharvest.workspace)
        with open_workspace(govharvest.workspace) as opened, quick_children(), pytest.raises(TurnIsOver):
            run(opened, Request(Sources(), AGENCY), InTurn(Bars(), assessing.READING, 1e-12))
        assert govharvest.run()["documents_read"] == len(reports()) - 1
    assert (len(site.requests_for_content), len(govharvest.export())) == (len(reports()), len(TITLES))
