"""Every template on one labelled file: which fit, which are right, and which do harm."""

from dataclasses import dataclass, replace

from engine.metadata import extract
from engine.metadata.judging import same_value
from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.normalising import values_of
from engine.metadata.offers import Offer, Value
from engine.metadata.templates import offers_of, try_templates
from engine.metadata.templates.running import TOO_SLOW
from govharvest.pipeline.examining import Tools
from govharvest.pipeline.labelled import Case, Labelled, read_case


@dataclass(frozen=True, slots=True)
class Fit:
    template: str
    right: frozenset[str]
    wrong: dict[str, Value]  # what it offers, by field
    spoiled: tuple[str, ...] = ()  # the fields that come out wrong by its doing, and would else be right


@dataclass(frozen=True, slots=True)
class Replay:
    fits: tuple[Fit, ...]
    winner: str | None
    too_slow: tuple[str, ...]


def replay(tools: Tools, case: Case) -> Replay:
    document, resources, expected = read_case(tools, case), tools.resources, case.labelled.expected
    layout = Layout(document)
    trials = try_templates(layout, resources.templates)
    offered = {trial.template.id: offers for trial in trials if (offers := offers_of(layout, trial))}
    fits = [_fit(name, offers, case.labelled) for name, offers in offered.items()]
    fitting = tuple(template for template in resources.templates if template.id in offered)
    found = extract(document, case.file.context, replace(resources, templates=fitting)) if fitting else Metadata()
    if erring := {fit.template for fit in fits if fit.wrong}:
        # All that err are taken out together, or two greedy templates would each excuse the other.
        sound = tuple(template for template in fitting if template.id not in erring)
        without = extract(document, case.file.context, replace(resources, templates=sound))
        fits = [replace(fit, spoiled=_spoiled(fit, offered[fit.template], expected, found, without)) for fit in fits]
    return Replay(tuple(fits), found.template, tuple(each.template.id for each in trials if each.failure == TOO_SLOW))


def _fit(template: str, offers: list[Offer], labelled: Labelled) -> Fit:
    judged = [offer for offer in offers if offer.field in labelled.keys]
    right = frozenset(offer.field for offer in judged if _agrees(offer, labelled.expected))
    return Fit(template, right, {offer.field: offer.value for offer in judged if offer.field not in right})


def _spoiled(fit: Fit, offers: list[Offer], expected: Metadata, found: Metadata, without: Metadata) -> tuple[str, ...]:
    taken = [offer.field for offer in offers if offer.field in fit.wrong and _agrees(offer, found)]
    return tuple(
        field for field in taken if same_value(field, expected, without) and not same_value(field, expected, found)
    )


def _agrees(offer: Offer, metadata: Metadata) -> bool:
    return same_value(offer.field, metadata, Metadata(**values_of(offer)))
