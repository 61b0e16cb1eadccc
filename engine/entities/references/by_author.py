"""Citations by author and year: Smith et al. 2004a,b; Smith and Jones (1999); (USEPA, 2002; Lee 2001, 2003)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.entities.model import Reference
from engine.entities.references.bodies import names_a_body
from engine.entities.references.likeness import YEAR
from engine.metadata.names.parts import PARTICLES
from engine.metadata.vocabulary import words

_YEARS = re.compile(
    rf"{YEAR}(?:[a-z](?:, ?[a-z]\b)*)?(?!\w)(?:(?:[,;]| and) ?{YEAR}(?:[a-z](?:, ?[a-z]\b)*)?(?!\w)){{0,10}}"
)
_YEAR_AND_LETTERS = re.compile(r"(\d{4})((?:[a-z](?:, ?[a-z]\b)*)?)")
_OTHERS = re.compile(r"(?:,? (?:(?:and )?et\.? ?al\.?|and others|and colleagues|and co-?workers|y otros)(?:['’]s)?)$")
_ACCENTS = re.compile(r" ?[¨´˜ˇˆ¸˚`˘˙] ?|['’]s\b")
_SMALL_WORDS = frozenset({"of", "and", "the", "for", "on", "de"})
_REACH = 110  # characters before a year
_MOST_ALIKE = 30  # references with one author and year


@dataclass(frozen=True, slots=True)
class _Work:
    place: int  # in the list
    families: tuple[str, ...]
    letter: str
    has_others: bool


class AuthorIndex:
    def __init__(self, references: Sequence[Reference]) -> None:
        self._works: defaultdict[tuple[str, int], list[_Work]] = defaultdict(list)
        for place, reference in enumerate(references):
            if reference.year:
                self._add(place, reference, reference.year)
        self._years = {str(year) for _, year in self._works}

    def _add(self, place: int, reference: Reference, year: int) -> None:
        letter = re.search(rf"{year}([a-z])\b", reference.text)
        families = tuple(_family(name) for name in reference.authors)
        has_others = len(families) > 2 or bool(re.search(r"et al|and others", reference.text[:150]))
        work = _Work(place, families, letter[1] if letter else "", has_others)
        for key in _keys(reference):
            if len(self._works[key, year]) < _MOST_ALIKE:
                self._works[key, year].append(work)

    def cited(self, sentence: str) -> Iterator[int]:
        """Places in the list."""
        for years in _YEARS.finditer(sentence):
            before = sentence[max(years.start() - _REACH, 0) : years.start()]
            for year, letters in _YEAR_AND_LETTERS.findall(years[0]):
                if year in self._years:
                    works = self._named(before, int(year))
                    lettered = [work for work in works if work.letter and work.letter in letters]
                    yield from (work.place for work in lettered or works[:1])

    def _named(self, before: str, year: int) -> list[_Work]:
        """The works that fit the names before a year, the best first."""
        names = _ACCENTS.sub("", before).rstrip(" ,([").rpartition(";")[2]
        names, has_others = _OTHERS.subn("", names)
        plain = words(names)[-12:]
        is_common_word = names.rpartition(" ")[2].rpartition("(")[2].islower()
        fits = [
            (fit, work)
            for start in range(len(plain) - is_common_word)
            for key in {plain[start], "".join(plain[start:])}
            for work in self._works.get((key, year), ())
            if (fit := _fit(work, key, plain[start:], bool(has_others)))
        ]
        best = max((fit for fit, _ in fits), default=0)
        return [work for fit, work in fits if fit == best]


def _fit(work: _Work, key: str, named: list[str], has_others: bool) -> int:
    """`named` are the words from the first author's name to the year. The more of them are explained, the better."""
    if key == "".join(named):
        return 2 * len(named) + (work.has_others if has_others else len(work.families) < 2 and not work.has_others)
    if len(work.families) > 1 and named[-1] in work.families[1:6] and work.families[1] in named[1:5]:
        return 2 * len(named) + (has_others or named[-1] == work.families[-1])
    return int(len(named) == 3 and named[1] == "and" and not work.has_others)  # the second name may be misspelt


def _family(name: str) -> str:
    return "".join(words(name.partition(", ")[0])[-1:])


def _keys(reference: Reference) -> set[str]:
    """A person's last word; a body's name, its initials and any acronym that it gives. Or else how the entry starts."""
    name = reference.authors[0] if reference.authors else " ".join((reference.title or "").split()[:3])
    keys = {
        _family(name),
        *[word for word in words(reference.text[:40]) if word not in PARTICLES and len(word) > 1][:1],
    }
    if not reference.authors or names_a_body(name):
        parts = [words(part) for part in re.split(r"[()\[\],]|(?<=[a-z]{2})\. ", name) if words(part)]
        initials = ["".join(word[0] for word in part if word not in _SMALL_WORDS) for part in parts if len(part) > 2]
        keys = {"".join(words(name)), *map("".join, parts), *initials, *map(str.lower, re.findall(r"[A-Z]{3,}", name))}
        keys |= {key.removeprefix("us") for key in keys} | {f"us{key}" for key in keys}
    return {key for key in keys if len(key) > 1}
