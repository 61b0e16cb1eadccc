"""Kills, Ctrl-C and runs that overlap."""

import signal
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.background import in_background
from tests.support.commands import InProcess, eventually
from tests.support.damaging import sql
from tests.support.pdfs import make_report
from tests.support.sites import Reply, page, serving

REPORTS = {f"/r{n}.pdf": make_report(f"Soundings of Harbor Number {n}", number=f"HSB-TR-2021-{n:02}") for n in range(8)}


@contextmanager
def stalling_site():
    """Its last page is not answered until the event is set."""
    release = threading.Event()

    def stall(handler):
        release.wait(120)
        handler.send(Reply(page("Older", links=dict.fromkeys(list(REPORTS)[4:], "PDF"))))

    pages = {
        "/": page("Reports", links=dict.fromkeys([*list(REPORTS)[:4], "/older"], "PDF")),
        "/older": stall,
        **REPORTS,
    }
    with serving(pages) as site:
        try:
            yield site, release
        finally:
            release.set()


def query(govharvest, statement):
    return sql(govharvest.workspace, statement)[0][0]


def start_until_stalled(govharvest, site):
    process = govharvest.start(*govharvest.run_arguments(site.url))
    wait_until_stalled(govharvest, site)
    return process


def wait_until_stalled(govharvest, site):
    eventually(lambda: "/older" in site.requests)
    eventually(lambda: query(govharvest, "SELECT count(*) FROM file WHERE key LIKE '%.pdf'") == 4)


def essence(listed):
    return {name: (line["id"], line["title"], line["change"]) for name, line in listed.items()}


@pytest.mark.in_process
def test_a_killed_run_is_resumed_and_ends_as_an_undisturbed_one(govharvest, tmp_path_factory):
    with stalling_site() as (site, release):
        with start_until_stalled(govharvest, site) as process:
            process.kill()
            process.communicate()  # returns once the crawling process, which shares the pipes, has died too
        (archive,) = (govharvest.workspace / "warc").iterdir()
        whole = archive.read_bytes()
        archive.write_bytes(whole + whole[:60])
        release.set()
        site.requests.clear()
        govharvest.run(site.url)
        assert set(site.requests_for_content) == {"/older", *list(REPORTS)[4:]}
        undisturbed = InProcess(tmp_path_factory.mktemp("undisturbed"))
        undisturbed.run(site.url)
    assert essence(govharvest.export()) == essence(undisturbed.export())
    assert len(govharvest.export()) == len(REPORTS)
    assert archive.read_bytes() == whole
    with archive.open("rb") as file:
        assert len(list(ArchiveIterator(file, check_digests="raise"))) > 10


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C there")
def test_ctrl_c_ends_with_a_sentence_and_what_was_fetched_can_be_assessed(govharvest):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on "ignore"
    with stalling_site() as (site, _), start_until_stalled(govharvest, site) as process:
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert "Interrupted" in errors
    assert "Traceback" not in errors
    assert InProcess(govharvest.folder).run("--no-fetch")["publications"] == 4


@pytest.mark.in_process
@pytest.mark.sqlite
def test_a_second_run_is_refused_for_the_same_agency_and_welcome_for_another(govharvest):
    with (
        stalling_site() as (site, release),
        in_background(govharvest.folder, *govharvest.run_arguments(site.url)) as first,
    ):
        wait_until_stalled(govharvest, site)
        assert "Another run is working on" in govharvest.error(*govharvest.run_arguments(site.url), status=6)
        with serving({"/other.pdf": REPORTS["/r7.pdf"]}) as other:
            assert govharvest.run(f"{other.url}/other.pdf", agency="Lighthouse Board")["publications"] == 1
        assert set(govharvest.export()) == {"other.pdf"}
        release.set()
        assert first.wait() == 0
    assert len(govharvest.export()) == len(REPORTS) + 1
    assert query(govharvest, "PRAGMA integrity_check") == "ok"


@pytest.mark.in_process
def test_two_agencies_on_one_host_keep_one_pace_between_them(govharvest):
    times, delay = [], 0.1

    def answer(handler):
        times.append(time.monotonic())
        folder, number = handler.path.split("/")[1:3]
        return page(f"{folder} {number}", links={f"/{folder}/{n}/": f"Part {n}" for n in range(10)})

    govharvest.configure("[cluster]\nlease_seconds = 2\n")
    govharvest("init", "--workspace", govharvest.workspace)
    with serving({"/tides/*": answer, "/lights/*": answer}) as site, ExitStack() as stack:
        calls = (govharvest.run_arguments(f"{site.url}/{name}/0/", agency=name) for name in ("tides", "lights"))
        runs = [stack.enter_context(in_background(govharvest.folder, *each, "--delay", delay)) for each in calls]
        assert [each.wait() for each in runs] == [0, 0]
    assert len(times) >= 20
    assert times[-1] - times[0] > 0.8 * delay * len(times)  # side by side they would take half of that


@pytest.mark.in_process
def test_a_crawl_that_waits_out_an_outage_lets_another_have_the_host(govharvest):
    govharvest.configure("[cluster]\nlease_seconds = 1\n")
    govharvest("init", "--workspace", govharvest.workspace)

    def go_down(_):
        pages.clear()
        pages["/*"] = Reply("Down", 502)
        return pages["/*"]

    pages = {"/": page("Reports", links={"/older": "Older"}), "/older": go_down}
    with (
        serving(pages) as down,
        serving(REPORTS) as sound,
        in_background(govharvest.folder, *govharvest.run_arguments(down.url)) as waiting,
    ):
        eventually(lambda: "has stopped answering" in waiting.said)
        summary = govharvest.run(f"{sound.url}/r1.pdf", f"{down.url}/r2.pdf", agency="Lighthouse Board", status=4)
        assert (summary["publications"], waiting.is_alive) == (1, True)
