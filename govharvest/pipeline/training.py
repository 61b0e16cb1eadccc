"""Retraining the model on labelled lists, and measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.metadata import extract
from engine.metadata.learning.measuring import Figures, measure
from engine.metadata.learning.storing import Model
from engine.metadata.learning.training import Example, TooLittleToLearn, train
from engine.runner import Failure
from govharvest.errors import BadInput
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import Tools
from govharvest.pipeline.labelled import Labelled, cases_of, read_case
from govharvest.pipeline.progress import Progress

FEWEST_DOCUMENTS = 30


@dataclass(frozen=True)
class Retrained:
    model: Model
    held_out: dict[str, Figures]  # by list: the new model's, each document judged without its source
    in_use: dict[str, Figures]  # those of the model that it would replace


def retrain(bench: Bench[Tools], lists: dict[str, list[Labelled]], progress: Progress) -> Retrained:
    titled = [(name, each) for name, labelled in lists.items() for each in labelled if each.expected.title]
    read = _read(bench, [each for _, each in titled], progress)
    examples, resources = list(read.values()), bench.tools.resources
    try:
        if len(examples) < FEWEST_DOCUMENTS:
            raise TooLittleToLearn(
                f"{len(examples)} documents have a title, and at least {FEWEST_DOCUMENTS} are needed"
            )
        with progress.stage("Learning"):
            trained = train(examples, resources)
            in_use = [extract(each.document, each.context, resources) for each in examples]
    except TooLittleToLearn as error:
        raise BadInput(f"There is too little to learn from: {error}.") from None
    members = {name: [at for at, position in enumerate(read) if titled[position][0] == name] for name in lists}
    held_out, before = (
        {name: measure([(examples[at], found[at]) for at in ats]) for name, ats in members.items()}
        for found in (trained.held_out, in_use)
    )
    return Retrained(trained.model, held_out, before)


def _read(bench: Bench[Tools], labelled: Sequence[Labelled], progress: Progress) -> dict[int, Example]:
    """By position, and in that order, so that the same lists give the same model."""
    examples = {}
    with progress.stage("Reading") as update:
        for done, (case, result) in enumerate(bench.each(read_case, cases_of(bench, labelled)), 1):
            each = case.labelled
            if isinstance(result, Failure):
                progress.note(f"{each.input.label} is left out: {result.reason}.")
            else:
                examples[case.position] = Example(result, case.file.context, each.expected, each.keys, _source(each))
            update(done, len(labelled))
    return dict(sorted(examples.items()))


def _source(labelled: Labelled) -> str:
    given = labelled.input
    return labelled.source or given.agency or given.label
