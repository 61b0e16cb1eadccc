"""Gathering documents that look alike, in time that grows with their number and not with its square."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.metadata.similarity.looks import Look
from engine.metadata.similarity.measures import by_vocabulary, likeness

ALIKE = 0.38
_MODELS_A_CLUSTER = 5  # a document is compared with a cluster's first few, as Flynn (2014) trains on five or six
_SHORTLIST = 12
_COMMONEST = 300  # a word of more models than this tells little
_MOST_WORDING = 5
_FIGURES = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Cluster:
    members: tuple[int, ...]  # places among the looks
    likeness: float  # the mean, of each member to the nearest before it
    wording: tuple[str, ...]  # lines that most members have and few others; # stands for any figures


def clusters_of(looks: Sequence[Look]) -> list[Cluster]:
    """Those of two or more, the largest first."""
    everywhere = Counter(line for look in looks for line in _shapes(look))
    clusters = [
        Cluster(
            tuple(group),
            round(sum(group.values()) / (len(group) - 1), 2),
            _wording([looks[at] for at in group], everywhere),
        )
        for group in _groups(looks)
        if len(group) > 1
    ]
    return sorted(clusters, key=lambda cluster: (-len(cluster.members), -cluster.likeness))


def _groups(looks: Sequence[Look]) -> list[dict[int, float]]:
    """Each member comes with its likeness to the model that drew it in; the first has 0."""
    groups: list[dict[int, float]] = []
    group_of_model: dict[int, dict[int, float]] = {}
    models_with: defaultdict[str, list[int]] = defaultdict(list)
    for at, look in enumerate(looks):
        scored = ((likeness(look, looks[model]), model) for model in _shortlist(look, looks, models_with))
        score, model = max(scored, default=(0.0, at))
        if score >= ALIKE:
            group = group_of_model[model]
            group[at] = score
        else:
            groups.append(group := {at: 0.0})
        if len(group) <= _MODELS_A_CLUSTER:
            group_of_model[at] = group
            for word in look.vocabulary:
                models_with[word].append(at)
    return groups


def _shortlist(look: Look, looks: Sequence[Look], models_with: dict[str, list[int]]) -> list[int]:
    """Documents with no word in common could have no marker in common either."""
    shared = Counter(chain.from_iterable(models_with.get(word, [])[:_COMMONEST] for word in sorted(look.vocabulary)))
    near = [model for model, _ in shared.most_common(5 * _SHORTLIST)]
    return sorted(near, key=lambda model: -by_vocabulary(look, looks[model]))[:_SHORTLIST]


def _shapes(look: Look) -> list[str]:
    return list(dict.fromkeys(_FIGURES.sub("#", line) for line in look.lines if sum(map(str.isalpha, line)) > 3))


def _wording(members: list[Look], everywhere: Counter[str]) -> tuple[str, ...]:
    counts = Counter(line for look in members for line in _shapes(look))
    shared = [line for line, count in counts.items() if 2 * count > len(members)]
    return tuple(sorted(shared, key=lambda line: -(counts[line] ** 2) / everywhere[line])[:_MOST_WORDING])
