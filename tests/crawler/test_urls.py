import re
import subprocess
import sys
from unittest import mock
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from yarl import URL

from crawler import urls
from crawler.bounds import Bounds
from crawler.plan import user_agent
from crawler.urls import canonical, fetchable, resolve

PIECES = ["http://", "https://", "file:///", "a.gov", "b.gov", "/", "\\", "..", ".", "@", ":", "80", "?", "#", "&", "="]
PIECES += [
    "%",
    "%2e",
    "%2F",
    " ",
    "\t",
    "\n",
    "[",
    "]",
    "é",
    "。",
    "\ud800",
    "\0",
    ";jsessionid=1",
    "index.html",
    "www.",
]
ADDRESSES = st.builds(str.__add__, st.sampled_from(PIECES[:3]), st.lists(st.sampled_from(PIECES)).map("".join))


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("HTTP://Agency.GOV:80", "http://agency.gov/"),
        ("https://user:pw@agency.gov.:443/a/../b/./c#top", "https://agency.gov/b/c"),
        ("http://agency.gov/pubs/index.html", "http://agency.gov/pubs/"),
        ("http://agency.gov/a?b=2&utm_source=x&a=1&PHPSESSID=9", "http://agency.gov/a?a=1&b=2"),
        ("http://agency.gov/a;jsessionid=F00?id=1", "http://agency.gov/a?id=1"),
        ("http://agency.gov/(S(abcdefghijklmnopqrstuvwx))/a.aspx", "http://agency.gov/a.aspx"),
        (" http://agency.gov/año 1/%7eb%c3%a9.pdf\n", "http://agency.gov/a%C3%B1o%201/~b%C3%A9.pdf"),
        ("http://[::1]:8080", "http://[::1]:8080/"),
        ("file:///C:/My Files/a%23b.pdf?x#top", "file:///C:/My%20Files/a%23b.pdf"),
        ("file:///site/index.html", "file:///site/"),
        ("http://[broken", "http://[broken"),
    ],
)
def test_spellings_of_one_address_share_a_key(url, key):
    assert canonical(url) == key


def test_different_addresses_keep_different_keys():
    paths = ["/a", "/a/", "/A", "/a?session=1", "/a?session=2", "/a?sid=1", "/a/b", "/a%2Fb", "/myindex.html", "/my"]
    assert len({canonical("http://agency.gov" + path) for path in paths}) == len(paths)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(ADDRESSES)
def test_any_text_has_a_key_and_the_fetched_form_keeps_it(url):
    address = fetchable(url)
    assert canonical(url) == canonical(address or url)
    assert address is None or (address.isascii() and address.isprintable() and fetchable(address) == address)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(ADDRESSES)
def test_the_client_agrees_with_the_plan_on_where_an_address_leads(url):
    allowed = Bounds(("http://a.gov/",)).allows(url)
    assert not allowed or URL(fetchable(url), encoded=True).host in ("a.gov", "www.a.gov")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sets(st.binary(max_size=3).filter(lambda name: b"/" not in name), min_size=2, max_size=5))
def test_files_with_different_names_have_different_keys(names):
    assert len({canonical(f"file:///x{quote(name)}") for name in names}) == len(names)


@pytest.mark.parametrize("reference", ["file:///notes.txt", "javascript:go()", "mailto:a@b.gov", "data:,x", "//[x"])
def test_a_web_page_leads_only_to_the_web(reference):
    assert resolve("http://agency.gov/", reference) is None


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("http://agency.gov/elsewhere", True),
        ("https://WWW.agency.gov:443/", True),
        ("https://www.docs.example/", True),
        ("http://mirror.example:8080/", True),
        ("http://mirror.example/", False),
        ("http://agency.gov:8080/", False),
        ("http://agency.gov:443/", False),
        ("http://pubs.agency.gov/", False),
        ("http://agency.gov.other.example/", False),
        ("http://agency.gov@other.example/", False),
        ("http://other.example\\@agency.gov/", False),
        ("ftp://agency.gov/", True),
        ("ftp://ftp.agency.gov/", False),
        ("file://agency.gov/a", False),
        ("agency.gov", False),
    ],
)
def test_a_plan_allows_only_the_named_hosts(url, allowed):
    bounds = Bounds(("https://www.agency.gov/pubs/",), hosts=("Docs.example", "mirror.example:8080"))
    assert bounds.allows(url) is allowed


def test_a_contact_cannot_break_the_header():
    assert user_agent("govharvest", "a@b.example\r\nX: é") == "govharvest (+a@b.example X: )"


PLAIN = st.lists(st.sampled_from(["a", "B.pdf", "/", "/", ".", "..", "~", "-", "_", "index.html", "7", "//"])).map(
    "".join
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    st.sampled_from(["a.gov", "A.gov", "a.gov.", "a.gov:80", "a.gov:8080", "a.gov:0443", "a.gov:69999"]), PLAIN, PLAIN
)
def test_the_short_way_for_plain_addresses_agrees_with_the_long_one(host, path, reference):
    def forms():
        urls._canonical.cache_clear()
        urls._plain_starts.cache_clear()
        return fetchable(base), canonical(base), resolve(base, reference)

    base = f"http://{host}/{path}"
    short = forms()
    with mock.patch.object(urls, "_PLAIN", re.compile("$.")):
        assert forms() == short


def test_the_light_modules_load_no_heavy_library():
    code = "import sys, crawler.plan, crawler.importing.archives, crawler.archiving.warc; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scrapy", "aiohttp", "lxml", "warcio"} & set(loaded)
