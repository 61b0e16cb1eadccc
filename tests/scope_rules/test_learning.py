"""Learning, on invented labels whose truth is known."""

import random

import pytest

from scope_rules.learning.course import TooFewLessons, learn
from scope_rules.learning.lessons import Lesson
from scope_rules.learning.writing import rule_file
from scope_rules.loading import load_rules

WEIGHTS = {"long": 3, "short": -3, '"odd name"': 6, "decree": 1000}
OWN = "shipped_rules = false\n[thresholds]\naccept = 1\nspread = 2\n" + "".join(
    f'[rules.{name}]\nmeans = "It is so"\nweight = {weight}\nwhen = "paged"\n' for name, weight in WEIGHTS.items()
)


def lessons(*sorts, groups=8):
    """Each sort is a count, a label, the rules that fire, and the title's words."""
    return [
        Lesson(label, False, str(n % groups), frozenset(fired), frozenset(("own_title", word) for word in words))
        for count, label, fired, words in sorts
        for n in range(count)
    ]


PLAIN = (40, "in", ["long"], ["survey"]), (40, "out", ["short"], ["survey"]), (8, "in", ["decree"], [])


def test_a_misleading_weight_is_brought_down_and_the_file_says_so(with_file, tmp_path):
    learned = learn(with_file(OWN), lessons(*PLAIN, (24, "out", ["short", "odd name"], [])))
    assert (learned.in_use.right.count, learned.with_weights.right.count, learned.gain) == (88, 112, 24)
    (tmp_path / "learned.toml").write_text(rule_file(learned))
    again = load_rules([tmp_path / "mine.toml", tmp_path / "learned.toml"])
    assert again.fingerprint == learned.reweighted.fingerprint
    weights = {rule.id: rule.weight for rule in again.rules}
    assert weights["decree"] == 1000 and 0 < weights["odd name"] < 6


def test_words_that_the_mistakes_share_become_a_rule(with_file, tmp_path):
    learned = learn(with_file(OWN), lessons(*PLAIN, (16, "in", ["short"], ["survey", "tide table"])))
    assert [(each.phrase, each.mends, each.breaks) for each in learned.proposals] == [
        (("own_title", "tide table"), 16, 0)
    ]
    assert learned.with_weights.right.count + 16 == learned.with_phrases.right.count == 104
    (tmp_path / "learned.toml").write_text(rule_file(learned))
    again = load_rules([tmp_path / "mine.toml", tmp_path / "learned.toml"])
    assert again.weigh({"short", "learned-own-title-tide-table"}).scope == "in"


def test_what_only_one_source_says_is_no_gain(with_file):
    given = lessons(*PLAIN) + lessons((16, "in", ["short"], ["tide table"]), groups=1)
    learned = learn(with_file(OWN), given)
    assert learned.proposals and learned.gain == 0


def test_labels_that_no_rule_foretells_give_scores_near_a_half(with_file):
    chooser = random.Random(4)
    given = [
        lessons((1, chooser.choice(["in", "out"]), [chooser.choice(["long", "short"])], []))[0] for _ in range(200)
    ]
    given = [Lesson(each.label, False, str(n % 10), each.fired, each.phrases) for n, each in enumerate(given)]
    learned = learn(with_file(OWN), given, phrases=False)
    assert learned.in_use.log_loss > 0.85 and learned.with_weights.log_loss < 0.72
    assert learned.with_weights.marked_sure.count == 0


def test_starting_from_the_signs_alone(with_file):
    learned = learn(with_file(OWN.replace("weight = 3", "weight = 40")), lessons(*PLAIN), afresh=True)
    assert learned.with_weights.right.value == 1 and learned.reweighted.rules[0].weight < 10


def test_too_few_labels_are_refused(with_file):
    with pytest.raises(TooFewLessons, match="40 labelled in or part and 9 labelled out"):
        learn(with_file(OWN), lessons(PLAIN[0], (9, "out", [], [])))
