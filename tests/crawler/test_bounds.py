"""Hosts, paths, spellings, hops and private addresses."""

import asyncio
import threading
from unittest import mock

import pytest

from crawler.asking import networks
from crawler.asking.networks import Guard, PrivateAddress, is_public
from crawler.bounds import Bounds, Pattern, section_of
from crawler.model import Link
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.spelling import Spelling, likeness, past_exit_notice
from crawler.urls import canonical
from tests.crawler.harness import JournalLedger, crawled, plan_for
from tests.support.ftp import serving_ftp
from tests.support.sites import moved, page, serving

SEED = "https://www.agency.example/start"


def patterns(*given):
    return tuple(map(Pattern.parse, given))


@pytest.mark.parametrize(
    ("choices", "url", "allowed"),
    [
        ({"subdomains": True}, "https://a.pubs.agency.example/", True),
        ({"subdomains": True}, "https://notagency.example/", False),
        ({"subdomains": True}, "https://pubs.agency.example:8443/", False),
        ({"paths": patterns("/pubs/")}, "https://agency.example/PUBS/a.pdf", True),
        ({"paths": patterns("/pubs/")}, "https://agency.example/pubs", True),
        ({"paths": patterns("/pubs/")}, "https://agency.example/pubs/../news/", False),
        ({"paths": patterns("/pubs/")}, "https://agency.example/pubs/%2e%2e/news/", False),
        ({"paths": patterns("/pubs/")}, SEED, True),
        ({"paths": patterns("other.example/pubs/")}, "https://agency.example/news/", True),
        ({"paths": patterns("https://www.agency.example/año/")}, "https://agency.example/a%c3%b1o/1", True),
        ({"exclude": patterns("*.zip$")}, "https://agency.example/a/b.ZIP", False),
        ({"exclude": patterns("*.zip$")}, "https://agency.example/a.zip.html", True),
        ({"exclude": patterns("/news/")}, "https://agency.example/%6Eews/a", False),
        ({"exclude": patterns("/*?*sort=")}, "https://agency.example/list?a=1&sort=up", False),
        ({"exclude": patterns("/a$")}, "https://agency.example/ab", True),
        ({"document_hops": 2}, "https://other.example/a.pdf", False),
    ],
)
def test_what_bounds_allow(choices, url, allowed):
    assert Bounds((SEED,), **choices).allows(url) is allowed


@pytest.mark.parametrize("given", ["", "pubs", "pubs/reports", "http://[broken/"])
def test_what_is_no_path_is_refused(given):
    with pytest.raises(ValueError, match="is not a path"):
        Pattern.parse(given)


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("/exit.cfm?link=https%3A%2F%2Fb.example%2Fa.pdf%3Fv%3D1&from=home", "https://b.example/a.pdf?v=1"),
        ("/cgi-bin/leaving-us?http://b.example/get?id=1&v=2", "http://b.example/get?id=1&v=2"),
        ("/redirect.asp?from=a&url=http://b.example/&title=B", "http://b.example/"),
        ("/login?next=https://a.example/staff", None),
        ("/exit?url=file:///etc/passwd", None),
        ("/leave/get.php?id=7&url=https://b.example/", None),
        ("/leave.php?id=7&back=https://b.example/", None),
        ("/brexit?source=http://b.example/", None),
    ],
)
def test_an_exit_notice_stands_for_its_target(address, target):
    assert past_exit_notice("https://a.example" + address) == target


def test_a_sites_own_spellings_share_a_key_and_the_request_keeps_the_links():
    spelling = Spelling({"old.example": "www.a.example"}, frozenset({"cartid"}), ignore_case=True)
    url = "http://www.old.example/Pubs/Index.HTML?CartID=1&Id=A"
    link = spelling.link(Link(url, canonical(url)))
    assert link == Link("http://www.a.example/Pubs/Index.HTML?CartID=1&Id=A", "http://www.a.example/pubs/?Id=A")
    assert likeness("https://www.a.example/Pubs/Default.aspx") == likeness("http://a.example/pubs/")


def test_two_hops_read_one_page_elsewhere_and_take_only_its_documents(tmp_path):
    with serving({}) as site, serving({}) as partner, serving({}) as third:
        site.pages["/"] = page(
            "Home", f'<nav><a href="{partner.url}/social">Us</a></nav>', {f"{partner.url}/item": "Item"}
        )
        partner.pages["/item"] = page(
            "Item", links={f"{third.url}/a.pdf": "Get", "/get/7": "Text (PDF)", "/more": "More"}
        )
        partner.pages["/get/7"] = page("Oops", links={"/further.pdf": "Further"})
        ledger = crawled(Plan(Bounds((site.url,), document_hops=2), delay=0), tmp_path)
    assert (partner.requests, third.requests) == (["/robots.txt", "/item", "/get/7"], ["/robots.txt", "/a.pdf"])
    assert "another host" in ledger[f"{partner.url}/item"].withheld


@pytest.mark.parametrize(
    "number",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
    ],
)
def test_what_is_private(number):
    assert not is_public(number)
    assert is_public("8.8.8.8")


class OnThePublicWeb(JournalLedger):
    """In the crawling process, 127.0.0.1 alone counts as public."""

    def __init__(self, folder):
        networks.is_public = "127.0.0.1".__eq__
        super().__init__(folder)


def test_a_public_seed_leads_to_no_private_address(tmp_path):
    with serving({}) as site, serving({}, "127.0.0.2") as inner:
        port = inner.url.rpartition(":")[2]
        spellings = [inner.url, f"http://0x7f000002:{port}", f"http://2130706434:{port}", f"ftp://127.0.0.2:{port}"]
        links = [f"{each}/a.pdf" for each in spellings]
        site.pages |= {
            "/": page("Home", links=dict.fromkeys([*links, "/b.pdf"], "Get")),
            "/b.pdf": moved(f"{inner.url}/b"),
        }
        bounds = Bounds((site.url,), hosts=(inner.url,), document_hops=1)
        ledger = crawled(Plan(bounds, delay=0), tmp_path, OnThePublicWeb)
    assert inner.requests == []
    assert {ledger[url].problem for url in (*links, f"{inner.url}/b")} == {
        "it is at a private address, and the crawl began at a public one"
    }


def test_a_name_that_was_public_cannot_turn_private():
    async def resolve_twice():
        guard = Guard(["http://agency.example/"])
        answers = [[{"host": "8.8.8.8"}, {"host": "10.0.0.1"}], [{"host": "10.0.0.1"}]]
        with mock.patch("aiohttp.resolver.ThreadedResolver.resolve", side_effect=answers):
            assert await guard.resolve("agency.example") == [{"host": "8.8.8.8"}]
            await guard.resolve("agency.example")

    with pytest.raises(PrivateAddress):
        asyncio.run(resolve_twice())


def test_a_stalled_host_holds_up_no_other(tmp_path):
    last = threading.Event()
    waited = []
    many = {f"/{number}": lambda _: waited.append(last.wait(30)) or "Here" for number in range(400)}
    with serving({"/": page("Slow", links=dict.fromkeys(many, "Item")), **many}) as slow, serving({}) as quick:
        quick.pages |= {f"/{name}": page(name, links={name + "x": "On"}) for name in ("", "x", "xx", "xxx", "xxxx")}
        quick.pages["/xxxxx"] = lambda _: last.set() or "The end"
        crawled(plan_for(slow.url, quick.url), tmp_path)
    assert waited == [True] * 400


def test_ftp_says_what_is_missing_and_what_needs_a_login(tmp_path):
    with serving_ftp(tmp_path) as open_, serving_ftp(tmp_path, anonymous=False) as closed:
        seeds = f"{open_.url}/none.pdf", f"{closed.url}/", f"{open_.url}/a%0D%0ADELE%20b"
        ledger = crawled(plan_for(*seeds), tmp_path)
    assert [ledger[seed].obstacle for seed in seeds] == [Obstacle.DEAD, Obstacle.LOGIN, Obstacle.FAILED]
    assert sorted(open_.requests) == ["/none.pdf", "/robots.txt"]


@pytest.mark.parametrize(("path", "other"), [("/news/2020/a", "/newsletter"), ("/cal?month=1", "/calibration?id=1")])
def test_the_name_of_a_section_excludes_it_and_no_more(path, other):
    pattern = Pattern.parse(section_of("https://a.example" + path))
    assert [pattern.matches("https://a.example" + each) for each in (path, other, "/")] == [True, False, False]
