"""One template on one file, for its author: what each rule located, or why it did not."""

from dataclasses import dataclass

from engine.metadata.layout import Layout
from engine.metadata.offers import Value
from engine.metadata.templates import Template, offers_of, run_template
from engine.metadata.templates.running import Block, Step
from engine.metadata.templates.scroll import Scroll
from engine.reading.document import Box, enclosing
from govharvest.pipeline.examining import LocalFile, Tools, read_local


@dataclass(frozen=True, slots=True)
class Located:
    text: str
    page: int
    box: Box | None


@dataclass(frozen=True, slots=True)
class RuleResult:
    rule: str
    line: int  # of the template's file
    field: str | None
    blocks: tuple[Located, ...]
    miss: str | None


@dataclass(frozen=True, slots=True)
class ScrollLine:
    text: str
    page: int
    size: float
    bold: bool
    depth: float


@dataclass(frozen=True, slots=True)
class Tried:
    template: str
    fits: bool
    failure: str | None
    strength: float | None
    rules: tuple[RuleResult, ...]
    values: dict[str, Value]
    lines: tuple[ScrollLine, ...]


def try_file(tools: Tools, task: LocalFile) -> Tried:
    """The tools hold the one template."""
    (template,) = tools.resources.templates
    return try_template(Layout(read_local(tools, task)), template)


def try_template(layout: Layout, template: Template) -> Tried:
    scroll = Scroll(layout, template.pages)
    trial = run_template(layout, template, scroll)
    offers = offers_of(layout, trial)
    return Tried(
        template.id,
        bool(offers),
        trial.failure or (None if offers else "the text that it located holds no value of the field"),
        offers[0].strength if offers else None,
        tuple(map(_result, trial.steps)),
        {each.field: each.value for offer in offers for each in (offer, *offer.companions)},
        tuple(ScrollLine(s.text, s.page.number, s.line.size, s.line.bold, round(s.depth, 2)) for s in scroll.spots),
    )


def _result(step: Step) -> RuleResult:
    return RuleResult(step.rule.name, step.rule.line, step.rule.field, tuple(map(_located, step.blocks)), step.miss)


def _located(block: Block) -> Located:
    page = block.spots[0].page
    boxes = [spot.line.box for spot in block.spots if spot.line.box and spot.page is page]
    return Located(block.text, page.number, enclosing(boxes) if boxes else None)
