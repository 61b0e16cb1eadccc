"""Fitting the model to labelled documents, and measuring it on sources that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.context import Context
from engine.metadata.contest import Entry
from engine.metadata.description import describe_winners
from engine.metadata.judging import same_value
from engine.metadata.layout import Layout
from engine.metadata.learning.confidence import Calibration, fit_calibration, standing
from engine.metadata.learning.forest import Forest, fit_forest
from engine.metadata.learning.labeller import AUTHOR, CLASSES, NEITHER, TITLE
from engine.metadata.learning.line_features import lines_of
from engine.metadata.learning.line_labels import author_lines, title_lines
from engine.metadata.learning.storing import Model
from engine.metadata.model import Metadata
from engine.metadata.normalising import values_of
from engine.metadata.proposing import Contests, hold_contests
from engine.metadata.resources import Resources
from engine.reading.document import Document

FOLDS = 5
_ENTRIES_JUDGED = 3  # of a contest: the losers supply the wrong answers that winners seldom do


class TooLittleToLearn(Exception):
    """The message is a clause."""


@dataclass(frozen=True)
class Example:
    document: Document
    context: Context
    expected: Metadata
    labelled: frozenset[str]  # the fields of `expected` that count
    source: str


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: list[Metadata]  # for each example, what a model gave that had seen nothing from its source


@dataclass
class _Lesson:
    example: Example
    layout: Layout
    fold: int
    weight: float
    features: Array
    classes: Array
    contests: Contests


def train(examples: Sequence[Example], resources: Resources) -> Trained:
    """Confidence is fitted to contests in which the labeller met an unseen source, as it will in use."""
    lessons = _lessons(examples, resources)
    folds = sorted({lesson.fold for lesson in lessons})
    for fold in folds:
        labeller = _labeller([lesson for lesson in lessons if lesson.fold != fold])
        unseen = replace(resources, model=replace(resources.model, labeller=labeller))
        for lesson in lessons:
            if lesson.fold == fold:
                lesson.contests = hold_contests(lesson.layout, lesson.example.context, unseen)
    model = Model(_labeller(lessons), _calibration(lessons))
    calibrations = {fold: _calibration([lesson for lesson in lessons if lesson.fold != fold]) for fold in folds}
    held_out = [
        describe_winners(
            each.layout, each.contests, replace(resources, model=replace(model, calibration=calibrations[each.fold]))
        )
        for each in lessons
    ]
    return Trained(model, held_out)


def _lessons(examples: Sequence[Example], resources: Resources) -> list[_Lesson]:
    sizes = Counter(example.source for example in examples)
    if len(sizes) < FOLDS:
        raise TooLittleToLearn(f"the documents are from {len(sizes)} sources, and at least {FOLDS} are needed")
    filled, folds = [0] * FOLDS, {}
    for source, size in sizes.most_common():
        folds[source] = filled.index(min(filled))
        filled[folds[source]] += size
    lessons = []
    for example in examples:
        layout = Layout(example.document)
        lines = lines_of(layout, resources.reference)
        titles, authors = title_lines(lines.spots, example.expected), author_lines(lines.spots, example.expected)
        classes = np.select([np.array(titles, bool), np.array(authors, bool)], [TITLE, AUTHOR], NEITHER)
        # One source's thousand look-alikes say little more than thirty of them.
        weight = sizes[example.source] ** -0.5
        lessons.append(_Lesson(example, layout, folds[example.source], weight, lines.features, classes, {}))
    return lessons


def _labeller(lessons: Sequence[_Lesson]) -> Forest:
    shown = [lesson for lesson in lessons if TITLE in lesson.classes]
    if not shown:
        raise TooLittleToLearn("too few of the labelled titles are printed on their documents' first pages")
    features, classes = np.vstack([each.features for each in shown]), np.concatenate([each.classes for each in shown])
    weights = np.concatenate([np.full(len(each.classes), each.weight) for each in shown])
    return fit_forest(features, classes, weights, len(CLASSES))


def _calibration(lessons: Sequence[_Lesson]) -> Calibration:
    judged = [
        (
            field,
            standing(entry, entries, lesson.layout),
            _is_right(entry, lesson.example.expected),
            lesson.weight / (1 + 2 * (entry is not entries[0])),
        )
        for lesson in lessons
        for field, entries in lesson.contests.items()
        if field in lesson.example.labelled
        for entry in entries[:_ENTRIES_JUDGED]
    ]
    if len({right for _, _, right, _ in judged}) < 2:
        raise TooLittleToLearn("the documents gave no wrong candidate, or no right one, to learn confidence from")
    fields, standings, right, weights = zip(*judged, strict=True)
    return fit_calibration(fields, np.array(standings, float), np.array(right), np.array(weights) / np.mean(weights))


def _is_right(entry: Entry, expected: Metadata) -> bool:
    return same_value(entry.offer.field, expected, Metadata(**values_of(entry.offer)))
