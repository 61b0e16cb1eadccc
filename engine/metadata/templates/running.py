"""Running one template on a document, rule by rule."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from engine.metadata.layout import Layout, Spot
from engine.metadata.templates.columns import column_of
from engine.metadata.templates.rules import Rule
from engine.metadata.templates.scroll import Clock, Scroll, Search
from engine.metadata.templates.selectors import Selector
from engine.metadata.templates.template import Template

SECONDS_A_TEMPLATE = 0.5
TOO_SLOW = f"it took longer than the limit of {SECONDS_A_TEMPLATE:g} seconds"


@dataclass(frozen=True, slots=True)
class Block:
    spots: tuple[Spot, ...]
    text: str  # what the filter leaves, with its line ends
    lines: range  # in the scroll


@dataclass(frozen=True, slots=True)
class Step:
    rule: Rule
    blocks: tuple[Block, ...] = ()
    miss: str | None = None  # why it located nothing


@dataclass(frozen=True, slots=True)
class Trial:
    template: Template
    steps: tuple[Step, ...] = ()  # as far as it came
    failure: str | None = None  # why the template does not fit


def run_template(layout: Layout, template: Template, scroll: Scroll | None = None) -> Trial:
    """Templates that read the same pages may share one scroll."""
    if layout.is_web and not template.web:
        return Trial(template, failure="it is not for web pages")
    scroll = scroll or Scroll(layout, template.pages)
    if not scroll.spots:
        return Trial(template, failure="its pages have no text, or are not among the first and last five")
    if template.mentions and not any(mention in scroll.wording for mention in template.mentions):
        return Trial(template, failure="its pages have none of its 'mentions'")
    rules, steps = template.rules, []
    run = _Run(scroll, Clock(time.process_time() + SECONDS_A_TEMPLATE))
    for rule in rules:
        try:
            steps.append(step := run.apply(rule))
        except TimeoutError:
            return Trial(template, (*steps, Step(rule, miss=TOO_SLOW)), TOO_SLOW)
        if failure := _failure(step):
            return Trial(template, tuple(steps), failure)
    gives = any(step.rule.field and step.blocks for step in steps)
    return Trial(template, tuple(steps), None if gives else "no rule located a field")


def _failure(step: Step) -> str | None:
    rule = step.rule
    if rule.forbidden and step.blocks:
        return f"the rule {rule.name!r} found what it forbids"
    return f"the required rule {rule.name!r} failed" if rule.required and len(step.blocks) < rule.least else None


class _Miss(Exception):
    """Why a rule located nothing."""


@dataclass
class _Run:
    scroll: Scroll
    clock: Clock
    blocks: dict[str, range] = field(default_factory=dict)
    previous: range | None = None

    def apply(self, rule: Rule) -> Step:
        found: list[Block] = []
        miss = None
        try:
            while len(found) < rule.most:
                found.append(self._block(rule, found[-1].lines.stop if found else 0))
        except _Miss as missed:
            miss = f"it found {len(found)}, and 'min' is {rule.least}" if found else str(missed)
        if not found or len(found) < rule.least:
            return Step(rule, miss=miss)
        self.blocks[rule.name] = self.previous = found[-1].lines
        return Step(rule, tuple(found))

    def _block(self, rule: Rule, not_before: int) -> Block:
        lines = self._lines(rule, not_before)
        spots = self.scroll.spots[lines.start : lines.stop]
        if rule.column:
            page = [self.scroll.spots[at] for at in self.scroll.page_around(lines.start)]
            if not (spots := column_of(spots, page, *rule.column)):
                raise _Miss(f"the lines are not in {rule.column[1]} columns")
        text = "\n".join(spot.text for spot in spots)
        if rule.filter and not (text := _filtered(text, rule.filter, self.clock)):
            raise _Miss(f"the filter keeps nothing of {' '.join(spot.text for spot in spots)[:80]!r}")
        return Block(tuple(spots), rule.value or text, lines)

    def _lines(self, rule: Rule, not_before: int) -> range:
        first = next((at for at in self._found(rule.begin, None, not_before) if at >= not_before), None)
        if first is None:
            raise _Miss(f"'begin' finds no line by {' or '.join(each.shown for each in rule.begin)}")
        last = min(self._found(rule.end, first), default=None)
        if last is None:
            raise _Miss(f"'end' finds no line by {' or '.join(each.shown for each in rule.end)}")
        if last < first:
            raise _Miss("it would end before it begins")
        return range(first, last + 1)

    def _found(self, selectors: tuple[Selector, ...], first: int | None, not_before: int = 0) -> Iterator[int]:
        """`first` is where the block begins, once that is known."""
        for selector in selectors:
            self.clock.left()
            if (scope := self._scope(selector.scope, first)) is None:
                continue
            lines = range(max(scope.start, not_before) if first is None else first, scope.stop)
            at = selector.find(Search(self.scroll, lines, self.blocks, self.previous, first is not None, self.clock))
            if at is not None and -1 <= at < len(self.scroll.spots):
                yield at

    def _scope(self, scope: str | None, first: int | None) -> range | None:
        if scope == "page":
            here = self.previous[-1] if self.previous else 0
            return self.scroll.page_around(here if first is None else first)
        if scope in (None, "document"):
            return range(self.previous.stop if self.previous and not scope else 0, len(self.scroll.spots))
        return self.blocks.get(scope or "")


def _filtered(text: str, pattern: regex.Pattern[str], clock: Clock) -> str:
    """The groups, or without any the whole match. The pattern sees a line's end as a space, and the result keeps it."""
    match = pattern.search(text.replace("\n", " "), timeout=clock.left())
    if match is None:
        return ""
    kept, reach = "", 0
    for start, end in [match.span(group) for group in range(1, pattern.groups + 1)] or [match.span()]:
        if start >= reach:  # it took part, and is not within the group before
            kept += " " * (start > reach) + text[start:end]
            reach = end
    return kept.strip()
