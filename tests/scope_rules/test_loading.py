"""A librarian's rule files: what they can change, and how faults in them are reported."""

import contextlib
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.context import Context
from engine.errors import FaultyFile
from engine.metadata.model import Metadata
from engine.plain import from_plain, to_plain
from engine.reading.document import Document, Line, Page
from scope_rules import fields, issuers
from scope_rules.decision import Decision
from scope_rules.loading import load_rules
from scope_rules.slips import slips_in
from tests.support.scoping import decision_of

HERE = Path(__file__).parent
MANUAL, SHIPPED = (
    (HERE.parents[1] / "docs" / name).read_text("utf-8") for name in ("scope-rules.md", "shipped-rules.md")
)
RELEASE = Document("pdf", (Page(1, (Line("For Immediate Release"), Line("Año nuevo " * 30))),), 2)
RULE = '[rules.mine]\nmeans = "Es del año"\nweight = 20\nwhen = { field = "text", phrases = "año" }\n'
NEW = '[rules.mine]\nmeans = "Mine"\nweight = 1\nwhen = '


def decide(rules, document=RELEASE):
    return decision_of(rules, document, Metadata(), Context())


def test_a_file_adds_a_rule(shipped, with_file):
    assert decide(shipped).scope == "out"
    decision = decide(with_file(RULE + 'kind = "almanac"'))
    assert (decision.scope, decision.kind, decision.sure) == ("in", "almanac", True)
    assert (decision.reasons[0].text, decision.reasons[0].found) == ("Es del año", 'text: "año"')


@pytest.mark.parametrize(
    "change",
    [
        "[rules.press-release]\nenabled = false",
        "[rules.press-release]\nweight = 3",
        '[rules.press-release]\nunless = "paged"',
        "[thresholds]\naccept = -20",
        '[conditions]\nmany-pages = { field = "pages", min = 2 }',
    ],
)
def test_a_file_changes_what_is_shipped(shipped, with_file, change):
    changed = with_file(change)
    assert decide(changed).scope == "in"
    assert changed.fingerprint != shipped.fingerprint


def test_the_later_file_wins(tmp_path):
    off, on = tmp_path / "off.toml", tmp_path / "on.toml"
    off.write_text("[rules.press-release]\nenabled = false")
    on.write_text("[rules.press-release]\nenabled = true")
    assert [decide(load_rules(files)).scope for files in ([off, on], [on, off])] == ["out", "in"]


def test_a_file_extends_others_and_each_is_read_once(tmp_path):
    (tmp_path / "team").mkdir()
    base, own, last = (tmp_path / name for name in ("team/base.toml", "own.toml", "last.toml"))
    base.write_text(RULE, "utf-8")
    own.write_text('extends = "team/base.toml"\n[rules.mine]\nweight = 2')
    last.write_text('extends = ["team/base.toml"]')
    assert [rule.weight for rule in load_rules([own, last]).rules if rule.id == "mine"] == [2]


def test_a_file_can_widen_or_narrow_a_rule_without_restating_it(with_file):
    narrowed = with_file('[rules.press-release]\nalso_unless = { field = "text", phrases = "año" }')
    widened = with_file('[rules.letter]\nalso_when = { field = "text", phrases = "año" }')
    assert "press-release" not in decide(narrowed).fired
    assert {"letter", "press-release"} <= decide(widened).fired.keys()


def test_a_file_can_do_without_the_shipped_rules(with_file):
    rules = with_file(f"shipped_rules = false\n{RULE}[rules.letter]\nenabled = true")
    assert {rule.id for rule in rules.rules} == {"mine", "letter"}


def test_the_fingerprint_follows_only_what_takes_effect(shipped, with_file):
    assert with_file(f"# A comment\n{RULE}enabled = false").fingerprint == shipped.fingerprint
    patterns = [with_file(f"{NEW}{{ field = 'text', pattern = '{'x' * 900}{end}' }}") for end in "ab"]
    assert patterns[0].fingerprint != patterns[1].fingerprint


def test_rules_and_decisions_survive_the_way_to_a_worker_and_the_database(shipped):
    sent = pickle.loads(pickle.dumps(shipped))
    assert sent.fingerprint == shipped.fingerprint
    assert from_plain(Decision, to_plain(decide(sent))) == decide(shipped)


@pytest.mark.parametrize(
    "saved",
    [
        *(RULE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(RULE.replace("\n", end) for end in ("\r\n", "\r")),
        RULE.replace(" = ", "\xa0=\xa0"),
        RULE.replace("ñ", "n\u0303"),
    ],
)
def test_a_file_as_people_save_it(with_file, saved):
    assert with_file(saved).fingerprint == with_file(RULE).fingerprint


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\n[rules.mine", "not valid TOML"),
        ("[rules.a]\n[rules.a]", "line 2"),
        ("[rules.mine]\nmeans = “Mine”", "line 2 has curly quotation marks"),
        (NEW + '{ field = "text", pattern = "\\d" }', "line 4 has a backslash"),
        (NEW + '{ field = "text", pattern = "\\bsilt" }', "backspace"),
        ("format = 2\n[novelty]", "format 2"),
        ("[rule.mine]", "the nearest is 'rules'"),
        ("[[rules]]", "'rules' must be a table"),
        ("[rules]\nweight = 1", "'weight' must be a table"),
        ("[thresholds]\nacept = 1", "the nearest is 'accept'"),
        ("[thresholds]\nspecial = 0", "'special' must be above 0"),
        ("[rules.press-releases]\nenabled = false", "the nearest is 'press-release'"),
        ("[rules.letter]\nwieght = 1", "rule 'letter': there is no key 'wieght'; the nearest is 'weight'"),
        ('[rules.letter]\nweight = "1"', "must be a number"),
        ("[rules.letter]\nweight = nan", "must be a number"),
        ('[rules.letter]\nenabled = "no"', "true or false"),
        ('[rules.letter]\nsign_of = "parts"', "the nearest is 'part'"),
        ("[thresholds]\nnot_federal = 0", "line 2, thresholds: 'not_federal' must be below 0"),
        ('[kinds]\n\nleter = "in"', "line 3, kinds: there is no kind 'leter'; the nearest is 'letter'"),
        ('[kinds]\nletter = "keep"', "there is no setting 'keep'"),
        ('[variables]\nextends = "base.toml"', "belongs at the head"),
        ('[variables]\nagency = "Ours"', "cannot be set"),
        ('[variables]\nOur-Ports = "Ellery"', "only small letters"),
        ('\nextends = "absent.toml"', "line 2: it extends"),
        ('extends = "mine.toml"', "extends it in turn"),
        ('[conditions]\n\nlocal = "pagd"', "line 3, condition 'local'"),
        (NEW + '{ field = "text", phrases = "silt", fuzzy = 0.8 }', "line 4, rule 'mine': 'fuzzy' must be"),
        (NEW + '{ field = "text", pattern = "silt", fuzzy = true }', "cannot stand beside"),
        (NEW + f'{{ field = "text", phrases = "{"a" * 65}", fuzzy = true }}', "limit of 64"),
        (NEW + "[]", "'when' is an empty list"),
        (NEW + "3", "must hold conditions"),
        (NEW + '"webpage"', "the nearest is 'web-page'"),
        (NEW + '{ field = "titel", phrases = "a" }', "the nearest is 'title'"),
        (NEW + '{ field = "text" }', "needs one of the keys"),
        (NEW + '{ phrases = "a" }', "needs a 'field'"),
        (NEW + '{ field = "text", phrases = "a", pattern = "b" }', "cannot stand beside"),
        (NEW + '{ field = "pages", phrases = "a" }', "is a number"),
        (NEW + '{ field = "text", min = 1 }', "is text"),
        (NEW + '{ field = "pages", min = 2, max = 1 }', "greater than"),
        (NEW + '{ field = "text", phrases = "©" }', "has no word"),
        (NEW + '{ field = "text", phrases = "{agncy}" }', "the nearest is 'agency'"),
        (NEW + '{ field = "text", phrases = "{agency} {agency}" }', "one variable"),
        (NEW + '{ field = "text", phrases = "a", at_least = 2 }', "from 1 to 1"),
        (NEW + '{ field = "text", pattern = "{agency}" }', "only in a phrase"),
        (NEW + '{ field = "text", pattern = "(a" }', "is faulty"),
        (NEW + '{ field = "text", pattern = "((a{999}){999}){999}" }', "multiply"),
        (NEW + "{ all = " * 11 + '"paged"' + " }" * 11, "nested more than 10 deep"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="brackets"),
        pytest.param("#" * 1_000_001, "larger than the limit", id="size"),
        ('[conditions]\npaged = "long-web-page"\nweb-page = "paged"', "refers to itself"),
        ('[conditions]\nc0 = "paged"\n' + "".join(f'c{n + 1} = "c{n}"\n' for n in range(10)), "chain of more than 10"),
    ],
)
def test_a_fault_is_named(with_file, content, cause):
    with pytest.raises(FaultyFile, match=f"mine.toml.*{re.escape(cause)}") as raised:
        with_file(content)
    assert "\n" not in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FaultyFile, match=r"absent\.toml: the file cannot be read"):
        load_rules([tmp_path / "absent.toml"])


KEYS = st.sampled_from(["field", "phrases", "pattern", "min", "max", "all", "any", "none", "at_least"])
VALUES = st.recursive(
    st.sampled_from(['"text"', '"pages"', '"paged"', '"("', '""', "1", "-2.5", "inf", "true", "2021-03-04"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(lambda d: f"{{{', '.join(f'{k} = {d[k]}' for k in d)}}}")
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(VALUES)
def test_any_condition_is_refused_or_works(with_file, when):
    with contextlib.suppress(FaultyFile):
        assert decide(with_file(NEW + when)).scope == "out"


def test_names_that_were_released_are_still_there(with_file):
    """Librarians' files use them. Add to the list; never take from it."""
    released = (HERE / "released_names.txt").read_text(encoding="utf-8").splitlines()
    uses = {
        "rule": "[rules.{0}]\nweight = 1",
        "condition": '[conditions.uses-{0}]\nall = "{0}"',
        "text": '[conditions.text-{0}]\nfield = "{0}"\nphrases = "a"',
        "number": '[conditions.number-{0}]\nfield = "{0}"\nmin = 1',
    }
    rules = with_file("\n".join(uses[sort].format(name) for sort, name in map(str.split, released)))
    assert {rule.weight for rule in rules.rules} == {1}, "a new rule is missing from released_names.txt"


def test_the_manual_is_true(shipped, with_file):
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    assert all(with_file(example).fingerprint != shipped.fingerprint for example in examples)
    names = (*fields.TEXTS, *fields.NUMBERS, *(f"{{{name}}}" for name in issuers.VARIABLES))
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    assert [rule.id for rule in shipped.rules if f"`{rule.id}`" not in SHIPPED] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (NEW + '{ field = "digit_share", min = 50 }', "runs from 0 to 1"),
        ('[conditions]\nmany-page = { field = "pages", min = 2 }', "the nearest shipped one is 'many-pages'"),
        ("[thresholds]\naccept = 10", "not between"),
    ],
)
def test_a_slip_is_pointed_out(shipped, with_file, content, words):
    (slip,) = slips_in(with_file(content))
    assert words in slip and not list(slips_in(shipped))


@pytest.mark.parametrize(("sign", "scope"), [("", "in"), ('sign_of = "federal"', "out")])
def test_a_weight_given_to_a_rule_on_issuers_costs_no_more_than_it_says(with_file, sign, scope):
    own = f'[rules.state-or-local]\nweight = -6\nwhen = "paged"\nunless = []\n{sign}\n{RULE}'
    assert decide(with_file(own)).scope == scope
