"""Splitting a text that is known to list persons.

A comma may part two persons or one person's names, and a line may end between names or within one. Every way to
take the pieces is weighed, and the likeliest whole is kept.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.names.parts import (
    GENERATION,
    HONOUR,
    PARTICLES,
    is_given_name,
    is_initials,
    is_name_word,
    is_spanish_surname,
    names_a_thing,
    recased,
)
from engine.metadata.names.pieces import Piece, pieces
from engine.metadata.vocabulary import folded, vocabulary

Words = Sequence[str]

_LEFT_OVER = -0.5
_BARE_INITIALS = re.compile(r"[A-Z]{1,3}\.?")
_INCORPORATED = re.compile(r"(?:inc|llc|ltd|corp)\.?", re.IGNORECASE)
_POSTAL = re.compile(r"[A-Z]{2} \d{5}|D\.?C\b")


@dataclass(frozen=True, slots=True)
class Reading:
    words: tuple[str, ...]  # given names first
    weight: float
    length: int  # in pieces
    generation: str = ""

    @property
    def text(self) -> str:
        name = " ".join(recased(self.words))
        return f"{name}, {self.generation}" if self.generation else name


def split_names(text: str) -> tuple[str, ...]:
    """The persons in a text that is known to list some, each as "Given Family" or "Given Family, Jr."."""
    every = _without_addresses(pieces(text))
    best: list[tuple[float, tuple[Reading, ...]]] = [(0, ())] * (len(every) + 1)  # of the pieces from each one on
    for start in reversed(range(len(every))):
        best[start] = best[start + 1][0] + _LEFT_OVER, best[start + 1][1]
        for reading in _readings(every[start : start + 4]):
            weight, rest = best[start + reading.length]
            if weight + reading.weight > best[start][0]:
                best[start] = weight + reading.weight, (reading, *rest)
    return tuple(dict.fromkeys(reading.text for reading in best[0][1]))


def _without_addresses(every: list[Piece]) -> list[Piece]:
    """Empties each town and its state, which look like an inverted name."""
    kept, after_body = list(every), False
    for index, piece in enumerate(every[1:], 1):
        text, town = " ".join(piece.words), every[index - 1].words
        is_state = folded(text.rstrip("0123456789- ")) in vocabulary("states")
        if _POSTAL.match(text) or (is_state and (after_body or text[-1].isdigit())):
            kept[index] = Piece((), ";")
            if piece.before == "," and not any(map(is_initials, town)):
                kept[index - 1] = Piece((), ";")
        if _INCORPORATED.fullmatch(text) and piece.before == ",":
            kept[index - 1] = Piece((), ";")
        after_body = after_body or (names_a_thing(town) and not _is_family(town))
    return kept


def _readings(run: Sequence[Piece]) -> Iterator[Reading]:
    """The names that may start at the first of these pieces."""
    for first, used in _stretches(run):
        first, generation = _less_generation(first)
        if len(first) == 2 and len(first[0]) == 2 and _are_initials_of(*first) and not is_initials(first[0]):
            first = (_dotted(first[0]), first[1])
        if weight := _direct(first):
            yield _finished(first, weight, run, used, generation)
        elif turned := _initials_first(first):
            yield _finished(turned, 1, run, used, generation)
        if used + 1 < len(run) and _is_generation(run[used]) and run[used + 1].before == ",":
            yield from _inversions(first, run, used + 1, run[used].words[0])
        yield from _inversions(first, run, used, generation)


def _initials_first(words: Words) -> Words:
    """ "Doe JR" or "Doe J. R." turned round. "Jane A." is only the start of a name."""
    count = max(sum(map(is_initials, words)), 1)
    family, initials = words[:-count], words[-count:]
    if not _is_family(family) or not all(_are_initials_of(each, family[-1]) for each in initials):
        return ()
    return () if is_given_name(family[0]) and len("".join(initials)) < 3 else (*map(_dotted, initials), *family)


def _inversions(family: Words, run: Sequence[Piece], used: int, generation: str) -> Iterator[Reading]:
    if used < len(run) and run[used].before == "," and _is_family(family):
        for given, more in _stretches(run[used:]):
            given, after = _less_generation(given)
            if len(given) == 1 and _are_initials_of(given[0], family[-1]):
                given = (_dotted(given[0]),)
            if weight := _inverted(family, given):
                yield _finished((*given, *family), weight, run, used + more, generation or after)


def _stretches(run: Sequence[Piece]) -> Iterator[tuple[Words, int]]:
    """The first piece; and the first two, where a line may have ended within a name."""
    if first := run[0].words:
        yield first, 1
        is_open = len(first) == 1 or is_initials(first[-1]) or first[-1] in PARTICLES or is_given_name(first[-1])
        if is_open and len(run) > 1 and run[1].before == "\n":
            yield first + run[1].words, 2


def _finished(words: Words, weight: float, run: Sequence[Piece], used: int, generation: str) -> Reading:
    if not generation and used < len(run) and _is_generation(run[used]):
        generation, used = run[used].words[0], used + 1
    generation = generation.rstrip(".")
    return Reading(
        tuple(words), weight, used, f"{generation.title()}." if generation[-1:] in ("r", "R") else generation
    )


def _direct(words: Words) -> float:
    """How likely these are to be one name with the given names first; 0 if they cannot be."""
    proper = [word for word in words if word.lower() not in PARTICLES]
    if len(words) < 2 or len(proper) > 5 or not _are_name_words(words) or names_a_thing(words):
        return 0
    if is_initials(words[-1]) or words[-1] in PARTICLES or words[0] in PARTICLES:
        return 0
    if _has_abbreviation(words[:-1] if len(words[-1]) > 3 else words, words):  # a surname alone may be in capitals
        return 0
    if any(map(is_initials, words)) or is_given_name(words[0]):
        return 2
    return 1 if len(proper) <= 3 else 0


def _inverted(family: Words, given: Words) -> float:
    """How likely these are to be one person's family name and given names; 0 if they cannot be."""
    if not 0 < len(given) <= 4 or not _are_name_words(given) or names_a_thing(given):
        return 0
    evident = all(is_initials(word) or is_given_name(word) or word in PARTICLES for word in given)
    if _has_abbreviation(given, family) or (HONOUR.fullmatch(given[0]) and not is_initials(given[0]) and not evident):
        return 0
    if sum(word.lower() not in PARTICLES and word != "St." for word in family) <= 1:
        return 3.2 if evident or is_initials(given[-1]) else 1.8 if len(given) == 1 else 1.6
    if HONOUR.fullmatch(given[0]) and len(given) == 1:
        return 0
    if evident and is_spanish_surname(family[0]):
        return 3.5
    if is_initials(given[-1]):
        return 1.8 if is_given_name(family[0]) else 3.2
    return 1.4 if evident and not is_given_name(family[0]) else 0


def _is_family(words: Words) -> bool:
    if not 0 < len(words) <= 4 or any(map(is_initials, words)) or not _are_name_words(words):
        return False
    if len(words[-1]) < 4 and _has_abbreviation(words, words):
        return False
    return folded(" ".join(words)) in vocabulary("everyday_surnames") or not names_a_thing(words)


def _are_name_words(words: Words) -> bool:
    return all(is_initials(word) or is_name_word(word) or word in PARTICLES for word in words)


def _has_abbreviation(words: Words, context: Words) -> bool:
    """A word in capitals beside others that are not."""
    mixed = any(not word.isupper() and word not in PARTICLES for word in context)
    return mixed and any(word.isupper() and not is_initials(word) for word in words)


def _are_initials_of(word: str, family: str) -> bool:
    """As in "Doe JR" or "JR Doe"."""
    return is_initials(word) or bool(_BARE_INITIALS.fullmatch(word) and not family.isupper() and word != "III")


def _dotted(initials: str) -> str:
    return initials if "." in initials[:-1] or "-" in initials else "".join(f"{each}." for each in initials.rstrip("."))


def _is_generation(piece: Piece) -> bool:
    return len(piece.words) == 1 and piece.before != ";" and bool(GENERATION.fullmatch(piece.words[0]))


def _less_generation(words: Words) -> tuple[Words, str]:
    could_be_initials = len(words) == 2 and words[-1] in ("JR", "SR") and not words[0].isupper()
    if len(words) > 1 and GENERATION.fullmatch(words[-1]) and not could_be_initials:
        return words[:-1], words[-1]
    return words, ""
