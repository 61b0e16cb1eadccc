"""What each sort of condition finds, and what the fields hold."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.context import Agency, Context, Mention
from engine.errors import TryAgain
from engine.metadata.model import Metadata
from engine.reading import read
from engine.reading.document import Anchor, Document, Line, Page
from scope_rules import fields
from scope_rules.language import conditions
from scope_rules.language.words import Words, fold
from tests.support.scoping import decision_of


def paged(*pages, count=None):
    made = (Page(n, tuple(map(Line, text.splitlines())), 612, 792) for n, text in enumerate(pages, 1))
    return Document("pdf", tuple(made), count or len(pages))


DOCUMENT = paged("Guía del Puerto\nTides & cur-\nrents, 2021\nHarbor Survey Bureau", "Silt\nSand\nSilt again")
CONTEXT = Context(
    "https://www.harbor.example/tide%20tables/port_guide.pdf?v=2#top",
    "port_guide.pdf",
    Agency("U.S. Harbor Survey Bureau", ("HSB",)),
    (Mention("Port guide", "Read the port guide today", "Library"),),
    size=4096,
    linking_urls=("https://www.harbor.example/library/",),
)


@pytest.fixture
def found(with_file):
    def find(when, document=DOCUMENT, context=CONTEXT):
        rules = with_file(f'[rules.mine]\nmeans = "Mine"\nweight = 1\nwhen = {when}')
        reasons = decision_of(rules, document, Metadata(), context).reasons
        return next((reason.found for reason in reasons if reason.rule == "mine"), None)

    return find


@pytest.mark.parametrize(
    ("when", "evidence"),
    [
        ('{ field = "text", phrases = "GUIA del puerto" }', 'text: "GUIA del puerto"'),
        ('{ field = "text", phrases = "tide" }', None),
        ('{ field = "text", phrases = "2021 harbor" }', 'text: "2021 harbor"'),
        ('{ field = "text", phrases = ["sand", "mud", "silt"], at_least = 2 }', 'text: "sand", text: "silt"'),
        ('{ field = "text", phrases = ["mud", "silt"], at_least = 2 }', None),
        ('{ field = ["text", "file_name"], phrases = "port guide" }', 'file_name: "port guide"'),
        ('{ field = "first_page", phrases = "sand" }', None),
        ('{ field = "text", phrases = "2021 {agency}" }', 'text: "2021 Harbor Survey Bureau"'),
        ("{ field = 'text', pattern = '^s\\w+$', at_least = 2 }", 'text: "Silt", text: "Sand"'),
        ("{ field = 'text', pattern = 'silt', at_least = 3 }", None),
        ("{ field = 'text', pattern = '(?-i:SILT)' }", None),
        ("{ field = 'path', pattern = '.+' }", 'path: "/tide tables/port_guide.pdf?v=2"'),
        ("{ field = 'host', pattern = '.+' }", 'host: "www.harbor.example"'),
        ('{ field = "link_surroundings", phrases = "today" }', 'link_surroundings: "today"'),
        ('{ field = "pages", min = 2, max = 2 }', "pages: 2"),
        ('{ field = "pages", min = 3 }', None),
        ('{ field = "year", max = 3000 }', None),
        ('{ field = "text", phrases = "harbour survey bureau" }', None),
        ('{ field = "text", phrases = "harbour survey bureau", fuzzy = true }', 'text: "harbor survey bureau"'),
        ('{ field = "text", phrases = "harbour survey bureau", fuzzy = 99 }', None),
        ('{ field = "text", phrases = "tides currents", fuzzy = true }', 'text: "tides cur rents"'),
        ('{ field = "text", phrases = "sandy", fuzzy = 60 }', None),
        ('{ field = "file_name", phrases = "port guide pdf for boaters", fuzzy = true }', None),
        ('{ field = "linking_urls", phrases = "library" }', 'linking_urls: "library"'),
        ('{ field = "size", max = 5000 }', "size: 4096"),
        ('{ none = "web-page" }', ""),
        ('{ none = ["web-page", "paged"] }', None),
        ('["paged", "web-page"]', None),
        ('{ any = ["web-page", "paged"] }', "pages: 2"),
        ('{ any = ["web-page", "paged"], at_least = 2 }', None),
    ],
)
def test_condition(found, when, evidence):
    assert found(when) == evidence


def test_the_agency_matches_nothing_when_it_is_unknown(found):
    assert found('{ field = "text", phrases = "harbor {agency}" }', context=Context()) is None


@pytest.mark.parametrize(
    ("variable", "text", "is_found"),
    [
        ("agency", "Departamento de Energía", True),
        ("agency", "Issued by DOE.", True),
        ("agency", "John Doe", False),
        ("agency_name", "Issued by DOE.", False),
        ("abbreviation", "DOE/EA-1", True),
        ("sub_agency", "Energy Information Administration", True),
        ("sub_agency", "Forest Service", False),
        ("agency_domain", "www.eia.gov/coal", True),
        ("federal_agency", "National Park Service", True),
        ("federal_agency", "Ohio Department of Education", False),
        ("state", "New Mexico", True),
    ],
)
@pytest.mark.parametrize(
    "context", [Context(agency=Agency("U.S. Dept. of Energy")), Context("https://www.energy.gov/a")]
)
def test_a_listed_agency_needs_only_its_name_or_its_host(found, variable, text, is_found, context):
    assert bool(found(f'{{ field = "text", phrases = "{{{variable}}}" }}', paged(text), context)) == is_found


def test_the_fields_of_a_web_page(found):
    page = Document(
        "html", (), breadcrumbs=("Home", "Reports"), emphasis=("Do not cite",), anchors=(Anchor("Get", "a.pdf"),)
    )
    for field, phrase in (
        ("breadcrumbs", "reports"),
        ("emphasis", "cite"),
        ("linked_text", "get"),
        ("linked_urls", "pdf"),
    ):
        assert found(f'{{ field = "{field}", phrases = "{phrase}" }}', page)
    assert found('{ field = "linked_documents", min = 1 }', page) == "linked_documents: 1"


def test_a_pattern_that_runs_away_names_its_rule(found, monkeypatch):
    monkeypatch.setattr(conditions, "SECONDS_A_PATTERN", 0.05)
    with pytest.raises(TryAgain, match=r"'mine' ran out of time \(.*mine.toml, line 1\)"):
        found("{ field = 'text', pattern = '^(a|aa)+$' }", paged("a" * 200 + "!"))


def test_windows_on_a_text_without_pages():
    text = "\n".join(f"w{n}" for n in range(3000))
    subject = fields.subject_of(Document("text", paged(text).pages), Metadata(), Context())
    held = {name: subject.text(name).split("\n") for name in ("top", "opening", "first_page", "front", "end")}
    assert {name: (words[0], len(words)) for name, words in held.items()} == {
        "top": ("w0", 40),
        "opening": ("w0", 250),
        "first_page": ("w0", 400),
        "front": ("w0", 2000),
        "end": ("w2600", 400),
    }


def test_own_title_leaves_out_the_name_of_the_site():
    document = Document("html", (), properties={"title": ("Buttons | Style Guide",)})
    assert fields.subject_of(document, Metadata(), Context()).text("own_title") == "Buttons"


def test_a_long_text_keeps_both_ends(found):
    document = paged("first " + "filler " * 20_000 + "middle " + "filler " * 20_000 + "last")
    assert found('{ field = "text", phrases = ["first", "last"], at_least = 2 }', document)
    assert found('{ field = "text", phrases = "middle" }', document) is None


def test_phrases_are_words_and_never_patterns(found):
    assert found(f'{{ field = "text", phrases = {json.dumps("s.*t")} }}') is None


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(), st.text(), st.text())
def test_a_phrase_is_found_wherever_it_stands(before, phrase, after):
    assert Words(f"{before} {phrase} {after}").has(tuple(fold(phrase))) == bool(fold(phrase))


def test_a_page_with_no_known_address_is_filed_by_the_one_that_it_declares(tmp_path):
    head = '<title>Silt</title><link rel="canonical" href="https://harbor.example/fact-sheets/silt">'
    (tmp_path / "page").write_text(f"<!doctype html><head>{head}</head><p>Silt settles.</p>")
    assert fields.subject_of(read(tmp_path / "page", None), Metadata(), Context()).text("filed_under") == "fact sheets"
