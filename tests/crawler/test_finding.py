"""Addresses outside plain links, and what a page only pretends to be."""

import gzip
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.asking.absences import says_not_found
from crawler.asking.walls import is_challenge
from crawler.bounds import Bounds
from crawler.finding import listings, plain_addresses
from crawler.finding.listings import read_listing
from crawler.finding.pages import is_page, read_page
from crawler.finding.signs import robots_directives
from crawler.model import Queued, unfetched
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.steering.following import Follower
from crawler.steering.traps import Traps
from crawler.urls import canonical
from tests.crawler.harness import answer, crawled, plan_for
from tests.support.sites import page, serving

SITE = "http://agency.example"


def captured(markup, path="/"):
    read, url = read_page(markup.encode(), SITE + path), SITE + path
    return replace(unfetched(url, ""), problem=None, title=read.title, links=read.links, signs=read.signs)


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("go(\"/pubs/a b.pdf\"); go('b.html#top')", ["/pubs/a b.pdf", "b.html#top"]),
        ('{"url": "https:\\/\\/a.example\\/get.cfm?id=1\\u0026v=2"}', ["https://a.example/get.cfm?id=1&v=2"]),
        ('window.location.href = "/library"; kind = "text/html"', ["/library"]),
        ('x = "/files/" + n + "-full.pdf"; y = `/files/${n}.pdf`; z = "view.asp?id="', []),
        ('alert("Please open the file report.pdf"); ending = ".pdf"', []),
    ],
)
def test_only_whole_addresses_are_taken_from_a_script(script, found):
    assert list(plain_addresses.in_script(script)) == found


def test_links_outside_anchors():
    markup = """<link rel=alternate type=application/atom+xml href=/feed><meta name=citation_pdf_url content=/a.pdf>
        <link rel=alternate hreflang=es href=/es><a href="javascript:pop('/b.pdf')">B</a><tr data-href="/c.html">
        <select><option value=none>Choose<option value=/d.pdf>Tide tables</select>
        <noframes><a href=/e>E</a></noframes>"""
    links = {link.url.removeprefix(SITE): link.text for link in captured(markup).links}
    assert links == {"/feed": "", "/a.pdf": "", "/b.pdf": "", "/c.html": "", "/d.pdf": "Tide tables", "/e": ""}


def test_requisites():
    markup = """<link rel="Stylesheet" href=a.css><link rel=canonical href=x><body background=b.gif>
        <script src=c.js></script>
        <img src=d.png srcset="e.png 1x,f.png 2x"><img src="data:,"><p style="background:url( 'g h.png' )">
        <style>@import "i.css"; p { background: URL(j.png) }</style>"""
    names = [url.removeprefix(SITE + "/") for url in read_page(markup.encode(), SITE + "/").requisites]
    assert names == ["a.css", "b.gif", "c.js", "d.png", "e.png", "f.png", "g%20h.png", "i.css", "j.png"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "<urlset><url><loc> /a?b=1&amp;c=2 </loc><image:image><image:loc>/i.png</image:loc></image:image></url>",
            "/a?b=1&c=2",
        ),
        (
            "\ufeff\n<?xml version='1.0'?><!-- made --><s:urlset xmlns:s='x'><s:url><s:loc>/a?b=1&c=2</s:loc></s:url>",
            "/a?b=1&c=2",
        ),
        ("<feed><entry><link href='/a?b=1&amp;c=2'/><link rel='edit' href='/edit'/></entry></feed>", "/a?b=1&c=2"),
        (
            "<rss><channel><link>/</link><item><link><![CDATA[/a]]></link><description>&nbsp;<p></p></description></item>",
            "/a",
        ),
        ("<urlset><url><loc>/a</loc></url><url><loc>file:///etc/hostname</loc></url><url><loc>/cut", "/a"),
    ],
)
def test_sitemaps_and_feeds_as_sites_really_write_them(text, found):
    assert listings.is_listing(text.encode())
    assert not is_page(text.encode(), "text/html")
    for data in (text.encode(), gzip.compress(text.encode())):
        assert [link.url for link in listings.read_listing([data], SITE + "/").links] == [SITE + found]


def test_a_sitemap_may_be_plain_lines():
    assert len(listings.read_listing([f"{SITE}/a\r\n\r\nnonsense\r\n{SITE}/b".encode()], SITE).links) == 2


def test_a_sitemap_expands_no_entity_and_no_bomb(tmp_path):
    (tmp_path / "secret").write_text("secret")
    entities = f'<!DOCTYPE u [<!ENTITY s SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    entities += "<urlset><url><loc>/a&s;</loc></url></urlset>"
    assert not any("secret" in link.url for link in listings.read_listing([entities.encode()], SITE + "/").links)
    bomb = gzip.compress(b"<urlset><url><loc>/a</loc></url>" + b" " * (2 * listings.MOST_BYTES), 1)
    listing = listings.read_listing([bomb], SITE + "/")
    assert (len(listing.links), listing.is_whole) == (1, False)


TAGS = [
    "<urlset>",
    "</urlset>",
    "<url>",
    "</url>",
    "<loc>",
    "</loc>",
    "<item>",
    "<link href='",
    "'>",
    "/a",
    "&",
    "<",
    "\0",
]
TAGS += ["<script>", "</script>", "'b.pdf'", "<option value=", "<form>", "<input>", " srcset=", " style=url(", "é", ">"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(TAGS), max_size=25).map("".join))
def test_any_markup_gives_only_web_addresses(text):
    read = read_page(text.encode(), SITE + "/")
    links = [*listings.read_listing([text.encode()], SITE + "/").links, *read.links]
    assert all(url.startswith(SITE + "/") for url in (*(link.url for link in links), *read.requisites))


@pytest.mark.parametrize(
    ("value", "found"),
    [
        ("NONE", {"noindex", "nofollow"}),
        ("noindex,follow", {"noindex"}),
        ("govharvest: nofollow", {"nofollow"}),
        ("googlebot: noindex, nofollow", set()),
        ("max-image-preview: none, noarchive", set()),
    ],
)
def test_robots_tags(value, found):
    assert robots_directives([value], "govharvest") == found


@pytest.mark.parametrize(
    ("title", "is_absent"),
    [
        ("404 - File or directory not found.", True),
        ("Page Not Found | Harbor Survey Bureau", True),
        ("Sorry, we can’t find that page", True),
        ("HSB: The page you requested could not be found", True),
        ("Error 404", True),
        ("Section 404 Permits", False),
        ("Bulletin | 404", False),
        ("Species Not Found Since 1950", False),
    ],
)
def test_a_not_found_page_is_told_by_a_whole_part_of_its_title(title, is_absent):
    assert says_not_found(captured(f"<title>{title}</title>")) is is_absent


def test_a_page_that_answers_for_any_address_is_no_file_but_at_the_front(tmp_path):
    def front(handler):
        return page("Home", f"You asked for {handler.path} at 10:{len(handler.path)}.", {"/gone/a": "A", "/real": "B"})

    with serving({"*": front, "/real": page("Real")}) as site:
        ledger = crawled(plan_for(site.url), tmp_path)
    assert [ledger[site.url + path].obstacle for path in ("/", "/real", "/gone/a")] == [None, None, Obstacle.CATCH_ALL]
    assert sum("no-such-page" in path for path in site.requests) == 1


def test_a_page_that_ignores_the_end_of_its_address_is_no_catch_all(tmp_path):
    pages = {"/": page("Home", links={"/report/12/water": "Water"}), "/report/12/*": page("Water", "On rivers")}
    with serving(pages) as site:
        assert crawled(plan_for(site.url), tmp_path)[f"{site.url}/report/12/water"].payload


def test_a_home_page_behind_a_splash_page_is_followed_though_it_answers_for_anything(tmp_path):
    pages = {"/": page("Welcome", links={"/home": "Enter"}), "*": page("Home", links={"/a.txt": "A"}), "/a.txt": "A"}
    with serving(pages) as site:
        assert crawled(plan_for(site.url), tmp_path)[f"{site.url}/a.txt"].payload


@pytest.mark.parametrize(
    ("head", "body", "is_wall"),
    [
        ("403 No", "<title>Access Denied</title>Reference&#32;&#35;18&#46;a", True),
        ("202 Wait\r\nx-amzn-waf-action: challenge", "", True),
        ("200 OK", "<title>Request Rejected</title>Your support ID is: 1", True),
        ("503 Busy", "<title>Back soon</title>", False),
        ("200 OK", "<title>Contact</title><script src=/cdn-cgi/challenge-platform/a.js></script>captcha", False),
    ],
)
def test_bot_walls(head, body, is_wall):
    assert is_challenge(replace(answer(SITE, body.encode(), head), content_type="text/html")) is is_wall


@pytest.mark.parametrize(
    ("markup", "needs_script"),
    [
        ("<noscript>You need to enable JavaScript.</noscript><script src=a.js></script>", True),
        ("<h1>Reports</h1><table></table><script>$.getJSON('/api')</script>", True),
        (page("List", "Words. " * 99, {"javascript:__doPostBack('grid','Page$2')": "2"}), True),
        (page("Short", "<script src=a.js></script>Call us."), False),
        (page("Long", "<div id=app></div><script>fetch('/a')</script>" + "Words. " * 99), False),
    ],
)
def test_pages_that_need_javascript(markup, needs_script):
    assert captured(markup).signs.needs_script is needs_script


def onward(follower, source, markup):
    return follower.onward(captured(markup, source.url.removeprefix(SITE)), source)


def queued(path, **state):
    return Queued(SITE + path, canonical(SITE + path), **state)


@pytest.mark.parametrize(
    ("path", "text", "rel", "depth"),
    [
        ("/list?page=2", "Next ›", "", 5),
        ("/list?page=7", "Page 7", "", 5),
        ("/list?page=2", "»", "", 5),
        ("/list?start=50", "51-100", "", 5),
        ("/chapter-2", "Methods", "next", 5),
        ("/steps", "Next steps for coastal towns", "", 6),
        ("/events/2031-04", "Next month", "next", 6),
    ],
)
def test_turning_the_page_of_a_list_adds_no_depth(path, text, rel, depth):
    follower = Follower(Plan(Bounds((SITE,))), Traps(30))
    (found,) = onward(follower, queued("/list", depth=5), f'<a href="{path}" rel="{rel}">{text}</a>')
    assert found.depth == depth


@pytest.mark.parametrize(
    "address",
    ["/list?topic=air&sort=date&page={}".format, lambda n: f"/news/{2020 - n // 12}/{12 - n % 12:02}/"],
    ids=["filtered", "by month"],
)
def test_a_long_list_with_new_items_is_never_cut_whatever_its_like_have_shown(address):
    traps = Traps(30)
    follower, source = Follower(Plan(Bounds((SITE,))), traps), queued(address(0))
    for number in range(1, 2500 if "?" in address(0) else 600):
        items = {f"/item/{number}": "Item"} if number % 20 == 0 else {}
        found = onward(follower, source, page("List", links={**items, address(number): "Older"}))
        (source,) = (each for each in found if "/item/" not in each.url)
        assert traps.problem(source) is None


def turns_before_a_trap(address, links_of, most=200):
    traps = Traps(300)
    follower, source = Follower(Plan(Bounds((SITE,))), traps), queued(address(0))
    for number in range(1, most):
        found = onward(follower, source, page("List", links={**links_of(number), address(number): "Next"}))
        (source,) = (each for each in found if each.url == SITE + address(number))
        if traps.problem(source):
            return number
    return None


def test_a_list_whose_items_come_from_its_own_script_is_read_to_its_end():
    address = "/index.cfm?page={}".format
    assert turns_before_a_trap(address, lambda n: {f"/index.cfm?action=view&id={n}": f"Report {n}"}) is None
    assert turns_before_a_trap(address, lambda n: {f"/index.cfm?page={n}&sort=date": "By date"}) in range(50, 55)


def test_a_link_to_print_an_empty_page_is_nothing_new():
    assert turns_before_a_trap("/list?page={}".format, lambda n: {f"/print/{n}": "Print"}) in range(50, 55)


@pytest.mark.parametrize("form", ["/events/%Y/%B/", "/events/%b-%Y", "/events/%Y-%m"])
def test_an_empty_calendar_ends_however_it_spells_its_months(form):
    def address(number):
        return date(2020 + number // 12, number % 12 + 1, 1).strftime(form)

    assert turns_before_a_trap(address, lambda _: {}) in range(50, 55)


@pytest.mark.parametrize("numbers", [("2100-1", "2200-1"), ("2080-1", "2090-2")])
def test_numbered_orders_are_no_dates_in_the_future(numbers):
    traps = Traps(30)
    markup = page("Land", "Rules for buying land", {f"/orders/{numbers[1]}": "Land exchanges"})
    (found,) = onward(Follower(Plan(Bounds((SITE,))), traps), queued(f"/orders/{numbers[0]}"), markup)
    assert traps.problem(found) is None


def test_a_sitemap_may_have_ampersands_bare_escaped_or_in_cdata():
    forms = ("/a?b=1&c=2", "/d?b=1&amp;c=2", "<![CDATA[/e?b=1&c=2]]>")
    text = "<urlset>" + "".join(f"<url><loc>{each}</loc></url>" for each in forms) + "</urlset>"
    assert [link.url for link in read_listing([text.encode()], SITE).links] == [f"{SITE}/{n}?b=1&c=2" for n in "ade"]


def test_an_endless_list_of_new_items_is_cut_with_a_reason():
    assert Traps(30).problem(queued("/list", turns=100_001)) == "it is more than 100,000 pages into a list"


def test_a_link_outranks_a_guess_at_the_same_address():
    follower = Follower(Plan(Bounds((SITE,))), Traps(30))
    pages = ["<script>go('/a.pdf')</script>"] * 2 + ["<a href=/a.pdf>A</a>"] * 2
    assert [[each.role for each in onward(follower, queued("/"), each)] for each in pages] == [
        ["guess"],
        [],
        ["link"],
        [],
    ]
