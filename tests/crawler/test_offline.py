"""Names, pages and style sheets of an offline copy."""

import re
from datetime import UTC, datetime
from pathlib import PureWindowsPath

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.offline.banner import GUARD, Banner
from crawler.offline.linking import Linker, Reference, Use
from crawler.offline.names import MOST_STEM, Names, ending_of
from crawler.offline.pages import rewrite_page
from crawler.offline.styles import rewrite_sheet, rewrite_style

URL = "http://hsb.example/book/one.html"
BANNER = Banner(URL, datetime(2021, 3, 4, 5, 6, tzinfo=UTC), "../index.html")
PATHS = {
    Reference("http://hsb.example/book/two.html", Use.LINK): "2.html",
    Reference("http://hsb.example/book/two.html", Use.FRAME): "2.html",
    Reference("http://hsb.example/book/a.svg", Use.FRAME): "A.svg",
    Reference("http://hsb.example/book/a.png", Use.MEDIA): "A.png",
    Reference("http://hsb.example/book/a,b.png", Use.MEDIA): "B.png",
    Reference("http://hsb.example/book/a.css", Use.STYLE): "A.css",
}
quickly = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def whole(markup):
    return rewrite_page(markup.encode(), None, Linker(URL, PATHS), BANNER).decode("utf-8-sig")


def copy(markup):
    return whole(markup).replace(GUARD, "").replace(BANNER.markup(), "")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<A HREF = ' two.html#a b' onclick=go()>", '<a href="2.html#a%20b">'),
        ("<a href=#top><a href=mailto:a@b><a href='java\nscript:x'>", '<a href="#top"><a href="mailto:a@b"><a>'),
        ("<base href=/ target=main><a href=book/two.html>", '<base target="main"><a href="2.html">'),
        ("<p title='a&copy=1&section &amp; &#233;'>", '<p title="a&amp;copy=1&amp;section &amp; é">'),
        ("<img srcset='a,b.png 1x,gone.png 2x, a.png, a.png 3x'>", '<img srcset="B.png 1x, A.png, A.png 3x">'),
        ("<img src=gone.png alt=Map><td background=a.png>", '<img src="data:," alt="Map"><td background="A.png">'),
        ("<svg><image xlink:href='a.png'/><use href='#b'/>", '<svg><image xlink:href="A.png"/><use href="#b"/>'),
        ("<meta http-equiv=Refresh content='5; URL=two.html'>", '<meta http-equiv="refresh" content="5; url=2.html">'),
        ("<meta http-equiv=refresh content=5><meta charset=koi8-r><link rel=prefetch href=a.png>", ""),
        ("<noscript><meta http-equiv=refresh content='0;two.html'></noscript>", ""),
        ("<script>a = '<p>'</script><script src='a.js'/><!-- <p> -->1 < 2", "1 &lt; 2"),
        ("<embed src=a.svg width=9>", '<img src="A.svg" alt="" width="9">'),
        ("<xmp><b>&amp;</xmp><textarea><b></textarea>", "<pre>&lt;b&gt;&amp;amp;</pre><textarea>&lt;b></textarea>"),
        ("<style><!-- @import 'a.css'; --></style>", '<style>  @import url("A.css"); --></style>'),
    ],
)
def test_markup(markup, expected):
    assert copy(markup) == expected


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("a{b:URL( a.png )}", 'a{b:url("A.png")}'),
        (r"a{b:u\72l('\61.png?#x')}", 'a{b:url("A.png#x")}'),
        ("@import/**/'a.css' print;a{content:'a.css'}", "@import/**/url(\"A.css\") print;a{content:'a.css'}"),
        ("a{b:image-set('a.png' type('image/png'))}", "a{b:image-set(url(\"A.png\") type('image/png'))}"),
        ("@import url(gone.css);", '@not-captured url("data:,");'),
        ("a{b:url(//far.example/x)}", 'a{b:url("data:,")}'),
        ("a{b:url('data:x,<a b=\"c\">')}", r'a{b:url("data:x,\3c a b=\22 c\22 >")}'),
        ("/* url(a.png) */@namespace url(http://w3.example/);a{content:'url(a.png)'}", None),
    ],
)
def test_styles(style, expected):
    assert rewrite_style(style, Linker(URL, PATHS)) == (expected or style)


def test_a_sheet_is_recoded():
    sheet = '@charset "koi8-r";a{content:"Ж"}'.encode("koi8-r")
    assert rewrite_sheet(sheet, None, Linker(URL)).decode() == '\ufeffa{content:"Ж"}'


def test_the_guard_opens_the_head_and_the_banner_the_body():
    start, rest = "<!DOCTYPE html><html><head>", "<title>T</title></head><body>"
    assert whole(f"<?xml version='1.0'?>{start}{rest}Text") == f"{start}{GUARD}{rest}{BANNER.markup()}Text"
    assert whole("<frameset><frame src=two.html>") == f'{GUARD}<frameset><frame src="2.html">'
    assert 'It led on to <a href="http://far.example/"' in whole("<meta http-equiv=refresh content=0;//far.example>")


@pytest.mark.parametrize(
    "piece", ["<a ", "<a b='", "<!--", "<", "&a", "<style>url(", "<style>\\", "<img srcset=,", " "]
)
def test_long_repetitions_end(piece):
    assert whole(piece * 20_000) and whole(f"<img title='{piece * 20_000}' srcset='{',' * 50_000}'>")


PIECES = [
    *("<", ">", "/>", "</", " ", "'", '"', "=", "<!--", "-->", "<![CDATA[", "\0", "&#60;", "\\", ")", "x"),
    *(f"<{name}{end}" for name in ("img", "a", "script", "style", "svg", "iframe", "title", "xmp") for end in " >"),
    *("</style>", "</title>", "<noscript>", "<link rel=stylesheet ", "<meta http-equiv=refresh ", "<object ", "<base "),
    *(f" {name}=//far.example/x " for name in ("src", "href", "data", "srcset", "poster", "onload")),
    *(" content=0;//far.example ", " style=b:url(//far.example) ", " href=javascript:x "),
]


@quickly
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_markup_leaves_a_script_or_a_load_from_the_web(markup):
    for element in lxml.html.document_fromstring(whole(markup)).iter("*"):
        assert element.tag != "script"
        assert element.get("http-equiv") != "refresh"
        for name, value in element.items():
            assert not name.startswith("on")
            if name in ("src", "srcset", "poster") or (name, element.tag) == ("data", "object"):
                assert value == "data:,"
            if name == "href":
                assert not value or value.startswith(("#", "../")) or element.get("data-govharvest") == "outside"


AWKWARD = ["/", "..", ".", "CON", "nul", "a", "A", "-2", "%2F", "%00", "%5C", "?", ":", "é", "x" * 300, ".pdf", ".exe"]


@quickly
@given(
    st.lists(
        st.lists(st.sampled_from(AWKWARD) | st.text("aZ0 ._-~%#&*<|ßİﬁ\u202e\n", max_size=3), max_size=5).map("".join),
        max_size=12,
    )
)
def test_names_are_short_plain_and_distinct(paths):
    names, urls = Names(), [f"http://hsb.example/{path}" for path in paths * 2]
    made = [names.new(url, ending_of(url, b"", "")) for url in urls]
    assert len(set(made)) == len(made)
    for name in made:
        assert re.fullmatch(r"[a-z0-9_][a-z0-9_-]*\.[a-z0-9]+", name)
        assert len(name) <= MOST_STEM + 12
        assert PureWindowsPath(name).stem not in ("con", "nul") and not name.endswith(".exe")


@pytest.mark.parametrize(
    ("name", "start", "media_type", "ending"),
    [
        ("get.php?id=1", b"%PDF-1.4", "text/html", "pdf"),
        ("map.png", b"<?xml version='1.0'?>\n<!-- a --><svg>", "image/png", "svg"),
        ("Data.XLSX", b"PK", "", "xlsx"),
        ("get.aspx", b"a,b", "text/csv", "csv"),
        ("page.html", b"", "text/html", "bin"),
    ],
)
def test_an_ending_tells_the_content(name, start, media_type, ending):
    assert ending_of(f"http://hsb.example/{name}", start, media_type) == ending
