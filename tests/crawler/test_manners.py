"""robots.txt, pauses, and hosts that cannot be reached."""

import asyncio
import socket
import ssl
import threading
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from unittest.mock import patch

import aiohttp
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.archiving.answers import NoAnswer
from crawler.asking import pace
from crawler.asking.download import describe
from crawler.asking.fetching import Fetcher, Order
from crawler.asking.outages import Outages
from crawler.asking.pace import Pace, Paces, retry_after
from crawler.asking.robots import Robots
from crawler.recorder import Recorder
from tests.crawler.harness import JournalLedger, answer, crawled, plan_for
from tests.support.sites import Reply, page, serving

SEED = "http://agency.example/"
RULES = "User-agent: *\nDisallow: /b"


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def self_signed(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "site.pem").write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "site.pem")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manners")
    with ExitStack() as stack:
        outside = stack.enter_context(serving({}))
        robots = {
            "missing": Reply("", 404),
            "forbidden": Reply(RULES, 403),
            "failing": Reply("", 503),
            "moved": Reply("", 301, {"Location": "/rules.txt"}),
            "home": Reply("", 302, {"Location": "/"}),
            "circling": Reply("", 302, {"Location": "/robots.txt"}),
            "away": Reply("", 301, {"Location": outside.url + "/robots.txt"}),
            "bom": RULES.encode("utf-8-sig"),
            "utf-16": RULES.encode("utf-16"),
        }
        sites = {}
        for name, reply in robots.items():
            pages = {"/": page(name, links={"/a": "A", "/b": "B"}), "/a": "a", "/b": "b", "/rules.txt": RULES}
            sites[name] = stack.enter_context(serving({"/robots.txt": reply, **pages}))
        urls = {name: site.url for name, site in sites.items()}
        urls["untrusted"] = stack.enter_context(self_signed(folder))
        urls["refused"] = f"http://127.0.0.1:{closed_port()}"
        ledger = crawled(plan_for(*urls.values()), folder)
    return SimpleNamespace(ledger=ledger, sites=sites, urls=urls, outside=outside)


@pytest.mark.parametrize("name", ["missing", "forbidden", "home", "circling"])
def test_a_site_without_rules_is_open(crawl, name):
    assert crawl.ledger.body(crawl.urls[name] + "/b") == b"b"


@pytest.mark.parametrize("name", ["moved", "bom", "utf-16"])
def test_rules_are_obeyed_however_they_come(crawl, name):
    assert "/a" in crawl.sites[name].requests
    assert "/b" not in crawl.sites[name].requests
    assert crawl.ledger[crawl.urls[name] + "/robots.txt"].record


@pytest.mark.parametrize("name", ["failing", "away"])
def test_nothing_is_fetched_while_the_rules_are_unknown(crawl, name):
    assert set(crawl.sites[name].requests) == {"/robots.txt"}
    assert crawl.outside.requests == []


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("failing", "robots.txt could not be read: the server answered 503 Service Unavailable"),
        ("away", "robots.txt could not be read: it redirects to 127.0.0.1:"),
        ("refused", "the connection was refused"),
        ("untrusted", "its certificate is not valid"),
    ],
)
def test_a_seed_that_cannot_be_had_gives_the_true_cause(crawl, name, problem):
    assert crawl.ledger[crawl.urls[name]].problem.startswith(problem)


def test_an_unknown_host_is_called_that():
    error = aiohttp.ClientConnectorDNSError(None, socket.gaierror(socket.EAI_NONAME, "Name or service not known"))
    assert describe(error) == "the host name was not found"


def test_a_silent_server_is_given_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        assert crawled(plan_for(url, timeout=0.1), tmp_path)[url].problem == "the server did not answer in time"


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only by sleeping, and at once."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(pace, "time", clock)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    return clock


def request_times(folder, clock, delay, heads, robots=b""):
    """When each request goes out, if robots.txt and then two pages get these heads."""
    times, plan = [], plan_for(SEED, delay=delay)

    async def download(request):
        times.append(clock.now)
        request.meta["answer"] = answer(request.url, robots, heads.pop(0) if heads else "200 OK")

    async def run(recorder):
        fetcher = Fetcher(
            plan, recorder, download, Outages(None, bool, print), Paces(delay, JournalLedger(folder), print)
        )
        assert await Robots(plan, fetcher, recorder).refusal(SEED) is None
        await asyncio.gather(*(fetcher.fetch(Order(SEED + name, 1000)) for name in "ab"))

    with Recorder(folder / "warcs", "test", JournalLedger(folder), 1000) as recorder:
        asyncio.run(run(recorder))
    return times


@pytest.mark.parametrize(("delay", "crawl_delay", "gap"), [(0, 2.5, 2.5), (3, 1, 3), (1, "soon", 1), (0, 0, 0)])
def test_the_longer_of_our_delay_and_the_sites_holds(tmp_path, clock, delay, crawl_delay, gap):
    robots = f"User-agent: *\nCrawl-delay: {crawl_delay}".encode()
    assert request_times(tmp_path, clock, delay, [], robots) == [0, gap, 2 * gap]


def test_retry_after_is_waited_for_and_the_pace_is_slower_afterwards(tmp_path, clock):
    assert request_times(tmp_path, clock, 0, ["200 OK", "429 Slow Down\r\nRetry-After: 40"]) == [0, 0, 40, 40.2]


def test_each_overload_doubles_the_gap_and_answers_close_it_again():
    host, gaps = Pace(1, asyncio.Semaphore()), []
    for _ in range(12):
        host.back_off(0)
        gaps.append(host.gap)
    for _ in range(40):
        host.recover()
    assert (gaps[:4], gaps[-1], host.gap) == ([1.25, 1.5, 2, 3], 121, 1)


def test_a_pause_holds_back_the_whole_host(clock):
    async def run():
        host = Pace(0, asyncio.Semaphore())
        host.back_off(40)
        async with host.turn():
            return clock.now

    assert asyncio.run(run()) == 40


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("5", 5),
        ("9" * 500, 86_400),
        ("Wed, 01 Jan 2025 00:01:00 GMT", 60),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 0),
        ("-1", 0),
    ],
    ids=["seconds", "for ever", "date", "past", "nonsense"],
)
def test_retry_after_is_bounded(value, seconds):
    assert retry_after(value, datetime(2025, 1, 1, tzinfo=UTC)) == seconds


def test_an_address_that_brings_its_host_down_is_given_up(tmp_path):
    class Relapsing(Outages):
        async def outlast(self, *_):
            return True

    async def download(request):
        asked.append(request.url)
        raise NoAnswer("the connection was lost")

    asked, ledger, url = [], JournalLedger(tmp_path), "http://agency.example/"
    with Recorder(ledger.warcs, "test", ledger, 1000) as recorder, patch("crawler.asking.fetching._PAUSES", (0, 0)):
        fetcher = Fetcher(plan_for(url), recorder, download, Relapsing(1, bool, print), Paces(0, ledger, print))
        assert asyncio.run(fetcher.fetch(Order(url, 1000))).problem == "the connection was lost"
    assert len(asked) == 9
