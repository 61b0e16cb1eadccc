import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.finding.pages import is_page, read_page

SITE = "http://agency.gov"
PROSE = "<p>" + "The survey of the estuary went on through the winter. " * 20 + "</p>"


def read(markup):
    return read_page(markup.encode(), SITE + "/pubs/list.html")


def test_every_kind_of_link_is_found_in_order_and_no_requisite():
    page = read("""<head><title> Tide\n tables </title><base href="/2020/"><link rel="Next" href="p2">
        <link rel=stylesheet href=a.css><script src=a.js>document.write('<a href="no">')</script></head>
        <a href="a.pdf#page=3">A</a><img src="a.png"><map><area href="b" alt="Region B"></map><!-- <a href=no> -->
        <iframe src="c" title="Viewer"></iframe><embed src="d.pdf"><object data="..\\e.pdf"></object>
        <a href="f"><img src=f.png alt="Cover"></a><a href="#top">Top</a><a name=x></a><a href="mailto:a@b.gov">M</a>
        <svg><title>Icon</title></svg><a href="a.pdf">A</a></html><a href="//other.gov/g">After the end</a>""")
    assert page.title == "Tide tables"
    assert [(link.url.removeprefix(SITE), link.text, link.rel) for link in page.links] == [
        ("/2020/p2", "", "next"),
        ("/2020/a.pdf", "A", ""),
        ("/2020/b", "Region B", ""),
        ("/2020/c", "Viewer", ""),
        ("/2020/d.pdf", "", ""),
        ("/e.pdf", "", ""),
        ("/2020/f", "Cover", ""),
        ("http://other.gov/g", "After the end", ""),
    ]


def test_frames_are_links():
    page = read('<frameset><frame src="menu.html"><frame src="text.html"></frameset>')
    assert [link.url for link in page.links] == [SITE + "/pubs/menu.html", SITE + "/pubs/text.html"]


@pytest.mark.parametrize(
    ("markup", "around"),
    [
        ("<table><tr><td>Tides<td>2019<td><div><a href=a>PDF</a></div><tr><td>Winds</table>", "Tides 2019 PDF"),
        ("<ul><li>Ti<b>des</b> (<a href=a>PDF</a>)<li>Winds</ul>", "Tides (PDF)"),
        ("<div>Winds</div><div>Tides<br><a href=a>PDF</a></div>", "Tides PDF"),
    ],
)
def test_a_link_comes_with_the_text_that_holds_it(markup, around):
    assert read(markup).links[0].around == around


def test_of_a_long_paragraph_the_nearest_whole_words_are_kept():
    around = read("<p>" + "before " * 500 + "<a href=a>PDF</a>" + " after" * 500).links[0].around
    assert 280 < len(around) <= 300
    assert set(around.split()) == {"before", "PDF", "after"}


@pytest.mark.parametrize(
    ("markup", "navigation"),
    [
        ("<nav><ul><li>{link}</ul></nav>{prose}", True),
        ("{prose}<footer>{link}</footer>", True),
        ("<div role=banner>{link}</div>{prose}", True),
        ("<div id=left-menu>{link}</div>{prose}", True),
        ("<div class=has-sidebar>{prose}{link}</div>", False),
        ("<article><header>{link}</header></article>{prose}", False),
        ("<div class=naval-history>{link}</div>{prose}", False),
    ],
)
def test_menus_are_told_from_the_main_text(markup, navigation):
    assert read(markup.format(link="<a href=a>Reports</a>", prose=PROSE)).links[0].navigation is navigation


@pytest.mark.parametrize(
    ("encoding", "meta", "charset"),
    [
        ("utf-8", "", "iso-8859-1"),
        ("utf-8-sig", "", None),
        ("utf-16", "", None),
        ("utf-16-le", "", None),
        ("cp1252", "", None),
        ("cp1252", "", "utf-8"),
        ("cp1252", "", "no-such"),
        ("cp1252", "<meta charset=iso-8859-1>", None),
        ("mac-roman", "<meta charset=macintosh>", None),
        ("mac-roman", "", "macintosh"),
    ],
)
def test_legacy_encodings_give_the_same_page(encoding, meta, charset):
    data = f"<html>{meta}<title>Guía “anual”</title><a href='año.pdf'>Año</a>".encode(encoding)
    page = read_page(data, SITE, charset)
    assert is_page(data, None)
    assert (page.title, page.links[0].text, page.links[0].url) == ("Guía “anual”", "Año", SITE + "/a%C3%B1o.pdf")


def test_a_query_is_sent_in_the_encoding_of_its_page():
    assert read_page(b"<a href='?q=a\xf1o'>", SITE + "/", "iso-8859-1").links[0].url == SITE + "/?q=a%F1o"


@pytest.mark.parametrize(
    ("markup", "links", "moved"),
    [
        ("<meta http-equiv=refresh content='5 ; URL = new'>", 1, True),
        ("<meta http-equiv=refresh content='900; url=/timed-out'>", 1, False),
        ("<noscript><meta http-equiv=refresh content='0; url=/plain'></noscript>", 1, False),
        ("<meta http-equiv=refresh content='5'>", 0, False),
        ("<meta http-equiv=refresh content='5; url=list.html'>", 0, False),
    ],
)
def test_only_a_prompt_refresh_to_another_page_is_a_redirect(markup, links, moved):
    page = read(markup)
    assert (len(page.links), page.moved_to is not None) == (links, moved)


def test_links_below_thousands_of_unclosed_tags_are_found():
    assert len(read("".join(f"<font size=2><a href={n}>Report</a>" for n in range(3000))).links) == 3000


def test_the_bytes_count_for_more_than_the_media_type():
    assert not is_page(b"%PDF-1.4 <html>", "text/html")
    assert not is_page(b"<?xml version='1.0'?><rss><title>News</title>", "text/xml")
    assert not is_page(b"Write <p> for a paragraph.", "text/plain")
    assert is_page(b"<!-- " + b"x" * 3000 + b" --><HTML>", "application/octet-stream")


TAGS = [
    b"<a href=x>",
    b"</a>",
    b"<p>",
    b"</p>",
    b"<title>",
    b"</title>",
    b"<nav>",
    b"<base href=//[>",
    b"</html>",
    b"&#0;",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*TAGS, b"word " * 70]) | st.binary(max_size=8)).map(b"".join))
def test_any_bytes_give_bounded_and_storable_text(data):
    page = read_page(data, SITE + "/")
    assert all(len(link.text) <= 300 and len(link.around) <= 300 for link in page.links)
    assert b"\0" not in "".join([page.title, *(link.text + link.around for link in page.links)]).encode()
