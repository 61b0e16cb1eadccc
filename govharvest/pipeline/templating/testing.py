"""Replaying a labelled set, and drawing up each template's record on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.metadata.offers import Value
from engine.runner import Failure
from engine.tables import hint
from govharvest.errors import BadInput
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import Tools
from govharvest.pipeline.labelled import NO_TEMPLATE, Labelled, cases_of
from govharvest.pipeline.templating.replaying import Fit, Replay, replay


@dataclass(frozen=True, slots=True)
class Theft:
    file: str
    owner: str  # the template that should have won, or NO_TEMPLATE


@dataclass(frozen=True, slots=True)
class Mistake:
    file: str
    field: str
    expected: Value | None
    offered: Value
    spoils: bool


@dataclass
class Record:
    template: str
    fits: int = 0
    wins: int = 0
    right: int = 0  # documents on which every labelled field that it offers is right
    wrong: int = 0
    steals: list[Theft] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)  # labelled as its own, and it does not fit
    too_slow: list[str] = field(default_factory=list)

    @property
    def is_greedy(self) -> bool:
        return bool(self.steals) or any(mistake.spoils for mistake in self.mistakes)


def replay_all(bench: Bench[Tools], labelled: Sequence[Labelled]) -> tuple[list[Record], list[tuple[str, str]]]:
    """A record for every template, and the files that could not be read, each with the reason."""
    records = {template.id: Record(template.id) for template in bench.tools.resources.templates}
    for each in labelled:
        if each.template and each.template not in (*records, NO_TEMPLATE):
            cause = f"there is no such template in force; {hint(each.template, records)}"
            raise BadInput(f"{_name(each)} is labelled with the template {each.template!r}, but {cause}.")
    unread = []
    for case, result in sorted(bench.each(replay, cases_of(bench, labelled)), key=lambda pair: pair[0].position):
        if isinstance(result, Failure):
            unread.append((_name(case.labelled), result.reason))
        else:
            _enter(records, case.labelled, result)
    return list(records.values()), unread


def _enter(records: dict[str, Record], labelled: Labelled, result: Replay) -> None:
    file = _name(labelled)
    for fit in result.fits:
        record = records[fit.template]
        record.fits += 1
        record.wrong += bool(fit.wrong)
        record.right += bool(fit.right) and not fit.wrong
        for name, offered in fit.wrong.items():
            record.mistakes.append(Mistake(file, name, getattr(labelled.expected, name), offered, name in fit.spoiled))
        if fit.template == result.winner:
            record.wins += 1
            if (owner := labelled.template or _better(fit, result.fits)) and owner != fit.template:
                record.steals.append(Theft(file, owner))
    if (own := records.get(labelled.template or "")) and all(fit.template != own.template for fit in result.fits):
        own.misses.append(file)
    for template in result.too_slow:
        records[template].too_slow.append(file)


def _better(winner: Fit, fits: Sequence[Fit]) -> str | None:
    """Where the list names no template, a document belongs to one that is right where the winner is wrong."""
    return next((fit.template for fit in fits if not fit.wrong and fit.right & set(winner.wrong)), None)


def _name(labelled: Labelled) -> str:
    return str(labelled.input.name["file"])
