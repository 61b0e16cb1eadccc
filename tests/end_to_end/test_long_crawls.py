"""Budgets, outages, a filling disk, results during a crawl, and surveys."""

import random
import shutil
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from tests.support.awkward_site import report, sitemap
from tests.support.background import in_background
from tests.support.commands import eventually
from tests.support.sites import NOT_FOUND, Reply, page, serving

pytestmark = pytest.mark.in_process


def links(*paths, text="See this"):
    return page("Links", links=dict.fromkeys(paths, text))


def test_a_small_budget_goes_to_the_publications(govharvest):
    pages = {f"/events/{number}": page(f"Event {number}") for number in range(200)}
    reports = {f"/files/{name}.pdf": report(name) for name in ("a", "b", "c")}
    with serving({"/": links(*pages, "/about/library"), "/about/library": links(*reports), **pages, **reports}) as site:
        summary = govharvest.run(site.url, "--max-pages", 8)
    assert (summary["publications"], summary["paused_by"], len(site.requests_for_content)) == (3, "pages", 8)


def test_a_crawl_that_is_out_of_time_pauses_and_goes_on(govharvest):
    release = threading.Event()
    with serving({"/": links("/a.pdf", "/b.pdf"), "/a.pdf": report("a"), "/b.pdf": lambda _: release.wait(60)}) as site:
        paused = govharvest.run(site.url, "--max-hours", 0.0003)
        assert (paused["paused_by"], paused["queued"] > 0) == ("time", True)
        site.pages["/b.pdf"] = report("b")
        release.set()
        assert govharvest.run(site.url)["publications"] == 2


def test_results_can_be_reviewed_and_exported_while_the_crawl_runs(govharvest):
    release, second = threading.Event(), report("b")
    govharvest.configure("[crawl]\nassess_seconds = 1\n")
    govharvest("init", "--workspace", govharvest.workspace)
    pages = {"/": links("/a.pdf", "/c.pdf", "/b.pdf"), "/b.pdf": lambda _: release.wait(120) and second}
    pages |= {"/a.pdf": report("a"), "/c.pdf": report("c")}
    with serving(pages) as site, in_background(govharvest.folder, *govharvest.run_arguments(site.url)) as run:
        try:
            early = eventually(lambda: len(found := govharvest.export()) == 2 and found)
            govharvest("decide", early["a.pdf"]["id"], "--as", "rejected", "--workspace", govharvest.workspace)
            govharvest("overrule", f"{site.url}/c.pdf", "--as", "out", "--workspace", govharvest.workspace)
            eventually(lambda: set(govharvest.export()) == {"a.pdf"})
            assert run.is_alive
        finally:
            release.set()
        assert run.wait() == 0
    late = govharvest.export()
    assert {name: (line["change"], line["review"]) for name, line in late.items()}["a.pdf"] == ("new", "rejected")
    assert (set(late), late["a.pdf"]["id"]) == ({"a.pdf", "b.pdf"}, early["a.pdf"]["id"])


def test_the_crawl_pauses_before_the_disk_fills(govharvest):
    free = shutil.disk_usage(govharvest.folder).free // 1_000_000
    with serving({"/": links("/a.pdf"), "/a.pdf": report("a")}) as site:
        govharvest.configure(f"[crawl]\nmin_free_mb = {2 * free}\n")
        assert "make room, and the same command goes on" in govharvest.error(
            *govharvest.run_arguments(site.url), status=9
        )
        assert site.requests == []
        govharvest.configure("[crawl]\nmin_free_mb = 1\n")
        assert govharvest.run(site.url)["publications"] == 1


class Failing:
    """A site that goes down as its list is fetched."""

    def __init__(self, site):
        self.site, self.reports = site, {f"/{name}.pdf": report(name) for name in ("a", "b", "c")}
        site.pages |= {"/": links("/list"), "/list": self._list, "/no-such-page-*": NOT_FOUND}

    def _list(self, _handler):
        self.site.pages["*"] = Reply("Down", 502)
        return links(*self.reports)

    def recover(self):
        del self.site.pages["*"]
        self.site.pages |= self.reports


def test_an_outage_is_waited_out(govharvest):
    with serving({}) as site:
        failing = Failing(site)

        def recover_once_it_is_noticed():
            eventually(lambda: site.requests.count("/robots.txt") > 1)
            time.sleep(0.5)
            failing.recover()

        threading.Thread(target=recover_once_it_is_noticed).start()
        ended = govharvest(*govharvest.run_arguments(site.url))
    assert "has stopped answering" in ended.stderr
    assert "answers again" in ended.stderr
    assert len(govharvest.export()) == 3


@pytest.mark.sqlite
def test_a_long_outage_pauses_the_crawl_and_after_a_week_the_host_is_given_up(govharvest):
    govharvest.configure("[crawl]\noutage_minutes = 0\n")
    with serving({}) as site:
        Failing(site)
        paused = govharvest.run(site.url, status=9)
        assert (paused["paused_by"], paused["queued"] > 0, paused["could_not_look"]) == ("outage", True, {})
        with closing(sqlite3.connect(govharvest.workspace / "workspace.sqlite")) as connection, connection:
            assert connection.execute("UPDATE harvest SET stalled_since = datetime(stalled_since, '-8 days')").rowcount
        ended = govharvest.run(site.url)
    assert (ended["paused_by"], ended["queued"], ended["could_not_look"]) == (None, 0, {"failed": 3})


def test_a_host_that_asks_for_a_long_wait_pauses_the_crawl_and_is_not_asked_again(govharvest):
    with serving({"/": links("/a.pdf"), "/a.pdf": Reply("Later", 429, {"Retry-After": 7200})}) as site:
        assert govharvest.run(site.url, status=9)["queued"] >= 1
        asked = list(site.requests)
        assert "has asked to be left alone until" in govharvest(*govharvest.run_arguments(site.url), status=9).stderr
    assert (asked.count("/a.pdf"), site.requests) == (1, asked)


def test_a_refused_seed_does_not_cost_what_the_sitemap_lists(govharvest):
    reports = {f"/{name}.pdf": report(name) for name in "abcde"}
    with serving({"/": Reply("No", 403), **reports}) as site:
        site.pages["/sitemap.xml"] = sitemap(*(site.url + path for path in reports))
        assert govharvest.run(site.url, "--max-pages", 3, status=4)["paused_by"] == "pages"
        assert govharvest.run(site.url, status=4)["publications"] == 5
    assert sorted(site.requests_for_content) == ["/", *reports]


def test_what_a_wall_kept_from_being_asked_for_is_asked_for_in_the_next_sitting(govharvest):
    walled, wall = [f"/files/{number}.pdf" for number in range(40)], Reply("No", 403, {"cf-mitigated": "challenge"})
    with serving({"/": links(*walled, "/about", "/contact"), "/files/*": wall}) as site:
        assert govharvest.run(site.url, "--max-pages", 41)["could_not_look"] == {"challenged": 40}
        refused = sum(path in walled for path in site.requests)
        site.pages["/files/*"] = report("a")
        assert govharvest.run(site.url)["could_not_look"] == {"challenged": refused}
    assert refused < 20
    assert [site.requests.count(path) for path in walled] == [1] * 40


def test_a_refusal_is_reported_though_a_script_named_the_address_before_a_link_did(govharvest):
    pages = {"/": page("Home", "<script>var a = '/a.pdf'</script>", {"/more": "More"}), "/a.pdf": Reply("No", 403)}
    with serving(pages | {"/more": links("/last"), "/last": links("/a.pdf")}) as site:
        assert govharvest.run(site.url)["could_not_look"] == {"refused": 1}


@pytest.mark.postgresql
def test_what_one_sitting_left_out_is_fetched_once_the_bounds_allow_it(govharvest):
    pages = {f"/{name}.pdf": report(name.replace("/", "")) for name in ("old/a", "new/b", "c", "d")}
    pages |= {"/": links("/list", "/old/"), "/old/": links("/old/a.pdf"), "/more": links("/d.pdf")}
    with serving(pages | {"/list": links("/new/b.pdf", "/c.pdf", "/more")}) as site:
        govharvest.run(site.url, "--max-pages", 1)
        narrow = govharvest.run(site.url, "--exclude", "/old/", "--exclude", "/new/", "--max-pages", 3)
        assert (narrow["could_not_look"], narrow["paused_by"]) == ({"out_of_bounds": 1}, "pages")
        assert "its path is excluded" in govharvest("why", f"{site.url}/new/b.pdf", "-w", govharvest.workspace).stdout
        assert "excluded: /old/  /new/" in govharvest("crawls", "report", "-w", govharvest.workspace).stdout
        wide = govharvest.run(site.url)
    assert (wide["publications"], wide["could_not_look"]) == (4, {})
    assert sorted(site.requests_for_content) == sorted(site.pages)


def test_bounds_that_shut_out_the_whole_site_are_pointed_out(govharvest):
    with serving({"/": links("/pubs/a.pdf"), "/pubs/a.pdf": report("a")}) as site:
        assert "leave out every link" in govharvest(*govharvest.run_arguments(site.url, "--path", "/pub/")).stderr
        assert "leave out" not in govharvest(*govharvest.run_arguments(site.url, "--path", "/pubs/")).stderr
        assert "several paths" in govharvest.error(
            *govharvest.run_arguments(site.url, "--exclude", "/a/,/b/"), status=2
        )


def test_a_survey_estimates_each_section_and_keeps_nothing(govharvest):
    def listed(handler):
        number = int(handler.path.rpartition("=")[2])
        return links(f"/list/?page={number + 1}", *(f"/files/{number}-{each}.pdf" for each in range(3)))

    with serving({"/list/*": listed, "/about/": page("About"), "/news/*": lambda each: page(each.path)}) as site:
        site.pages["/files/*"] = lambda handler: b"%PDF-" + random_bytes(handler.path)
        site.pages["/"] = links("/about/", "/list/?page=1")
        site.pages["/sitemap.xml"] = sitemap(*(f"{site.url}/news/{number}" for number in range(5000)))
        arguments = (*govharvest.run_arguments(site.url), "--survey", "--max-pages", 60, "--delay", 0.03)
        (survey,) = govharvest.lines(*arguments, "--json")
        assert len(site.requests_for_content) == 60
        told = govharvest(*arguments, "--exclude", "/news/").stdout
    sections = {each["section"].partition("/")[2]: each for each in survey["sections"]}
    assert next(iter(sections)) == "news/"
    assert (sections["news/"]["addresses"], sections["news/"]["is_open_ended"]) == (5000, False)
    assert sections["news/"]["seconds"] >= 5000 * 0.03
    assert (sections["about/"]["is_complete"], sections["list/"]["is_open_ended"]) == (True, True)
    assert sections["files/"]["sampled"] >= 10
    assert sections["files/"]["bytes"] / sections["files/"]["documents"] > 50_000
    assert ("/news/" not in told, "/files/" in told) == (True, True)
    assert govharvest.lines("crawls", "list", "--workspace", govharvest.workspace, "--json") == []
    assert list((govharvest.workspace / "warc").iterdir()) == []


def random_bytes(seed):
    return random.Random(seed).randbytes(50_000)


def test_bounds_on_the_command_line_are_kept_for_a_new_agency(govharvest):
    pages = {path: report(path[1:5]) for path in ("/pubs/a.pdf", "/pubs/old/b.pdf", "/news/c.pdf")}
    with serving({"/": links(*pages), **pages}) as site:
        govharvest.run(site.url, "--path", "/pubs/", "--exclude", "*/OLD/")
        govharvest.run()
    assert site.requests_for_content.count("/pubs/a.pdf") == 2
    assert set(site.requests_for_content) == {"/", "/pubs/a.pdf"}


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('paths = ["pubs"]', '"pubs" is not a path'),
        ('host_aliases = { "a.example" = "b.example" }', "host_aliases must lead from a host to one that is crawled"),
        ('host_aliases = ["a.example"]', "must be pairs of texts"),
        ('subdomains = "maybe"', "must be true or false"),
        ('recipes = ["none.toml"]', "there is no such file"),
        ('recipes = ["barred.toml"]', "other.example is not among the named hosts"),
    ],
)
def test_faulty_crawl_settings_are_refused_before_any_request(govharvest, setting, words):
    govharvest.configure(f'[[agency]]\nname = "Harbor Survey Bureau"\n{setting}\n')
    (govharvest.workspace / "barred.toml").write_text(
        '[[recipe]]\nname = "a"\nkind = "oai"\nurl = "http://other.example/"'
    )
    with serving({}) as site:
        assert words in govharvest.error(*govharvest.run_arguments(site.url), status=3)
    assert site.requests == []
