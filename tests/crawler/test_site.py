"""One crawl of a deliberately awkward site, looked at from many sides."""

import gzip
import hashlib
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.crawler.harness import crawled, plan_for
from tests.support.sites import Reply, moved, page, serving

REPORT = b"%PDF-1.4\n" + random.Random(1).randbytes(1_500_000)
PACKED = page("Packed", links={"/behind-gzip.pdf": "Tide tables"}).encode()
ODD_HEAD = b"HTTP/1.0 200 Fine by me\r\nzz-last: caf\xe9\r\nSet-Cookie: visit=1\r\ncontent-length: 3\r\n\r\n"


def raw(data):
    return lambda handler: handler.wfile.write(data)


def chunked(body, fields=b"", end=b"0\r\n\r\n"):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(body[i : i + 7]), body[i : i + 7]) for i in range(0, len(body), 7))
    return raw(
        b"HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n" + fields + b"\r\n" + chunks + end
    )


def in_turn(*replies):
    waiting = list(replies)

    def answer(handler):
        reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        reply(handler) if callable(reply) else handler.send(reply)

    return answer


def awkward_pages(other, secret):
    cut_off = raw(b"HTTP/1.0 200 OK\r\nContent-Length: 1000\r\n\r\n%PDF-1.4 half")
    return {
        "/report.pdf": REPORT,
        "/private/a.pdf": b"%PDF-1.4 private",
        "/private/open.pdf": b"%PDF-1.4 open",
        "/copy.pdf": REPORT,
        "/packed": Reply(gzip.compress(PACKED), headers={"Content-Encoding": "gzip"}),
        "/chunked": chunked(b"%PDF-1.4 in many small chunks"),
        "/both": chunked(gzip.compress(b"packed, then chunked"), b"Content-Encoding: gzip\r\n"),
        "/odd-head": raw(ODD_HEAD + b"odd"),
        "/empty.txt": b"",
        "/mislabelled.bin": page("Mislabelled", links={"/behind-label.pdf": "Atlas"}),
        "/cut.pdf": cut_off,
        "/cut-chunks": chunked(b"never ends", end=b""),
        "/cut-gzip": Reply(gzip.compress(REPORT[:5000])[:-100], headers={"Content-Encoding": "gzip"}),
        "/cut-once.pdf": in_turn(cut_off, Reply(b"%PDF-1.4 whole")),
        "/flaky": in_turn(Reply("Oops", 500), Reply("Recovered")),
        "/broken": Reply("Oops", 500),
        "/hangs-up": raw(b""),
        "/not-http": raw(b"SSH-2.0-Server\r\n\r\n"),
        "/large.pdf": REPORT * 2,
        "/large-unannounced": raw(b"HTTP/1.0 200 OK\r\n\r\n" + REPORT * 2),
        "/bomb": Reply(gzip.compress(bytes(30_000_000), 1), headers={"Content-Encoding": "gzip"}),
        "/old": moved("/new", 301),
        "/away": moved(other + "/elsewhere"),
        "/away-by-meta": f'<meta http-equiv="refresh" content="0; url={other}/elsewhere">',
        "/to-file": moved(secret),
        "/refresh": '<meta http-equiv="Refresh" content="0;URL=\'/refreshed\'">',
        "/folder": moved("/folder/"),
        "/same/": moved("/same/index.html"),
        "/session": moved("/session;jsessionid=A1"),
        "/gate": moved("/login"),
        "/self": moved("/self"),
        "/ping": moved("/pong"),
        "/endless": moved("/endless?phpsessid=0"),
        "/deep/0": page("Deep", links={"1": "Further down"}),
        "/list/0": page("List", links={"1": "Next »"}),
        "/trap/": page("Trap", links={"more/": "More"}),
    }


def pages_behind():
    return {
        "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: govharvest\nDisallow: /private\nAllow: /*open.pdf$\n"
        "Disallow: /*utm_",
        "/behind-gzip.pdf": b"%PDF-1.4 tides",
        "/behind-label.pdf": b"%PDF-1.4 atlas",
        "/new": page("New"),
        "/refreshed": page("Refreshed"),
        "/folder/": page("Folder"),
        "/same/index.html": page("Same"),
        "/session;jsessionid=A1": page("Session"),
        "/login": moved("/gate?jsessionid=B2"),
        "/gate?jsessionid=B2": page("Gate"),
        "/pong": moved("/ping"),
        "/tracked": page("Tracked"),
        "/migrated/": page("Migrated"),
        "/a%20b/caf%C3%A9.pdf": b"%PDF-1.4 spaced",
        **{f"/endless?phpsessid={n}": moved(f"/endless?phpsessid={n + 1}") for n in range(30)},
        **{f"/deep/{n}": page(f"Deep {n}", links={n + 1: "Further down"}) for n in range(1, 20)},
        **{f"/list/{n}": page(f"List {n}", links={n + 1: "Next »"}) for n in range(1, 20)},
        "/list/20": page("Last", links={"/last.pdf": "Oldest bulletin"}),
        "/last.pdf": b"%PDF-1.4 last",
        **{"/trap/" + "more/" * n: page("Trap", links={"more/": "More"}) for n in range(1, 10)},
    }


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "secret.txt").write_text("secret", encoding="utf-8")
    secret = (folder / "secret.txt").as_uri()
    with serving({}) as other, serving({}) as site:
        pages = awkward_pages(other.url, secret)
        links = [*pages, other.url + "/linked", secret, "/missing", "/migrated/index.html", "/a b/café.pdf"]
        links += ["/report.pdf?utm_source=mail#page=2", "/tracked?utm_medium=rss", "/" + "x" * 3000]
        home = page("Home", '<img src="/logo.png"><script src="/jquery.js"></script>', dict.fromkeys(links, "Item"))
        site.pages.update({"/": home, **pages, **pages_behind()})
        seeds = (site.url, "http://[broken", secret)
        plan = plan_for(*seeds, max_file_bytes=2_000_000, max_depth=8, user_agent="govharvest (+docs@library.example)")
        ledger = crawled(plan, folder)
    return SimpleNamespace(
        ledger=ledger,
        site=site,
        other=other,
        secret=secret,
        at=lambda path: ledger[site.url + path],
        records=ledger.records(),
    )


def test_every_queued_address_ends_in_a_capture_that_says_what_came_of_it(crawl):
    assert set(crawl.ledger.captures) == {*crawl.ledger.queued, crawl.site.url + "/robots.txt"}
    for capture in crawl.ledger.history:
        assert bool(capture.payload) != bool(capture.problem or capture.redirect)
    twice = [key for key, count in Counter(c.key for c in crawl.ledger.history).items() if count > 1]
    assert twice == [crawl.site.url + "/gate"]  # first a redirect, and then, by way of another key, the page


@pytest.mark.parametrize(
    ("path", "body"),
    [
        pytest.param("/report.pdf", REPORT, id="large"),
        pytest.param("/packed", PACKED, id="gzip"),
        ("/chunked", b"%PDF-1.4 in many small chunks"),
        ("/both", b"packed, then chunked"),
        ("/empty.txt", b""),
        ("/private/open.pdf", b"%PDF-1.4 open"),
        ("/behind-gzip.pdf", b"%PDF-1.4 tides"),
        ("/behind-label.pdf", b"%PDF-1.4 atlas"),
        ("/a b/café.pdf", b"%PDF-1.4 spaced"),
        ("/cut-once.pdf", b"%PDF-1.4 whole"),
        ("/flaky", b"Recovered"),
        ("/last.pdf", b"%PDF-1.4 last"),
    ],
)
def test_bodies_come_back_whole(crawl, path, body):
    payload = crawl.at(path).payload
    assert crawl.ledger.body(crawl.site.url + path) == body
    assert (payload.sha256, payload.size) == (hashlib.sha256(body).hexdigest(), len(body))


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("/private/a.pdf", "robots.txt forbids it"),
        ("/missing", "the server answered 404 Not Found"),
        ("/broken", "the server answered 500 Internal Server Error"),
        ("/cut.pdf", "the download was cut off"),
        ("/cut-chunks", "the download was cut off"),
        ("/cut-gzip", "it is cut off"),
        ("/hangs-up", "the server closed the connection without an answer"),
        ("/not-http", "the server's answer was not valid HTTP"),
        ("/large.pdf", "it is larger than the limit of 2 MB"),
        ("/large-unannounced", "it is larger than the limit of 2 MB"),
        ("/bomb", "it is larger than the limit of 2 MB"),
        ("/to-file", "it redirects to something that is not a web address"),
        ("/self", "it redirects in a loop"),
        ("/pong", "it redirects in a loop"),
        ("/endless", "it redirects in a loop"),
        ("/deep/9", "it is more than 8 links from a seed"),
        ("/trap/more/more/more/more/", "its path repeats itself, as in an endless series of pages"),
        pytest.param("/" + "x" * 3000, "its address is longer than 2,000 characters", id="long"),
    ],
)
def test_what_could_not_be_had_says_why(crawl, path, problem):
    assert crawl.at(path).problem == problem


def test_seeds_that_are_no_web_addresses_are_not_fetched(crawl):
    assert {crawl.ledger[url].problem for url in ("http://[broken", crawl.secret)} == {"it is not a valid web address"}


def test_nothing_forbidden_or_needless_is_asked_for(crawl):
    asked = Counter(crawl.site.requests)
    assert crawl.site.requests[0] == "/robots.txt"
    assert not {"/private/a.pdf", "/logo.png", "/jquery.js", "/deep/9"} & set(asked)
    assert [asked[path] for path in ("/sitemap.xml", "/report.pdf", "/missing", "/broken")] == [1, 1, 1, 3]
    assert asked["/robots.txt"] <= 1 + 5  # again only to learn whether the host is up, as five addresses fail


def test_another_host_sees_no_request_but_links_to_it_are_kept(crawl):
    assert crawl.other.requests == []
    for path in ("/away", "/away-by-meta"):
        assert crawl.at(path).redirect.url == crawl.other.url + "/elsewhere"
        assert crawl.other.url.removeprefix("http://") in crawl.at(path).problem
    assert [link.url for link in crawl.at("/").links if crawl.site.url not in link.url] == [crawl.other.url + "/linked"]


@pytest.mark.parametrize(("path", "title"), [("/old", "New"), ("/refresh", "Refreshed"), ("/folder", "Folder")])
def test_a_redirect_is_a_capture_of_its_own_and_adds_no_depth(crawl, path, title):
    capture = crawl.at(path)
    assert capture.problem is None
    assert crawl.ledger.captures[capture.redirect.key].title == title
    assert crawl.ledger.queued[capture.redirect.key].depth == 1


@pytest.mark.parametrize("path", ["/same/", "/session", "/gate", "/migrated/", "/tracked"])
def test_a_page_is_captured_under_its_key_whichever_spelling_answers(crawl, path):
    assert crawl.at(path).title == path.strip("/").title()


def test_the_warc_files_hold_every_exchange(crawl):
    assert crawl.ledger.passes_warcio_check()
    assert {record.rec_headers.protocol for record in crawl.records} == {"WARC/1.1"}
    answered = Counter(crawl.site.url + path for path in crawl.site.requests if path not in ("/hangs-up", "/not-http"))
    assert Counter(record.url for record in crawl.records if record.rec_type == "request") == answered
    assert Counter(record.url for record in crawl.records if record.rec_type in ("response", "revisit")) == answered


def test_other_tools_read_what_we_wrote(crawl):
    responses = {r.url.removeprefix(crawl.site.url): r for r in crawl.records if r.rec_type == "response"}
    assert responses["/both"].content == b"packed, then chunked"
    assert responses["/cut.pdf"].rec_headers.get_header("WARC-Truncated") == "disconnect"


def test_the_head_of_a_response_is_kept_byte_for_byte(crawl):
    record = crawl.at("/odd-head").record
    data = (crawl.ledger.warcs / record.file).read_bytes()[record.offset : record.end]
    assert gzip.decompress(data).endswith(b"\r\n\r\n" + ODD_HEAD + b"odd\r\n\r\n")


def test_requests_name_the_operator_and_carry_no_cookie(crawl):
    heads = [record.http_headers for record in crawl.records if record.rec_type == "request"]
    assert {head.get_header("User-Agent") for head in heads} == {"govharvest (+docs@library.example)"}
    assert {head.get_header("Cookie") for head in heads} == {None}


def test_the_same_bytes_are_stored_once(crawl):
    payload = crawl.at("/report.pdf").payload
    assert crawl.at("/copy.pdf").payload == payload
    urls = (crawl.site.url + "/report.pdf", crawl.site.url + "/copy.pdf")
    kept = {r.rec_type: r.rec_headers for r in crawl.records if r.url in urls and r.rec_type != "request"}
    for theirs, ours in (("Payload-Digest",) * 2, ("Date", "Refers-To-Date"), ("Target-URI", "Refers-To-Target-URI")):
        assert kept["response"][f"WARC-{theirs}"] == kept["revisit"][f"WARC-{ours}"]
