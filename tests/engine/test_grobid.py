import time
from dataclasses import replace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.model import Header, Proposed, Reference
from engine.errors import TryAgain, Unreadable
from engine.grobid import client
from engine.grobid.client import FULL_TEXT, HEADER, Server
from engine.grobid.extractor import proposed_by
from engine.grobid.proposing import completed_references, offers_of
from engine.grobid.tei import read_tei
from engine.reading.document import Document, Line, Page
from tests.support.grobid import BUSY, TEI, grobid
from tests.support.pdfs import make_pdf
from tests.support.sites import Reply, moved

WHOLE = TEI.format(title="Silt at Rest")


@pytest.fixture(autouse=True)
def fresh_worker(monkeypatch):
    monkeypatch.setattr(client, "_slow_misses", {})


@pytest.fixture
def pdf(tmp_path):
    (path := tmp_path / "content").write_bytes(make_pdf(["Silt at Rest"]))
    return path


def test_the_header_and_references_are_read_from_tei():
    proposed = read_tei(WHOLE.encode())
    assert proposed.header == Header(
        title="Silt at Rest",
        authors=("Maria T. Okafor", "Daniel Reyes"),
        affiliations=("Tidewater University, Norfolk", "Harbor Survey Bureau, Salem"),
        emails=("okafor@tidewater.example",),
        venue="Harbor Letters",
        year=2019,
        doi="10.5555/hl.2019.7",
        abstract="Aim We measure silt. It moves.",
        keywords=("silt", "dredging"),
    )
    article, book = proposed.references
    assert replace(article, text="") == Reference(
        "", None, None, ("A. Novak",), "Shoals in spring", 1998, "Tide Review", "4", "2", "11–19", doi="10.5555/shoals"
    )
    assert (book.text, book.title, book.venue) == ("Moreau. A Manual of Dredging. 2001", "A Manual of Dredging", None)
    assert (book.publisher, book.url) == ("Harbor Survey Bureau", "https://hsb.example/manual.pdf")


@seed(9)
@settings(max_examples=60, deadline=None, database=None)
@given(st.sets(st.integers(1, len(WHOLE.splitlines()) - 1), max_size=4))
def test_tei_with_lines_missing_is_read_or_refused(dropped):
    damaged = "\n".join(line for at, line in enumerate(WHOLE.splitlines()) if at not in dropped)
    try:
        assert all(each.text for each in read_tei(damaged.encode()).references)
    except TryAgain as error:
        assert "not whole XML" in str(error)


def test_a_reply_cannot_make_us_read_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>\n<TEI '
    assert "hidden" not in read_tei(TEI.format(title="&x;").replace("<TEI ", doctype).encode()).header.title


@pytest.mark.parametrize(("service", "pause"), [(HEADER, 2), (FULL_TEXT, 5)])
def test_a_busy_server_is_asked_again_after_the_advised_pause(pdf, monkeypatch, service, pause):
    received, pauses = [], []
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    with grobid(BUSY, Reply(status=503, headers={"Retry-After": 9}), WHOLE, received=received) as server:
        assert proposed_by(Server(server.url + "/api/", 60), service, pdf).header.title == "Silt at Rest"
    assert pauses == [pause, 9]
    assert server.requests == [f"/api/{service.name}"] * 3
    assert (received[-1]["input"], received[-1]["consolidateHeader"]) == (pdf.read_bytes(), b"0")
    assert received[-1].get("includeRawCitations") == (b"1" if service is FULL_TEXT else None)


@pytest.mark.parametrize(
    ("reply", "kind", "said"),
    [
        (BUSY, TryAgain, "stayed busy"),
        (Reply("[NO_BLOCKS] PDF parsing resulted in empty content", 500), Unreadable, r"cannot use it \(NO_BLOCKS\)"),
        (Reply("[TIMEOUT] too slow", 500), TryAgain, r"status 500 \(\[TIMEOUT\] too slow\)"),
        (Reply(status=404), TryAgain, "no GROBID service"),
        (moved("/elsewhere"), TryAgain, "no GROBID service"),
        ("<html><p>Sign in</p></html>", TryAgain, "not TEI"),
        (WHOLE[:500], TryAgain, "not whole XML"),
    ],
)
def test_failures_say_whether_the_file_is_to_blame(pdf, reply, kind, said):
    with grobid(reply) as server, pytest.raises(kind, match=said):
        proposed_by(Server(server.url, 1.9), HEADER, pdf)
    assert len(server.requests) == 1


def test_a_server_that_is_slow_or_gone_is_tried_again_later(pdf):
    with grobid() as server, pytest.raises(TryAgain, match="longer than the limit"):
        server.pages["/api/processHeaderDocument"] = lambda _: time.sleep(0.4)
        proposed_by(Server(server.url, 0.1), HEADER, pdf)
    with pytest.raises(TryAgain, match="cannot be reached"):
        proposed_by(Server(server.url, 30), HEADER, pdf)


def test_a_server_that_keeps_hanging_is_left_alone_and_no_proxy_is_asked(pdf, monkeypatch):
    with grobid() as server, grobid(WHOLE) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        server.pages["/api/processHeaderDocument"] = lambda _: time.sleep(0.3)
        for said in (*["longer than the limit"] * 3, "so it was not asked"):
            with pytest.raises(TryAgain, match=said):
                proposed_by(Server(server.url, 0.1), HEADER, pdf)
    assert proxy.requests == []


def test_no_content_is_a_result_and_only_pdf_files_are_sent(pdf, tmp_path):
    (text := tmp_path / "text.pdf").write_text("Tides")
    with grobid(Reply(status=204)) as server:
        assert [proposed_by(Server(server.url, 30), HEADER, each) for each in (pdf, text)] == [Proposed()] * 2
    assert len(server.requests) == 1


def test_what_is_not_printed_is_a_weaker_offer():
    document = Document("pdf", (Page(1, (Line("SILT AT"), Line("REST"), Line("M. Okafor1"))),))
    offers = {each.field: each for each in offers_of(read_tei(WHOLE.encode()).header, document)}
    assert [field for field, each in offers.items() if each.evidence.page == 1] == ["title", "authors", "keywords"]
    assert ("year" in offers, offers["doi"].strength < offers["title"].strength) == (False, True)


def test_it_fills_only_the_empty_fields_of_the_same_reference():
    same = Reference("Novak A. (1998). Shoals in spring. Tide Review, 4(2), 11–19.", "1", title="Shoals")
    other = Reference("Tanaka B (1998) Gauges in winter. Tide Review 4(2):20-29")
    filled, unchanged = completed_references((same, other), read_tei(WHOLE.encode()).references)
    assert (filled.label, filled.title, filled.doi, filled.text) == ("1", "Shoals", "10.5555/shoals", same.text)
    assert unchanged == other
