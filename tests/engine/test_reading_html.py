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
