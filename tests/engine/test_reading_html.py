import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import NotADocument, Unreadable, Unsupported
from engine.reading import read
from engine.reading.html import MOST_BYTES

BODY = "<p>The survey crews measured the depth of the channel at each of the forty stations.</p>"


@pytest.fixture
def reading(tmp_path):
    def run(content, **options):
        path = tmp_path / "misnamed.pdf"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, None, **options)

    return run


def texts(document):
    return [line.text for line in document.lines()]


def test_the_main_text_is_kept_apart_from_the_furniture(reading):
    document = reading(
        f"""<html><body><header>Harbor Survey Bureau</header><main><nav>Home</nav><h1>Silt</h1>{BODY}
        <div class="social-share">Share</div>Closing words<script>hidden()</script></main><footer>Contact</footer>"""
    )
    assert texts(document) == ["Silt", BODY[3:-4], "Closing words"]
    assert sorted(document.furniture.splitlines()) == ["Contact", "Harbor Survey Bureau", "Home", "Share"]


def test_a_wrapper_named_like_furniture_is_kept(reading):
    document = reading(f'<html><body><header><h1>Silt</h1></header><div class="has-sidebar">{BODY}</div>')
    assert texts(document) == ["Silt", BODY[3:-4]]


def test_a_heading_outside_the_main_text_is_still_known(reading):
    assert reading(f"<html><body><h1>Silt</h1><main>{BODY}</main>").embedded("h1") == "Silt"


def test_blocks_keep_their_markup(reading):
    document = reading(
        "<html><h2>Silt<br>and <i>sand</i></h2><p><b>All bold</b></p><p>H<sub>2</sub>O is <b>wet</b></p>"
        "<table><tr><td>Depth</td><td>9 m</td></tr></table><pre>one\ntwo</pre>"
    )
    assert [(line.text, line.heading, line.bold) for line in document.lines()] == [
        ("Silt and sand", 2, False),
        ("All bold", 0, True),
        ("H2O is wet", 0, False),
        ("Depth 9 m", 0, False),
        ("one", 0, False),
        ("two", 0, False),
    ]


def test_meta_tags_are_properties(reading):
    document = reading(
        '<html lang="es"><title> Limo </title><meta name="DC.Creator" content="A"><meta name="dc.creator" content="B">'
        '<meta property="og:title" content="Limo y arena">'
    )
    assert document.properties == {
        "title": ("Limo",),
        "lang": ("es",),
        "dc.creator": ("A", "B"),
        "og:title": ("Limo y arena",),
    }


def test_links_and_fields_are_measured(reading):
    document = reading('<html><p>abcd <a href="x">efgh</a></p><input name="a"><input type="hidden"><textarea>')
    assert (document.link_density, document.form_fields) == (0.5, 2)


def test_text_after_an_early_end_tag_is_kept(reading):
    assert texts(reading("<html><body><p>Included</p></body></html><p>The report</p>")) == ["Included", "The report"]


def test_control_characters_are_dropped(reading):
    assert texts(reading(f"<html><body>{BODY * 3}<nav>Home</nav>Si&#1;lt\x02"))[-1] == "Silt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_is_the_same_however_it_was_saved(reading, encoding):
    assert texts(reading('<html><meta charset="utf-8"><p>Año “uno”</p>'.encode(encoding))) == ["Año “uno”"]


def test_the_servers_charset_is_used(reading):
    assert texts(reading("<html><p>Отчёт</p>".encode("koi8-r"), charset="koi8-r")) == ["Отчёт"]


def test_plain_text_is_one_page(reading):
    document = reading("Silt  survey\r\n\r\nif a < b\r\n")
    assert (document.format, texts(document), document.page_count) == ("text", ["Silt survey", "if a < b"], None)


@pytest.mark.parametrize(
    ("content", "error", "reason"),
    [
        (b"GIF89a", NotADocument, "a picture"),
        (b'<?xml version="1.0"?><svg></svg>', NotADocument, "a picture"),
        (b'<?xml version="1.0"?><rss></rss>', NotADocument, "XML data"),
        (b"PK\x03\x04word", Unreadable, "truncated"),
        (bytes(range(1, 9)) * 50, Unsupported, "unknown binary"),
        (b"<!-- nothing -->", Unreadable, "empty"),
        (b"<html>" + b"<div>" * 3000, Unreadable, "deeper than the limit"),
    ],
    ids=["gif", "svg", "xml", "zip", "binary", "comment", "deep"],
)
def test_what_cannot_be_read_is_named(reading, content, error, reason):
    with pytest.raises(error, match=reason):
        reading(content)


def test_an_oversized_page_is_refused(reading):
    with pytest.raises(Unreadable, match="20 MB"):
        reading(b"<html>" + b" " * MOST_BYTES)


TAGS = ["main", "nav", "header", "h1", "h2", "p", "b", "pre", "table", "td", "script", "head", "body", "title", "a"]
SOUP = st.lists(st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")]) | st.text(max_size=5))


@settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(SOUP)
def test_any_tag_soup_gives_clean_lines(reading, soup):
    document = reading(f"<html><body>{BODY * 50}{''.join(soup)}")
    assert all(line.text and line.text == " ".join(line.text.split()) for line in document.lines())
    assert "\0" not in document.text + document.furniture


def test_lines_of_one_paragraph_share_a_region(reading):
    (page,) = reading("<html><p><em>Ana Ruiz</em><br>Port Ellery<br><br>2021</p><p>Silt</p>").pages
    assert [[line.text for line in each.lines] for each in page.regions] == [
        ["Ana Ruiz", "Port Ellery"],
        ["2021"],
        ["Silt"],
    ]
    assert [line.italic for line in page.lines] == [True, False, False, False]


def test_unmarked_menus_and_controls_are_furniture(reading):
    links = "".join(f'<li><a href="{name}">{name}</a></li>' for name in ("Ports", "Tides", "Maps", "Jobs"))
    document = reading(
        f'<html><body><ul>{links}</ul><h1>Silt</h1><p><a href="es">En español</a></p>'
        f'<p><a href="x">Ana Ruiz</a></p>{BODY * 2}'
        f'<ol>{links.replace("s<", "<")}</ol><p><a href="#">Back to top</a></p><div><h3>Categories</h3>{links}</div>'
    )
    assert texts(document) == ["Silt", "Ana Ruiz", *[BODY[3:-4]] * 2, "Port", "Tide", "Map", "Job"]


def linked(reading, *scripts):
    tags = "".join(
        f'<script type="application/ld+json">{each if isinstance(each, str) else json.dumps(each)}</script>'
        for each in scripts
    )
    return {name[3:]: values for name, values in reading(f"<html>{tags}{BODY}").properties.items() if name[:3] == "ld."}


def test_json_ld_is_taken_from_the_pages_own_work(reading):
    graph = [
        {"@type": "WebSite", "name": "HSB", "description": "All about ports"},
        {"@type": "GovernmentOrganization", "@id": "#hsb", "name": "Harbor Survey Bureau"},
        {"@type": "WebPage", "name": "Silt | HSB", "datePublished": "2009-01-01"},
        {
            "@type": ["Report"],
            "name": "silt-2021",
            "headline": "Silt &amp; <b>Sand</b>",
            "author": [{"givenName": "Ana", "familyName": "Ruiz"}, "Tomas Lindqvist", {"@id": "#nobody"}],
            "publisher": {"@id": "#hsb"},
            "datePublished": 2021,
            "citation": {"@type": "Book", "name": "Mud", "isbn": "0"},
        },
    ]
    assert linked(reading, "{not json", f"//<![CDATA[\n{json.dumps({'@graph': graph})}\n//]]>") == {
        "type": ("Report",),
        "title": ("Silt & Sand",),
        "author": ("Ana Ruiz", "Tomas Lindqvist"),
        "published": ("2021",),
        "publisher": ("Harbor Survey Bureau",),
    }


def test_a_page_that_lists_works_is_none_of_them(reading):
    works = [{"@type": "Article", "headline": name} for name in ("Silt", "Sand")]
    assert linked(reading, works, {"@type": "Organization", "name": "HSB"}, "[" * 5000) == {}
    assert linked(reading, works, {"@type": "CollectionPage", "name": "News"})["title"] == ("News",)
    assert linked(reading, works, {"@type": "WebPage", "mainEntity": works[1]})["title"] == ("Sand",)


KEYS = st.sampled_from(["@type", "@id", "@graph", "name", "author", "mainEntity", "givenName"])
VALUES = st.recursive(
    st.sampled_from(["Article", "WebPage", " ", "a\0", 1, True, None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(KEYS, VALUES))
def test_any_json_ld_gives_clean_properties(reading, node):
    found = linked(reading, {"@type": "Article"} | node)
    assert all(value.strip() and "\0" not in value for values in found.values() for value in values)
