"""Of the rules that reproduce a mark on the sample, the one that does best on similar documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from engine.errors import FaultyFile
from engine.metadata.layout import Layout, Spot
from engine.metadata.model import Evidence
from engine.metadata.templates.making.candidates import Target, beginnings, endings, filters
from engine.metadata.templates.making.shapes import Written
from engine.metadata.templates.running import Block, run_template
from engine.metadata.templates.scroll import Scroll
from engine.metadata.templates.template import Template, template_of
from engine.metadata.templates.typeface import in_size, in_weight
from engine.metadata.values.interpreting import interpret
from engine.tables import Table

_MOST_COMPARED = 8


@dataclass(frozen=True)
class Growing:
    """A template that has its first rules."""

    sample: Layout
    pages: str
    rules: list[Written]

    def template(self, *more: Written) -> Template:
        # A template must give a field, and this last rule disturbs no other.
        rules = [*self.rules, *more, {"field": "other.last", "begin": "begin"}]
        return template_of(Table({"pages": self.pages, "rule": rules}, "draft"), Path("draft"))

    def scroll_of(self, layout: Layout) -> Scroll:
        return Scroll(layout, self.template().pages)

    def gives(self, field: str, text: str) -> bool:
        steps = run_template(self.sample, self.template()).steps
        return any(step.rule.field == field and _value(field, step.blocks) == value_of(field, text) for step in steps)

    def fits(self, layout: Layout) -> bool:
        return run_template(layout, self.template()).failure is None

    def best_rule(self, target: Target, siblings: Sequence[Layout]) -> Written | None:
        def likeness(rule: Written) -> float:
            template, model = self.template(rule), target.first.spots[0]
            return sum(_likeness(target.field, _last_blocks(each, template), model) for each in siblings)

        return max(islice(self._reproducing(target), _MOST_COMPARED if siblings else 1), key=likeness, default=None)

    def _reproducing(self, target: Target) -> Iterator[Written]:
        """One for each way to begin."""
        first = target.first.spots[0]
        wanted = value_of(target.field, "\n".join(passage.text for passage in target.passages))
        for begin in beginnings(target):
            start = {"field": target.field, "begin": begin}
            if not any(0 <= first.index - block.spots[0].index <= 3 for block in self._on_sample(start)):
                continue
            for kept, end in product(filters(target), endings(target)):
                blocks = self._on_sample(start | end | kept)
                if blocks and first in blocks[0].spots and _value(target.field, blocks) == wanted:
                    yield start | end | kept
                    break

    def _on_sample(self, rule: Written) -> tuple[Block, ...]:
        try:
            return _last_blocks(self.sample, self.template(rule))
        except FaultyFile:  # such as a pattern beyond the limit of length
            return ()


def value_of(field: str, text: str) -> list[object]:
    """As a template would offer it. Empty where the text holds no such value."""
    offer = interpret(field, text, 1, Evidence("", ""), "")
    return [each.value for each in (offer, *offer.companions)] if offer else []


def _value(field: str, blocks: Sequence[Block]) -> list[object]:
    return value_of(field, "\n".join(block.text for block in blocks))


def _last_blocks(layout: Layout, template: Template) -> tuple[Block, ...]:
    """Those of the rule that is being tried."""
    steps = run_template(layout, template).steps[len(template.rules) - 2 :]
    return steps[0].blocks if steps else ()


def _likeness(field: str, blocks: Sequence[Block], model: Spot) -> float:
    """Nobody has marked the siblings. But what is right there holds a value, and is set as on the sample."""
    if not (blocks and _value(field, blocks)):
        return 0
    found = blocks[0].spots[0]
    return 1 if not (in_size(found, model) or in_weight(found, model)) else 0.25
