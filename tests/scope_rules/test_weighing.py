"""From the rules that fire to a decision: vetoes, the two questions, settings for kinds, and trying only changes."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.context import Agency, Context
from engine.metadata.model import Evidence, Metadata
from engine.reading.document import Document, Line, Page
from scope_rules.decision import ACCEPTED, Earlier
from scope_rules.fields import subject_of
from scope_rules.loading import load_rules
from scope_rules.rule import IN_THE_TOTAL
from scope_rules.subject import FullTextNeeded, Subject

# Each fires on the word that is its id.
RULES = {
    "report": 'weight = 6\nkind = "report"',
    "draft": 'weight = 0\nkind = "draft"',
    "letter": 'weight = -9\nkind = "letter"',
    "chapter": 'weight = 4\nsign_of = "part"',
    "imprint": 'weight = 1\nsign_of = "federal"',
    "state": 'weight = -5\nsign_of = "federal"',
    "decree": "weight = 1000",
    "banned": 'veto = true\nkind = "reprint"\nissuer = "Register Office"',
    "foreign": 'veto = true\nsign_of = "federal"',
    "secret": 'weight = 4\nsign_of = "special"\ncause = "classification marking"',
    "cleared": 'veto = true\nsign_of = "special"',
    "whole": 'veto = true\nsign_of = "part"',
    "staff": 'weight = 3\nsign_of = "catalog-only"',
    "odd": 'weight = 1\nsign_of = "doubt"',
}
OWN = "shipped_rules = false\n[thresholds]\naccept = 1\nsure_in = 5\nsure_out = -3\nspread = 2\nnot_federal = -4\n"
OWN += "federal = 1\npart = 3\nspecial = 4\ncatalog_only = 3\n"
OWN += "".join(
    f'[rules.t-{name}]\nmeans = "{name}"\nwhen = {{ field = "text", phrases = "{name}" }}\n{keys}\n'
    for name, keys in RULES.items()
)


def subject(text, metadata=None, context=None, pages=1):
    return subject_of(Document("pdf", (Page(1, (Line(text),)),), pages), metadata or Metadata(), context or Context())


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "own.toml"
    path.write_text(OWN)
    return load_rules([path])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("report imprint", {"scope": "in", "sure": True, "federal": True, "kind": "report", "score": 0.953}),
        ("report", {"scope": "in", "federal": None, "catalog_only": False}),
        ("nothing", {"scope": "out", "kind": "other file", "sure": False}),
        ("report chapter", {"scope": "part", "kind": "part of a publication"}),
        ("report chapter whole", {"scope": "in"}),
        ("report chapter state", {"scope": "out", "federal": False, "sure": True}),
        ("state decree", {"scope": "in", "federal": False, "sure": False}),
        ("decree secret banned", {"scope": "out", "score": 0, "kind": "reprint", "issuer": "Register Office"}),
        ("decree foreign", {"scope": "out", "federal": False, "sure": True}),
        ("report secret", {"scope": "special", "cause": "classification marking", "sure": False}),
        ("report secret cleared", {"scope": "in", "cause": None, "sure": True}),
        ("report staff", {"scope": "in", "catalog_only": True}),
        ("letter staff", {"scope": "out", "catalog_only": False}),
        ("decree odd", {"scope": "in", "sure": False}),
    ],
)
def test_outcome(own, text, expected):
    decision = own.judge(subject(text))
    assert {name: getattr(decision, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("kind", "setting", "text", "expected"),
    [
        ("Letter", "in", "letter imprint", ("in", "letter", True, False)),
        ("letter", "in", "letter", ("in", "letter", False, False)),
        ("letter", "in", "letter state", ("out", "letter", True, False)),
        ("letter", "in", "letter banned", ("out", "reprint", True, False)),
        ("letter", "catalog-only", "letter imprint", ("in", "letter", True, True)),
        ("letter", "special", "letter", ("special", "letter", False, False)),
        ("letter", "out", "letter decree", ("in", "publication", True, False)),
        ("draft", "OUT", "report draft", ("out", "draft", True, False)),
        ("draft", "in", "report draft", ("in", "report", True, False)),
    ],
)
def test_one_setting_changes_a_kind(with_file, kind, setting, text, expected):
    decision = with_file(f'{OWN}[kinds]\n{kind} = "{setting}"').judge(subject(text))
    assert (decision.scope, decision.kind, decision.sure, decision.catalog_only) == expected


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sets(st.sampled_from(list(RULES))), st.sampled_from(["in", "out", "catalog-only"]))
def test_the_reasons_always_account_for_the_outcome(own, words, setting):
    rules = replace(own, kinds={"letter": setting, "draft": setting})
    decision = rules.judge(subject(" ".join(words)))
    total = sum(each.weight for each in decision.reasons if each.sign_of in IN_THE_TOTAL)
    if words & {"banned", "foreign"}:
        assert decision.scope == "out" and decision.reasons[0].veto
    elif decision.scope != "special":
        assert (decision.scope in ACCEPTED) == (total >= 1) == (decision.score >= 0.5)


@pytest.mark.parametrize(
    ("printed", "agency", "expected"),
    [
        ("U.S. Geological Survey", "EPA", ("Geological Survey", True)),
        ("National Weather Service", "NOAA", ("National Weather Service", False)),
        (None, "EPA", ("Environmental Protection Agency", False)),
        ("Ellery Laboratories", "Harbor Survey Bureau", ("Ellery Laboratories", False)),
    ],
)
def test_whose_it_is(own, printed, agency, expected):
    source = Evidence("cover" if printed else "agency", "")
    metadata = Metadata(publisher=printed or "Assumed", evidence={"publisher": source})
    decision = own.judge(subject("report imprint", metadata, Context(agency=Agency(agency))))
    assert (decision.issuer.removeprefix("U.S. "), decision.other_issuer) == expected


def test_private_digits_are_kept_out_of_the_evidence(with_file):
    rule = "[rules.ssn]\nmeans = 'SSN'\nweight = 1\nconceal = true\nwhen = { field = 'text', pattern = 'SSN [0-9-]+' }"
    rules = with_file(OWN + rule)
    assert rules.judge(subject("SSN 078-05-1120")).reasons[0].found == 'text: "SSN ###-##-####"'


BASE = "[variables]\nports = ['Ellery']\n[conditions]\nlocal = { field = 'text', phrases = '{ports}' }\n"
BASE += "[rules.mine]\nmeans = 'Mine'\nweight = 1\nwhen = 'local'\n"


@pytest.mark.parametrize(
    ("old", "new", "is_tried_again"),
    [
        ("weight = 1", "weight = 5", False),
        ("'Mine'", "'Yours'", False),
        ("'Ellery'", "'Gull Point'", True),
        ("'{ports}'", "'port {ports}'", True),
        ("when = 'local'", "when = 'local'\nunless = 'paged'", True),
        ("when = 'local'", "when = 'local'\nconceal = true", True),
    ],
)
def test_a_rule_is_tried_again_only_if_it_could_fire_otherwise(with_file, old, new, is_tried_again):
    before, after = with_file(BASE), with_file(BASE.replace(old, new))
    assert {name for name in after.signatures if after.signatures[name] != before.signatures[name]} <= {"mine"}
    decision = after.judge(subject("Silt"), Earlier(before.signatures, {"mine": "remembered"}))
    assert ("mine" in decision.fired) != is_tried_again


def test_the_full_text_is_asked_for_only_when_a_rule_gets_that_far(with_file):
    rules = with_file(BASE.replace("when = 'local'", "when = ['local', { field = 'full_text', phrases = 'silt' }]"))
    assert "mine" not in rules.judge(subject("Elsewhere", pages=40)).fired
    assert "mine" in rules.judge(subject("Ellery silt")).fired
    with pytest.raises(FullTextNeeded):
        rules.judge(long := subject("Ellery", pages=40))
    assert "mine" in rules.judge(long.with_full_text("Ellery silt")).fired


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(), max_size=6), st.text())
def test_a_subject_is_stored_without_loss(lines, url):
    pages = tuple(Page(number, (Line(text),)) for number, text in enumerate(lines, 1))
    made = subject_of(Document("pdf", pages, len(pages)), Metadata(), Context(url, url, Agency(url), size=3))
    assert Subject.unpacked(made.packed()) == made
