"""Conditions, and the facts that they are tried on.

`find` answers None when a condition does not hold, and otherwise with the evidence, which is empty for an absence.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import regex

from scope_rules.language.words import Phrase, Words, phrase_of

Evidence = tuple[str, ...]
Variables = Callable[[str], tuple[Phrase, ...]]  # the values of the variable with this name

VARIABLE = re.compile(r"\{([a-z_]+)\}", re.IGNORECASE)
SECONDS_A_PATTERN = 1.0
_LONGEST_QUOTATION = 80


class Facts:
    """The fields of one thing that is judged. Each field and named condition is worked out once, if it is asked for."""

    def __init__(
        self,
        text: Callable[[str], str],
        number: Callable[[str], float | None],
        variables: Variables,
        named: Mapping[str, "Condition"],
    ) -> None:
        self._read_text = text
        self._named = named
        self._texts: dict[str, str] = {}
        self._words: dict[str, Words] = {}
        self._found: dict[str, Evidence | None] = {}
        self.number = number
        self.variables = variables

    def text(self, field: str) -> str:
        if field not in self._texts:
            self._texts[field] = self._read_text(field)
        return self._texts[field]

    def words(self, field: str) -> Words:
        text = self.text(field)  # in a short file, several fields are the same text
        if text not in self._words:
            self._words[text] = Words(text)
        return self._words[text]

    def find_named(self, name: str) -> Evidence | None:
        if name not in self._found:
            self._found[name] = self._named[name].find(self)
        return self._found[name]


@dataclass(frozen=True, slots=True)
class Phrases:
    fields: tuple[str, ...]
    phrases: tuple[str, ...]
    at_least: int
    likeness: float | None = None  # the least percentage of alike letters, where the phrases need not be exact

    def find(self, facts: Facts) -> Evidence | None:
        return _enough(self._matches(facts), self.at_least)

    def _matches(self, facts: Facts) -> Iterator[Evidence]:
        texts = [(field, words) for field in self.fields if (words := facts.words(field))]
        for phrase in self.phrases if texts else ():
            spellings = _spellings(phrase, facts.variables)
            for field, words in texts:
                if found := words.first_of(spellings) or (self.likeness and words.like(spellings, self.likeness)):
                    yield _quoted(field, found)
                    break


@dataclass(frozen=True, slots=True)
class Pattern:
    fields: tuple[str, ...]
    pattern: regex.Pattern[str]
    at_least: int

    def find(self, facts: Facts) -> Evidence | None:
        """Raises TimeoutError."""
        return _enough(self._matches(facts), self.at_least)

    def _matches(self, facts: Facts) -> Iterator[Evidence]:
        for field in self.fields:
            for match in self.pattern.finditer(facts.text(field), timeout=SECONDS_A_PATTERN):
                yield _quoted(field, match[0])


@dataclass(frozen=True, slots=True)
class Bounds:
    field: str
    least: float
    most: float

    def find(self, facts: Facts) -> Evidence | None:
        value = facts.number(self.field)
        if value is None or not self.least <= value <= self.most:
            return None
        return (f"{self.field}: {round(value, 2):g}",)


@dataclass(frozen=True, slots=True)
class AllOf:
    conditions: tuple["Condition", ...]

    def find(self, facts: Facts) -> Evidence | None:
        evidence: Evidence = ()
        for condition in self.conditions:
            if (found := condition.find(facts)) is None:
                return None
            evidence += found
        return tuple(dict.fromkeys(evidence))


@dataclass(frozen=True, slots=True)
class AnyOf:
    conditions: tuple["Condition", ...]
    at_least: int

    def find(self, facts: Facts) -> Evidence | None:
        return _enough((found for each in self.conditions if (found := each.find(facts)) is not None), self.at_least)


@dataclass(frozen=True, slots=True)
class NoneOf:
    conditions: tuple["Condition", ...]

    def find(self, facts: Facts) -> Evidence | None:
        return () if all(condition.find(facts) is None for condition in self.conditions) else None


@dataclass(frozen=True, slots=True)
class Named:
    """Looked up when it is tried, so that a later file can redefine it for every rule that uses it."""

    name: str

    def find(self, facts: Facts) -> Evidence | None:
        return facts.find_named(self.name)


Condition = Phrases | Pattern | Bounds | AllOf | AnyOf | NoneOf | Named


def _enough(matches: Iterable[Evidence], at_least: int) -> Evidence | None:
    first = list(islice(matches, at_least))
    return tuple(dict.fromkeys(each for found in first for each in found)) if len(first) == at_least else None


def _quoted(field: str, words: str) -> Evidence:
    return (f'{field}: "{" ".join(words[:_LONGEST_QUOTATION].split())}"',)


def _spellings(phrase: str, variables: Variables) -> tuple[Phrase, ...]:
    if "{" not in phrase:
        return (phrase_of(phrase),)
    before, name, after = VARIABLE.split(phrase)
    return _filled_in(before, variables(name), after) if before or after else variables(name)


@lru_cache(maxsize=512)
def _filled_in(before: str, values: tuple[Phrase, ...], after: str) -> tuple[Phrase, ...]:
    return tuple(phrase_of(before + value.text + after)._replace(capitals=value.capitals) for value in values)


def within(condition: Condition, named: Mapping[str, Condition] | None = None) -> Iterator[Condition]:
    """The condition and all that it is made of; with `named`, also what its names stand for, each once."""
    ahead, followed = [condition], set()
    while ahead:
        yield (each := ahead.pop())
        if isinstance(each, AllOf | AnyOf | NoneOf):
            ahead += each.conditions
        elif isinstance(each, Named) and named is not None and each.name not in followed:
            followed.add(each.name)
            ahead.append(named[each.name])
