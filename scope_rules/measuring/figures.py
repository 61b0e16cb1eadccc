"""Outcomes beside labels: precision, recall, and whether `sure` and the score mean what they say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from scope_rules.decision import ACCEPTED, agree
from scope_rules.measuring.shares import Share, share

FAILED = "failed"  # in place of an outcome, where a document could not be judged
_BANDS = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.01)
_LEAST_CHANCE = 0.0005  # scores are given to three places


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    scope: str
    sure: bool = False
    score: float = 0.5
    borderline: bool = False

    @property
    def right(self) -> bool:
        return agree(self.scope, self.label)


@dataclass(frozen=True, slots=True)
class Band:
    least: float
    score: float  # the mean of those in it
    publications: Share


@dataclass(frozen=True, slots=True)
class Figures:
    """The first six are of the documents that are neither borderline nor labelled special."""

    precision: Share
    recall: Share
    rejected_right: Share
    others_rejected: Share
    marked_sure: Share
    sure_right: Share
    special_found: Share
    borderline_agreed: Share
    right: Share  # of all
    log_loss: float | None  # of the score; 0.693 is what a coin gets
    calibration: tuple[Band, ...]


def figures_of(answers: Sequence[Answer]) -> Figures:
    plain = [each for each in answers if not each.borderline and each.label != "special"]
    scored = [each for each in answers if each.label != "special" and each.scope != FAILED]
    return Figures(
        precision=share(each.right for each in plain if each.scope in ACCEPTED),
        recall=share(each.right for each in plain if each.label in ACCEPTED),
        rejected_right=share(each.right for each in plain if each.scope == "out"),
        others_rejected=share(each.right for each in plain if each.label == "out"),
        marked_sure=share(each.sure for each in plain),
        sure_right=share(each.right for each in plain if each.sure),
        special_found=share(each.right for each in answers if each.label == "special" and not each.borderline),
        borderline_agreed=share(each.right for each in answers if each.borderline),
        right=share(each.right for each in answers),
        log_loss=sum(map(_surprise, scored)) / len(scored) if scored else None,
        calibration=tuple(band for least, past in pairwise(_BANDS) if (band := _band(scored, least, past))),
    )


def _surprise(answer: Answer) -> float:
    return -math.log(max(answer.score if answer.label in ACCEPTED else 1 - answer.score, _LEAST_CHANCE))


def _band(answers: Sequence[Answer], least: float, past: float) -> Band | None:
    if not (within := [each for each in answers if least <= each.score < past]):
        return None
    return Band(
        least, sum(each.score for each in within) / len(within), share(each.label in ACCEPTED for each in within)
    )
