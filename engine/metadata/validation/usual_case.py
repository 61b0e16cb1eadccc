"""Which words of a title a cataloguer capitalises, judged from each word's usual case and from its neighbours."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from engine.metadata.validation.linear import Hashes, Linear, hashed
from engine.metadata.validation.measures import is_spelt_like_a_word
from engine.metadata.vocabulary import squeezed

LOWER, CAPITAL, UPPER = CASES = range(3)
WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]?)+")
_SPANISH = frozenset(
    {"de", "del", "el", "la", "las", "los", "en", "y", "para", "por", "con", "que", "sobre", "su", "una"}
)
_NEAR = 3  # words after this one among which "Act" or "Center" may close a name


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    key: str  # without case or accents
    start: int
    gap: str  # the marks between it and the word before

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class _Row:
    """A text's words, with one more that stands for its end."""

    keys: list[str]
    codes: list[str]
    gaps: list[str]
    links: list[str]  # whether a known name has the word with the one before, and with the one after
    is_spanish: bool

    def first_features(self) -> list[str]:
        """It has a capital anyway, and the question is only whether it is an acronym."""
        key, code = self.keys[0], self.codes[0]
        shown = (key, code, code[:2], f"{code[:1]} {min(len(key), 7)}", f"{code[:1]} {self.gaps[1]} {self.keys[1]}")
        return ["^", *(f"^{at} {each}" for at, each in enumerate(shown))]

    def features(self, at: int) -> list[str]:
        (before, key, after), (left, code, right) = self.keys[at - 1 : at + 2], self.codes[at - 1 : at + 2]
        (gap, next_gap), links, brief = self.gaps[at : at + 2], self.links[at], code[:2]
        stop = next(end for end in range(at + 1, len(self.gaps)) if self.gaps[end] or end > at + _NEAR)
        return [
            *(f"w {key}", f"c {code}", f"c {brief}", f"c {brief} {links}", f"w {key} {links}"),
            *(f"es {self.is_spanish} {code[:1]}", f"~ {code[:1]} {key[-3:]}", f"n {min(len(key), 7)} {code[:1]}"),
            *(f"b {before}", f"b {before} {key}", f"b {before} {brief}", f"< {self.keys[at - 2]} {left[:1]}"),
            *(f"a {after}", f"a {key} {after}", f"a {brief} {after}"),
            *(f"l {left[:2]} {key}", f"l {left} {brief}", f"r {key} {right[:2]}", f"r {brief} {right}"),
            *(f"g {gap} {len(before) > 3}", f"g {gap} {key} {next_gap}", f"g {gap} {brief} {next_gap}"),
            *(f"> {later}" for later in self.keys[at + 2 : stop]),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Habits:
    usual: Mapping[str, str]  # by key, a code such as "l3N": see case_learning
    name_pairs: Hashes  # words that follow each other in the names of bodies, places and laws
    triples: frozenset[str]

    def is_settled(self, key: str) -> bool:
        return self.usual.get(key, "").startswith(("l1", "l2", "l3", "c2", "c3", "u3"))

    def is_acronym(self, word: Word) -> bool:
        if code := self.usual.get(word.key):
            return code[0] in "uA"
        return word.gap == "(" or (len(word.key) < 6 and not is_spelt_like_a_word(word.key, self.triples))

    def features(self, parts: list[Word]) -> list[list[str]]:
        keys = ["9" * min(len(word.key), 5) if word.key.isdigit() else word.key for word in parts]
        linked = ["-", *("-+"[found] for found in self.name_pairs.holds(name_pairs(parts))), "-"]
        row = _Row(
            keys=[*keys, "$"],
            codes=[*(self.usual.get(key) or self._shape(key) for key in keys), "$"],
            gaps=[*(word.gap for word in parts), "$"],
            links=list(map("".join, pairwise(linked))),
            is_spanish=5 * sum(key in _SPANISH for key in keys) > len(keys),
        )
        return [row.features(at) if at else row.first_features() for at in range(len(parts))]

    def _shape(self, key: str) -> str:
        return f"?{is_spelt_like_a_word(key, self.triples):d}{min(len(key), 7)}" if key.isalpha() else "9"


@dataclass(frozen=True, eq=False, repr=False)
class UsualCase:
    habits: Habits
    spellings: Mapping[str, str]  # by key, the words with capitals inside: "McKinley", "NaCl"
    model: Linear

    def chances(self, parts: list[Word]) -> list[list[float]]:
        """For each word, of each of CASES."""
        return [self.model.chances(features) for features in self.habits.features(parts)]


def split_words(text: str) -> list[Word]:
    found, end = [], 0
    for match in WORD.finditer(text):
        key = match[0].lower() if match[0].isascii() else squeezed(match[0])
        gap = text[end : match.start()].replace("’", "'").encode("ascii", "replace").decode()
        found.append(Word(match[0], key, match.start(), gap.strip()[:2]))
        end = match.end()
    return found


def name_pairs(parts: list[Word]) -> list[int]:
    return list(hashed(f"{first.key} {second.key}" for first, second in pairwise(parts)))


def case_of(word: str) -> int:
    if not any(map(str.isupper, word)):
        return LOWER
    return CAPITAL if len(word) > 1 and word == word.capitalize() else UPPER
