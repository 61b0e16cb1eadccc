"""The shipped rules on an invented example of each kind of document, read from real files."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.context import Agency, Context
from engine.metadata import extract
from engine.metadata.model import Metadata
from engine.reading import read
from engine.reading.document import Document, Line, Page
from scope_rules.language.conditions import AllOf, AnyOf, NoneOf, Pattern
from tests.support.offices import make_docx, para
from tests.support.pdfs import PROSE, make_pdf, make_report
from tests.support.scoping import decision_of

IMPRINT = "Harbor Survey Bureau, U.S. Department of Commerce"
PARAGRAPH = f"<p>{' '.join(PROSE[:3])}</p>"
CITING = "To comply with the Port Council's Memorandum 7."
TIMES = [f"{hour}:30 Talk on silt" for hour in range(8, 15)]


def pdf(title, *lines, pages=2):
    return make_pdf([(title, 20, "bold"), *lines, *PROSE, IMPRINT], *[PROSE] * (pages - 1))


def web(title, body, head=""):
    return f"<html><head><title>{title}</title>{head}</head><body><h1>{title}</h1>{body}</body></html>".encode()


EXAMPLES = [
    ("in", "report", make_report("Silt in the Lower Basin: Final Report")),
    ("in", "fact sheet", pdf("Dredging Fact Sheet")),
    ("in", "fact sheet", pdf("Hoja informativa sobre el dragado")),
    ("in", "directive", pdf("Order 12", "1. PURPOSE. To dredge.", "2. SCOPE. All ports.", "3. POLICY. Dredge.")),
    (
        "in",
        "directive",
        pdf("Order 13", "SUBJECT: SILT", f"1. PURPOSE. {CITING}", "2. SCOPE. Ports.", "3. POLICY. Dig."),
    ),
    ("in", "newsletter", pdf("Harbor Lights", "Volume 3, Number 2", "Dear readers,")),
    ("in", "guide", pdf("Records Guide", "Some papers are stamped Official Use Only by their authors.")),
    ("in", "guide", pdf("Boating Guide", "Photo © Ana Ruiz", "This report may contain copyrighted material.")),
    ("in", "directive", pdf("Port Guidance", "MEMORANDUM FOR THE HEADS OF EXECUTIVE DEPARTMENTS AND AGENCIES")),
    ("in", "web publication", web("A Boater's Guide to Silt", PARAGRAPH * 30)),
    ("in", "report", make_docx(para("Silt Report", "Cover"), *map(para, [IMPRINT, *PROSE]), para("Chapter 1", "H1"))),
    ("part", "chapter", pdf("Chapter 4", "Tides")),
    ("part", "chapter", pdf("Capítulo 4", "Mareas")),
    ("part", "appendix", pdf("Appendix B", "Stations")),
    ("part", "page of a web book", web("Tides", PARAGRAPH, '<meta name="generator" content="bookdown 0.4">')),
    ("out", "press release", pdf("Bureau Issues Report", "FOR IMMEDIATE RELEASE")),
    ("out", "press release", pdf("Comunicado de prensa", "Nuevo informe")),
    (
        "out",
        "press release",
        web("News release", f'<p>FOR IMMEDIATE RELEASE</p>{PARAGRAPH}<p><a href="a.pdf">Letter to the port</a></p>'),
    ),
    ("out", "letter", pdf("Office of the Director", "Dear Ms. Lindqvist:")),
    ("out", "letter", pdf("Oficina del Director", "Estimada Sra. Ruiz:")),
    ("out", "memorandum", pdf("Office of the Director", "TO: Port staff", "FROM: The Director")),
    ("out", "agreement", pdf("Memorandum of Understanding")),
    ("out", "comments", pdf("Response to Public Comments")),
    ("out", "agenda", pdf("Agenda", *TIMES)),
    ("out", "meeting notes", pdf("Meeting Minutes")),
    ("out", "job notice", pdf("Vacancy Announcement", "Who may apply", "Salary range")),
    ("out", "funding notice", pdf("Notice of Funding Opportunity")),
    ("out", "form", pdf("Mooring Request", "OMB Control No. 0000-0000", "Signature: ______________")),
    ("out", "Federal Register document", pdf("Ports", "AGENCY: Bureau.", "ACTION: Rule.", "SUMMARY: Dredging.")),
    ("out", "reprint of a law", pdf("An Act", "Be it enacted by the Senate and House of Representatives")),
    ("out", "not federal", make_pdf(["State of Oregon", ("Silt Report", 20), *PROSE], PROSE)),
    ("out", "not federal", make_pdf([("Silt Report", 20), "University of Port Ellery", *PROSE], PROSE)),
    ("out", "data file", b"station,depth\n" + b"104,12.75\n" * 200),
    ("out", "landing page", web("Silt Report", PARAGRAPH + '<a href="silt.pdf">Download (PDF, 2 MB)</a>')),
    ("out", "navigation", web("Publications", '<p><a href="a.pdf">A Guide to Silt (PDF)</a></p>' * 5)),
    ("out", "site information", web("About the Bureau", PARAGRAPH * 30)),
    ("out", "error page", web("Page Not Found", PARAGRAPH)),
    ("out", "login page", web("Log in", PARAGRAPH + '<label>Password <input type="password"></label>')),
    ("out", "topic page", web("Silt", PARAGRAPH * 30)),
    ("special", "restricted", pdf("Port Security Plan", "FOR OFFICIAL USE ONLY")),
    ("special", "restricted", pdf("Port Security Plan", "SECRET//NOFORN")),
    ("special", "restricted", pdf("Port Plan", "Draft - Pre-decisional")),
    ("special", "placeholder", make_pdf(["Order 14, Port Defenses", "This order is classified.", IMPRINT])),
    ("special", "login wall", web("Silt Report", "<p>You must log in to view this document.</p>")),
    ("special", "copyrighted", pdf("Silt Study", "© 2019 Ellery Press", "Prepared under contract 19-C-4")),
]


@pytest.fixture
def document_of(tmp_path):
    def document(content):
        (tmp_path / "file").write_bytes(content)
        return read(tmp_path / "file", None)

    return document


@pytest.mark.parametrize(("scope", "kind", "content"), EXAMPLES, ids=[f"{each[0]}-{each[1]}" for each in EXAMPLES])
def test_kind_of_document(shipped, document_of, scope, kind, content):
    document = document_of(content)
    for context in (Context(), Context("https://harbor.example/a/b", "b", Agency("Harbor Survey Bureau"))):
        decision = decision_of(shipped, document, extract(document, context), context)
        assert (decision.scope, decision.kind) == (scope, kind), decision.reasons


@pytest.mark.parametrize(
    ("path", "scope"), [("/fact-sheets/silt", "in"), ("/fact-sheets/", "out"), ("/topics/silt", "out")]
)
def test_a_site_can_file_a_page_as_a_fact_sheet(shipped, document_of, path, scope):
    decision = decision_of(
        shipped, document_of(web("Silt", PARAGRAPH * 12)), Metadata(), Context(f"https://a.example{path}")
    )
    assert (decision.scope, decision.sure) == (scope, False)


def test_slides_are_told_by_their_shape(shipped):
    slides = tuple(Page(n, (Line("Silt study by NOAA " * 5),), 720, 405) for n in range(1, 9))
    assert decision_of(shipped, Document("pdf", slides, 8), Metadata(), Context()).kind == "slides"


def test_a_page_that_could_not_be_read_leaves_doubt(shipped, document_of):
    whole = document_of(make_report("Silt in the Lower Basin: Final Report"))
    partly = dataclasses.replace(whole, pages=(*whole.pages, Page(6, (), unread=True)))
    assert [decision_of(shipped, each, Metadata(), Context()).sure for each in (whole, partly)] == [True, False]


def patterns_in(condition):
    if isinstance(condition, Pattern):
        yield condition.pattern
    elif isinstance(condition, AllOf | AnyOf | NoneOf):
        for inner in condition.conditions:
            yield from patterns_in(inner)


@pytest.mark.parametrize("unit", ["a", "1", " ", "\n", ". ", "_", "-", "1,", "login?", "dear ", "I"])
def test_no_shipped_pattern_runs_away_on_repetitive_text(shipped, unit):
    """A pattern that runs away raises TimeoutError; a linear one needs a few milliseconds."""
    conditions = (*shipped.conditions.values(), *(each for rule in shipped.rules for each in (rule.when, *rule.unless)))
    text = unit * (60_000 // len(unit))
    for pattern in patterns_in(AllOf(conditions)):
        assert "" not in (match[0] for match in pattern.finditer(text, timeout=10))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(["pdf", "html", "text"]), st.lists(st.text(), max_size=8), st.none() | st.text())
def test_any_document_gets_a_consistent_decision(shipped, form, lines, url):
    document = Document(form, (Page(1, tuple(map(Line, lines))),), 1 if form == "pdf" else None)
    decision = decision_of(shipped, document, Metadata(), Context(url, url or "", Agency(url or "")))
    assert 0 <= decision.score <= 1
    assert decision.reasons
    assert not decision.sure if decision.scope == "special" else (decision.score < 0.5) == (decision.scope == "out")
