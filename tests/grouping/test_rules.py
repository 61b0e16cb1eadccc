import re
from pathlib import Path

import pytest

from engine.errors import FaultyFile
from grouping.rules.fields import NUMBERS, TEXTS
from grouping.rules.ruleset import load_grouping_rules
from tests.support.members import file, names

MANUAL = (Path(__file__).parents[2] / "docs/grouping-rules.md").read_text("utf-8")
PLAN = [file("plan.pdf"), file("plan-ch1.pdf", "part"), file("plan-ch2.pdf", "part")]


@pytest.fixture
def rules(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_text(text, encoding)
        return [tmp_path / "mine.toml"]

    return write


@pytest.mark.parametrize(
    "text",
    [
        "[rules.file-names]\nenabled = false",
        "[rules.file-names]\nweight = 1",
        "[rules.file-names]\nalso_unless = { field = 'stem', phrases = 'plan' }",
        "[thresholds]\njoin = 9",
        "shipped_rules = false",
        "[variables]\nours = ['plan']\n[rules.x]\nmeans = 'No'\nveto = true\nwhen = {field='urls', phrases='{ours}'}",
    ],
)
def test_a_file_changes_the_shipped_rules_and_leaves_no_trace(rules, text):
    assert len(names(PLAN, rules=rules(text, "utf-16"))) == 3
    assert len(names(PLAN)) == 1


def test_the_manuals_example_does_what_it_says(rules):
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", MANUAL)
    atlas = [file(f"atlas/sheet{n}.pdf") for n in (1, 2, 3)]
    chapters = [file(f"field-manual/fm-ch{n}.pdf", "part") for n in (1, 2)]
    assert [len(names(each)) for each in (atlas, chapters)] == [3, 1]
    assert [len(names(each, rules=rules(example))) for each in (atlas, chapters)] == [1, 2]


def test_the_manual_has_every_field_and_shipped_condition():
    assert [name for name in (*TEXTS, *NUMBERS, *load_grouping_rules().conditions) if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[rules.file-name]\nweight = 1", "the nearest is 'file-names'"),
        ("[rules.file-names]\nsign_of = 'part'", "sign_of"),
        ("[rules.file-names]\nwhen = { field = 'title', phrases = 'a' }", "'titles'"),
        ("[thresholds]\njoin = 0", "above 0"),
        ("[thresholds]\naccept = 2", "accept"),
    ],
)
def test_a_fault_is_refused_with_its_line(rules, text, cause):
    with pytest.raises(FaultyFile, match=r"mine\.toml.*line [12]") as raised:
        load_grouping_rules(rules(text))
    assert cause in str(raised.value)
