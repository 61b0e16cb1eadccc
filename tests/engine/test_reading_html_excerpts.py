"""A web page's breadcrumbs, links, emphasis and watermark."""

import json

import pytest

from engine.reading import read
from engine.reading.document import Anchor

BODY = "<p>The survey crews measured the depth of the channel at each of the forty stations.</p>"
STEPS = [
    {"position": "10", "name": "Silt &amp; Sand"},
    {"position": 2, "item": {"@id": "/news", "name": "News"}},
    {"position": 1, "name": "Home", "item": "https://harbor.example/"},
]
DECLARED = json.dumps({"@type": "WebPage", "breadcrumb": {"@type": "BreadcrumbList", "itemListElement": STEPS}})


@pytest.fixture
def reading(tmp_path):
    def run(main="", around="", body=""):
        path = tmp_path / "page.html"
        path.write_bytes(f"<html><body {body}>{around}<main><h1>Silt</h1>{BODY}{main}</main></body>".encode())
        return read(path, None)

    return run


@pytest.mark.parametrize(
    "markup",
    [
        '<nav aria-label="Breadcrumb"><h2>Path</h2><ol><li><a href="/">Home</a><li>News<li>Silt &amp; Sand</ol></nav>',
        '<div id="breadcrumbs"><b>You are here:</b> <a href="/">Home</a> / News / Silt &amp; <i>Sand</i></div>',
        '<p><a class="crumb">Home</a><a class="crumb">News</a><span class="crumb">Silt &amp; Sand</span></p>',
        '<ol itemtype="https://schema.org/BreadcrumbList"><li>Home</li><li>News</li><li>Silt &amp; Sand</li></ol>',
        f'<script type="application/ld+json">{DECLARED}</script>',
        '<div>Menu<br>You are here: <a href="/">Home</a> &gt; News » Silt &amp; Sand<br>Welcome</div>',
        "<p><b>Usted está aquí:</b> Home › News › Silt &amp; Sand</p>",
        "<div><h2>You are here</h2><ul><li>Home</li><li>News</li><li>Silt &amp; Sand</li></ul></div>",
        '<p><font><a href="/">Home</a> &gt; <a href="/news">News</a> &gt; Silt &amp; Sand</font></p>',
    ],
)
def test_a_trail_is_read_in_order(reading, markup):
    assert reading(around=markup).breadcrumbs == ("Home", "News", "Silt & Sand")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>You are here to learn why depth > width.</p>",
        "<p>You are here: the lower basin</p>",
        '<p><a href="/">Home</a> | <a href="/news">News</a></p>',
        '<div class="has-breadcrumbs">Welcome</div>',
        '<script type="application/ld+json">{"@type": "BreadcrumbList", "itemListElement": [1, {"item": []}]}</script>',
    ],
)
def test_what_is_no_trail(reading, markup):
    assert reading(around=markup, body='class="breadcrumbs-on"').breadcrumbs == ()


def test_links_are_those_of_the_main_text(reading):
    document = reading(
        """<nav><a href="/">Home</a></nav><p><a href=" ../Silt 2.pdf ">Full <b>re</b>port<br>(PDF)</a>
        <a href="map.pdf#2"><img alt="Map" src="m.png"></a> <a href="#top">Up</a> <a href="MailTo:a@b.example">Mail</a>
        <a href="javascript:print()">Print</a> <a name="end">End</a></p>""",
        around='<a href="/about">About</a>',
    )
    assert document.anchors == (Anchor("Full report (PDF)", "../Silt 2.pdf"), Anchor("Map", "map.pdf#2"))


def test_emphasis_is_what_stands_out_within_a_line(reading):
    document = reading(
        """<p>It is <b>not</b> <em>for release</em> until <u>May</u><b>.</b> See <mark>note 2</mark> or<i>,</i> ask.</p>
        <p><b>All bold</b></p><p><b>Bold, and <i>more so</i></b></p><aside>An <b>aside</b></aside>"""
    )
    assert document.emphasis == ("not for release", "May.", "note 2", "more so")


def test_the_lists_have_limits_and_a_link_to_a_document_outlasts_the_others(reading):
    many = "".join(f'<p>See <a href="/{n}/{"x" * 600}"><b>{n} {"y" * 300}</b></a></p>' for n in range(400))
    trail = f'<p class="breadcrumb">{"z" * 300}{" > a" * 30}</p>'
    document = reading(f'{many}<a href="silt.pdf">Report</a>', around=trail)
    assert [len(each) for each in (document.anchors, document.emphasis, document.breadcrumbs)] == [300, 200, 20]
    first = document.anchors[0].target, document.anchors[0].text, document.emphasis[0], document.breadcrumbs[0]
    assert [len(each) for each in first] == [500, 200, 200, 200]
    assert document.anchors[-1] == Anchor("Report", "silt.pdf")


@pytest.mark.parametrize(
    ("around", "body", "expected"),
    [
        ('<div class="watermark">Draft for comment</div>', "", ("Draft for comment",)),
        ('<div id="draftWatermark"></div>', "", ("DRAFT",)),
        ("", 'background="img/draft.gif"', ("DRAFT",)),
        ("", "style=\"background: #fff url('/i/borrador_bg.png')\"", ("BORRADOR",)),
        ('<span class="watermark">Search this site</span>', 'background="draft-horses.jpg"', ()),
        ('<div class="watermark" style="display: none">DRAFT</div><img src="draft.gif">', 'class="draft"', ()),
    ],
)
def test_a_watermark_is_known_by_its_name(reading, around, body, expected):
    assert reading(around=around, body=body).watermarks == expected
