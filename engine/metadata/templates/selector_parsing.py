"""From what a template says under `begin` or `end` to selectors."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import regex

from engine.metadata.templates.java_dates import date_pattern
from engine.metadata.templates.selectors import SELECTORS, SPELLINGS, Selector
from engine.metadata.templates.wording import LOCATIONS, text_pattern
from engine.patterns import LONGEST_PATTERN, compile_pattern
from engine.tables import Table, nearest

SCOPES = ("document", "page")
MOST_SELECTORS = 20
MOST_FUZZY = 10
_SHIFTS = {"before": -1, "current": 0, "after": 1}
_KEYS = {"select": (), "pattern": ("case",), "text": ("loc", "case", "fuzzy")}
_CALL = re.compile(r"([^\s(]+)\s*(?:\((.*)\))?", re.DOTALL)
_NUMBER = re.compile(r"\d{1,6}(?:\.\d*)?|\.\d+")
_ARGUMENTS = {
    "": "nothing",
    "n": "one number",
    "nn": "two numbers",
    "b": "the name of an earlier rule",
    "b+": "the names of earlier rules",
    "nb": "a number and the name of an earlier rule",
    "p": "a pattern",
    "d": "date formats",
}


def parse_selectors(rule: Table, key: str, blocks: Collection[str]) -> tuple[Selector, ...]:
    """`blocks` are the names of the earlier rules."""
    given = rule.several(key) if key in rule.values else ["current"]
    if not 1 <= len(given) <= MOST_SELECTORS:
        rule.refuse(f"{key!r} must hold from 1 to {MOST_SELECTORS} selectors", key)
    if not all(isinstance(each, str | dict) for each in given):
        rule.refuse(f"{key!r} must be a selector in quotation marks, or a table in curly brackets", key)
    return tuple(
        _Call(rule, key, blocks).selector(each) if isinstance(each, str) else _table(Table(each, rule.place), blocks)
        for each in given
    )


def flag(table: Table, key: str, *, default: bool = False) -> bool:
    return table.switch(key) if key in table.values else default


def _table(table: Table, blocks: Collection[str]) -> Selector:
    table.allow({*_KEYS, *_KEYS["text"], "inclusive", "scope"})
    sorts = [key for key in table.values if key in _KEYS]
    if len(sorts) != 1:
        table.refuse(f"a selector needs exactly one of the keys {', '.join(_KEYS)}")
    if stray := [key for key in table.values if key in _KEYS["text"] and key not in _KEYS[sorts[0]]]:
        table.refuse(f"{stray[0]!r} cannot stand beside {sorts[0]!r}", stray[0])
    shift = _SHIFTS[_choice(table, "inclusive", _SHIFTS, "current")]
    scope = table.known("scope", table.text("scope"), [*SCOPES, *blocks], "scope") if "scope" in table.values else None
    if sorts == ["select"]:
        return _Call(table, "select", blocks).selector(table.text("select"), shift, scope)
    if sorts == ["text"]:
        return Selector("regexps", "p", (_text(table),), f"the text {'|'.join(table.texts('text'))!r}", shift, scope)
    pattern = compile_pattern(table, "pattern", 0 if flag(table, "case") else regex.IGNORECASE)
    return Selector("regexps", "p", (pattern,), f"the pattern '{pattern.pattern}'", shift, scope)


def _choice(table: Table, key: str, choices: Collection[str], default: str) -> str:
    given = table.text(key).strip().lower() if key in table.values else default
    return table.known(f"{key!r} called", given, choices, key)


def _text(table: Table) -> regex.Pattern[str]:
    texts = [text.strip() for given in table.texts("text") for text in given.split("|") if text.strip()]
    fuzzy = table.whole_number("fuzzy", 0, 0, MOST_FUZZY)
    if not 0 < sum(map(len, texts)) <= LONGEST_PATTERN:
        table.refuse(f"'text' must have from 1 to {LONGEST_PATTERN} characters", "text")
    if fuzzy >= min(map(len, texts)):
        table.refuse("'fuzzy' must be less than the length of the text, or every line would match", "fuzzy")
    return text_pattern(texts, _choice(table, "loc", LOCATIONS, "beginwith"), case=flag(table, "case"), fuzzy=fuzzy)


@dataclass(frozen=True, slots=True)
class _Call:
    """A selector that is written as `name` or `name(arguments)`."""

    table: Table
    key: str
    blocks: Collection[str]

    def selector(self, text: str, shift: int = 0, scope: str | None = None) -> Selector:
        text = text.strip()
        if text in self.blocks and text.lower() not in SPELLINGS:
            return Selector("field", "b", (text,), text, shift, scope)
        if not (call := _CALL.fullmatch(text)):
            self.table.refuse(f"{text[:60]!r} is no selector; to look for words, write {{ text = ... }}", self.key)
        if (name := SPELLINGS.get(call[1].lower())) is None:
            near = nearest(call[1], [*SPELLINGS, *self.blocks])
            hint = f"; the nearest is {SPELLINGS.get(near, near)!r}" if near else ""
            self.table.refuse(f"there is no selector or earlier rule {call[1][:60]!r}{hint}", self.key)
        signature, arguments = self._arguments(name, (call[2] or "").strip())
        return Selector(name, signature, arguments, text, shift, scope or ("document" if name == "begin" else None))

    def _arguments(self, name: str, text: str) -> tuple[str, tuple[object, ...]]:
        signatures = SELECTORS[name].finders
        if text and "p" in signatures:
            return "p", (compile_pattern(self.table, self.key, source=text),)
        if text and "d" in signatures:
            return "d", (self._dates(text),)
        parts = [part.strip() for part in text.split(",")] if text else []
        signature = "".join("n" if _NUMBER.fullmatch(part) else "b" for part in parts)
        if "b+" in signatures and set(signature) == {"b"}:
            signature = "b+"
        if signature not in signatures:
            wanted = " or ".join(_ARGUMENTS[each] for each in signatures)
            self.table.refuse(f"{name} takes {wanted} in round brackets", self.key)
        return signature, tuple(map(self._argument, parts))

    def _argument(self, text: str) -> float | str:
        if _NUMBER.fullmatch(text):
            return float(text)
        if not self.blocks:
            self.table.refuse(f"there is no earlier rule {text[:60]!r}", self.key)
        return self.table.known("earlier rule", text, self.blocks, self.key)

    def _dates(self, formats: str) -> regex.Pattern[str]:
        if len(formats) > LONGEST_PATTERN:
            self.table.refuse(f"the date formats are longer than the limit of {LONGEST_PATTERN} characters", self.key)
        try:
            return date_pattern(formats)
        except ValueError as error:
            self.table.refuse(str(error), self.key)
