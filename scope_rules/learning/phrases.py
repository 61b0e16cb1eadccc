"""New rules from the mistakes: words that several of them share, and that would mend more than they break."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scope_rules.language.conditions import AllOf, Phrases
from scope_rules.language.words import fold
from scope_rules.learning.lessons import Lesson, Wording
from scope_rules.rule import Rule
from scope_rules.ruleset import RuleSet
from scope_rules.subject import Subject

# In the order of preference. Each is short, and says what a file is rather than what it is about.
_FIELDS = {
    "own_title": "Its title",
    "breadcrumbs": "Its breadcrumb trail",
    "path": "Its address",
    "link_text": "A link to it",
    "top": "Its opening",
}
_LONGEST, _MOST_WORDS = 3, 60
_FEWEST_MENDED, _MENDED_FOR_EACH_BROKEN, _MOST_RULES, _MOST_CANDIDATES = 3, 5, 10, 300
_HEAVIEST, _CLEARANCE = 15, 2
_EMPTY = frozenset(
    fold("""a an and are as at be by for from in is it its of on or that the this to was with al con de del el en la las
    los para por que un una y http https www htm html pdf asp aspx php index""")
)


@dataclass(frozen=True, slots=True)
class Proposal:
    rule: Rule
    phrase: Wording
    mends: int
    breaks: int


def phrases_in(subject: Subject) -> frozenset[Wording]:
    return frozenset((field, words) for field in _FIELDS for words in _runs(fold(subject.text(field))[:_MOST_WORDS]))


def _runs(words: Sequence[str]) -> Iterator[str]:
    for length in range(1, _LONGEST + 1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            if all(map(str.isalpha, run)) and _EMPTY.isdisjoint((run[0], run[-1])) and len(text := " ".join(run)) > 3:
                yield text


def propose(rules: RuleSet, lessons: Sequence[Lesson]) -> list[Proposal]:
    """One at a time, each judged on what those before it have left wrong."""
    weighed = [(each, rules.weigh(each.fired)) for each in lessons if each.label != "special" and not each.borderline]
    weighed = [(each, outcome) for each, outcome in weighed if outcome.scope != "special" and not outcome.vetoed]
    lessons = [each for each, _ in weighed]
    margins = [outcome.total - rules.thresholds.accept for _, outcome in weighed]
    taken = {rule.id for rule in rules.rules}
    proposals: list[Proposal] = []
    while len(proposals) < _MOST_RULES and (best := _best(lessons, margins, taken)):
        proposals.append(best)
        taken.add(best.rule.id)
        margins = [
            m + best.rule.weight * (best.phrase in each.phrases) for each, m in zip(lessons, margins, strict=True)
        ]
    return proposals


def _best(lessons: Sequence[Lesson], margins: Sequence[float], taken: set[str]) -> Proposal | None:
    wrong = [each for each, margin in zip(lessons, margins, strict=True) if each.is_publication != (margin >= 0)]
    shared = Counter((phrase, each.is_publication) for each in wrong for phrase in each.phrases)
    common = sorted((-count, key) for key, count in shared.items() if count >= _FEWEST_MENDED)[:_MOST_CANDIDATES]
    ranked = []
    for _, (phrase, accepts) in common:
        hits = [(each, margin) for each, margin in zip(lessons, margins, strict=True) if phrase in each.phrases]
        if (proposal := _tried(phrase, accepts, hits)) and proposal.rule.id not in taken:
            agreeing = sum(each.is_publication == accepts for each, _ in hits)
            merit = proposal.mends - proposal.breaks, agreeing - len(hits), agreeing
            ranked.append(((*merit, -list(_FIELDS).index(phrase[0]), len(phrase[1].split())), proposal))
    return max(ranked, key=lambda item: item[0])[1] if ranked else None


def _tried(phrase: Wording, accepts: bool, hits: Sequence[tuple[Lesson, float]]) -> Proposal | None:
    """With the least weight that mends the most. None if the phrase is about as common on the other side."""
    sign = 1 if accepts else -1
    lacking = [-sign * margin for each, margin in hits if each.is_publication == accepts and (margin >= 0) != accepts]
    holding = [-sign * margin for each, margin in hits if each.is_publication != accepts and (margin >= 0) != accepts]
    if len(hits) < _MENDED_FOR_EACH_BROKEN * sum(each.is_publication != accepts for each, _ in hits):
        return None

    def effect(weight: int) -> tuple[int, int]:
        return sum(gap < weight for gap in lacking), sum(gap <= weight for gap in holding)

    weights = sorted({min(math.ceil(gap) + _CLEARANCE, _HEAVIEST) for gap in lacking})
    weight = max(weights, key=lambda weight: effect(weight)[0] - effect(weight)[1])
    mends, breaks = effect(weight)
    if mends < max(_FEWEST_MENDED, _MENDED_FOR_EACH_BROKEN * breaks):
        return None
    field, words = phrase
    name = "-".join(("learned", field.replace("_", "-"), *words.split()))
    means = f'{_FIELDS[field]} has "{words}", which marks files that are {"in" if accepts else "out of"} scope'
    return Proposal(Rule(name, means, AllOf((Phrases((field,), (words,), 1),)), sign * weight), phrase, mends, breaks)
