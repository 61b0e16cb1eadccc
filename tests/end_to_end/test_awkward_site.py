"""One run with no page limit on a site that has every hiding place, trap and refusal, looked at from many sides."""

import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.awkward_site import LIST_PAGES, RECIPES, AwkwardSite
from tests.support.commands import AGENCY, InProcess
from tests.support.ftp import serving_ftp
from tests.support.sites import serving

SETTINGS = """
[crawl]
max_file_mb = 1

[[agency]]
name = "{agency}"
seeds = ["{url}/"]
hosts = ["{ftp}"]
exclude = ["/news/"]
document_hops = 1
host_aliases = {{ "old.localhost:{old_port}" = "{url}" }}
ignore_parameters = ["CartID"]
recipes = ["recipes.toml"]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    govharvest, folder = InProcess(tmp_path_factory.mktemp("awkward")), tmp_path_factory.mktemp("ftp")
    with serving({}) as site, serving({}) as partner, serving({}) as outside, serving_ftp(folder) as ftp:
        awkward = AwkwardSite(site, partner, outside, ftp, folder)
        old_port = outside.url.rpartition(":")[2]
        govharvest.configure(SETTINGS.format(agency=AGENCY, url=site.url, ftp=ftp.url, old_port=old_port))
        (govharvest.workspace / "recipes.toml").write_text(RECIPES.format(url=site.url), encoding="utf-8")
        summary = govharvest.run(site.url)
    place = "--workspace", govharvest.workspace

    @cache
    def hindered(obstacle):
        lines = govharvest.lines("crawls", "report", *place, "--obstacle", obstacle, "--json")
        return {line["url"].removeprefix(site.url): line["reason"] for line in lines}

    (report,) = govharvest.lines("crawls", "report", *place, "--json")
    listed = govharvest.lines("export", *place, "--format", "jsonl")
    return SimpleNamespace(**locals(), asked=Counter(site.requests))


def test_it_ends_by_itself_with_every_publication_listed_once(run):
    assert (run.summary["queued"], run.summary["paused_by"], run.report["state"]) == (0, None, "complete")
    assert sorted(file["url"] for line in run.listed for file in line["files"]) == sorted(run.awkward.wanted)
    assert len(run.listed) == len(run.awkward.wanted) > 35


def test_nothing_forbidden_is_asked_for(run):
    barred = ("/private/", "/news/", "/unfollowed.pdf", "/exit.cfm", "/leaving", "/results", "/parts/", "/2020")
    assert [path for path in run.asked if path.startswith(barred)] == []
    assert run.partner.requests.count("/robots.txt") == 1
    assert sorted(run.partner.requests) == ["/joint.pdf", "/robots.txt", "/stored"]
    assert run.outside.requests == ["/robots.txt", "/mapped.pdf"]  # one hop, to a document
    assert "/pub/closed/no.pdf" not in run.ftp.requests


def test_nothing_is_asked_for_twice_but_a_download_that_was_cut_off_and_a_search(run):
    assert {path: count for path, count in run.asked.items() if count > 1} == {
        "/files/cut.pdf": 2,
        "/catalog/search": 2,
    }
    assert [path for path in run.asked if "once.pdf" in path] == ["/files/once.pdf"]


def test_another_spelling_of_a_folder_is_not_crawled_again(run):
    assert {"/SHELF/", "/shelf/default.aspx"} <= set(run.asked)
    assert "/SHELF/shelved.pdf" not in run.asked
    assert "default.aspx" not in run.govharvest.files()


def test_traps_are_left_soon_and_an_honest_list_is_read_to_its_end(run):
    cost = Counter(path.partition("?")[0].split("/")[1] for path in run.site.requests)
    assert cost["list"] == LIST_PAGES
    assert cost["events"] < 300  # of an endless number
    assert cost["find"] < 300  # of 4,096
    assert cost["empty"] <= 52
    assert (cost["mirror"], cost["lost"]) == (4, 1)


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("/events?month=", "it is in a calendar that goes on without holding anything new"),
        ("/find?", "it is one of many combinations of filters that hold nothing new"),
        ("/empty?", "it comes after 50 pages of a list that held nothing new"),
        ("/mirror/", "its path repeats itself, as in an endless series of pages"),
        ("/pong", "it redirects in a loop"),
    ],
)
def test_each_trap_is_reported_as_what_it_is(run, start, reason):
    assert {why for path, why in run.hindered("trap").items() if path.startswith(start)} == {reason}


@pytest.mark.parametrize(
    ("obstacle", "paths"),
    [
        ("refused", {"/forbidden"}),
        ("login", {"/staff", "/login?next=staff", "/basic"}),
        ("javascript", {"/app"}),
        ("form", {"/lookup"}),
        ("recipe", {"/api"}),
        ("too_large", {"/huge.pdf", "/bomb"}),
        ("out_of_bounds", {"/away", "/to-news"}),
        ("soft_404", {"/lost/report.pdf"}),
        ("failed", set()),
    ],
)
def test_the_report_names_what_stood_in_the_way(run, obstacle, paths):
    assert set(run.hindered(obstacle)) == paths


def test_robots_rules_and_tags_are_reported(run):
    assert run.hindered("robots") == {
        "/private/a.pdf": "robots.txt forbids it",
        "/private/b.pdf": "robots.txt forbids it",
        f"{run.ftp.url}/pub/closed/": "robots.txt forbids it",
        "/nofollow": "its robots tag forbids following its links",
        "/noindex.pdf": "its robots tag asks that it not be indexed",
    }


def test_a_bot_wall_is_reported_and_soon_left_alone(run):
    assert len(run.hindered("challenged")) == 90
    assert sum(path.startswith("/walled/") for path in run.site.requests) <= 10 + 64  # and those in hand


def test_could_not_look_is_kept_apart_from_found_nothing(run):
    assert {group["obstacle"] for group in run.report["found_nothing"]} == {"dead", "soft_404"}
    assert {group["obstacle"]: group["count"] for group in run.report["could_not_look"]} == run.summary[
        "could_not_look"
    ]
    assert all(group["try"] and group["examples"][0]["reason"] for group in run.report["could_not_look"])
    nothing, hindered = run.govharvest("crawls", "report", *run.place).stdout.split("Could not look")
    assert "Dead links" in nothing
    assert f"{run.site.url}/forbidden: the server answered 403 Forbidden (linked from {run.site.url}/)" in hindered


def test_warcio_passes_the_archive(run):
    warcio, files = Path(sys.executable).with_name("warcio"), list((run.govharvest.workspace / "warc").iterdir())
    assert files
    assert subprocess.run([warcio, "check", *files], capture_output=True).returncode == 0


def test_why_knows_the_agencys_own_spellings(run):
    (traced,) = run.govharvest.lines("why", f"{run.site.url}/files/once.pdf?cartid=99", *run.place, "--json")
    assert traced["state"] == "in"
