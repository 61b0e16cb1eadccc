"""From the blocks that templates locate to offers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.metadata.layout import Layout
from engine.metadata.offers import LIST_FIELDS, Offer
from engine.metadata.templates.running import Block, Trial, run_template
from engine.metadata.templates.scroll import Scroll
from engine.metadata.templates.template import STRONGEST, Template
from engine.metadata.values.hyphenation import unbroken
from engine.metadata.values.interpreting import interpret

METHOD = "template"
_UNMARKED = 0.8  # less than plain typography, so that a greedy template needs validation and agreement to win
_MARKED = 1.6
_ADDED_UP = (*LIST_FIELDS, "title", "subtitle", "abstract", "note")  # of any other field, the first rule's counts


def offer_templates(layout: Layout, templates: Sequence[Template]) -> Iterator[Offer]:
    """The offers of the template that fits best come first."""
    offered = [offers for trial in try_templates(layout, templates) if (offers := offers_of(layout, trial))]
    for offers in sorted(offered, key=lambda offers: (-offers[0].strength, -len(offers))):
        yield from offers


def try_templates(layout: Layout, templates: Sequence[Template]) -> list[Trial]:
    scrolls = {pages: Scroll(layout, pages) for pages in {template.pages for template in templates}}
    return [run_template(layout, template, scrolls[template.pages]) for template in templates]


def offers_of(layout: Layout, trial: Trial) -> list[Offer]:
    if trial.failure:
        return []
    offers: dict[str, Offer] = {}
    for field, blocks in _by_field(trial):
        if field not in offers and (offer := _offer(layout, trial, field, blocks)):
            offers[field] = offer
    if "title" in offers and "subtitle" in offers:
        offers["title"] = replace(offers["title"], companions=(offers.pop("subtitle"),))
    return list(offers.values())


def _by_field(trial: Trial) -> Iterator[tuple[str, list[Block]]]:
    steps = [step for step in trial.steps if step.blocks]
    for step in steps:
        if field := step.rule.field:
            same = [each for each in steps if each.rule.field == field] if field in _ADDED_UP else [step]
            yield field, [block for each in same for block in each.blocks]


def _offer(layout: Layout, trial: Trial, field: str, blocks: list[Block]) -> Offer | None:
    text = "\n".join(block.text for block in blocks)
    if field in ("title", "subtitle"):
        text = unbroken(text.splitlines())
    evidence = layout.evidence([spot for block in blocks for spot in block.spots])
    return interpret(field, text, _strength(trial), evidence, METHOD, trial.template.id)


def _strength(trial: Trial) -> float:
    template, located = trial.template, [step.rule for step in trial.steps if step.blocks]
    if template.strength:
        return template.strength
    if any(rule.boosts for rule in located):
        return _MARKED if template.shipped else STRONGEST
    return _MARKED if any(rule.is_landmark for rule in located) else _UNMARKED
