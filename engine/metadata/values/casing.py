"""Titles and names that were printed in capitals, in the case that a catalog gives them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from engine.metadata.validation import Reference
from engine.metadata.validation.usual_case import CAPITAL, CASES, UPPER, UsualCase, Word, split_words
from engine.metadata.values.running_case import RunningText
from engine.metadata.vocabulary import vocabulary

_MOST_LOWER = 0.15  # of the letters of a text that is "in capitals"
_LONGEST = 2000  # characters; no title is longer
_LONGEST_NAME = 5  # main words; more are a citation of the title
_SURE = 0.85
_ROMAN = re.compile(r"(?=..)X{0,3}(?:IX|IV|V?I{0,3})")
_COUNTED = re.compile(r"\d+(?:ST|ND|RD|TH|MM|CM|KM|KG|FT)|\d+0S")
_ELEMENT = re.compile(
    r"(?:A[GLS]|B[AR]|C[ADELRU]|FE|G[AE]|HG|LI|M[GNO]|N[AI]|PB|S[EIR]|T[EI]|Z[NR]|[BCFHKNOPSUWY])(?:[2-9]|1\d)?"
)
_FORMULA = re.compile(rf"(?:{_ELEMENT.pattern}){{2,6}}")
_CLITICS = frozenset({"s", "t", "d", "m", "ll", "re", "ve"})
_ARTICLES = frozenset({"el", "la", "las", "los"})
_SPANISH_LINKS = frozenset({"a", "al", "con", "de", "del", "e", "en", "para", "por", "sobre", "y"})
_ENGLISH_LINKS = frozenset({"an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"})
_SMALL_WORDS = _ARTICLES | _SPANISH_LINKS | _ENGLISH_LINKS
_DEGREES = {each.lower(): each for each in ("PhD", "EdD", "ScD", "BSc", "MSc", "DSc", "MEng", "MPhil", "DPhil")}


def recase_title(text: str, reference: Reference, context: str = "") -> str:
    """Sentence case, unless it is in mixed case already. `context` is the document's own text, with its line ends."""
    if not _in_capitals(text):
        return text
    parts, running, case = split_words(text), RunningText(context, text), reference.case
    chances = case.chances(parts)
    spelt = [_certain(parts, at) or _likeliest(word, chances[at], case, running) for at, word in enumerate(parts)]
    for at in {0, *_in_names(text, parts, running)}:
        if spelt[at].islower() and spelt[at][0].isalpha():
            spelt[at] = spelt[at].capitalize()
    return _rejoined(text, parts, spelt)


def recase_name(text: str, reference: Reference, context: str = "") -> str:
    """A body, place, degree or institution, with each main word capitalised."""
    if not _in_capitals(text):
        return text
    parts, running = split_words(text), RunningText(context)
    spelt = (
        _certain(parts, at) or _by_position(parts, at) or _main_word(word, reference.case, running)
        for at, word in enumerate(parts)
    )
    return _rejoined(text, parts, spelt)


def _in_capitals(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    upper, lower = sum(map(str.isupper, text)), sum(map(str.islower, text))
    return lower < _MOST_LOWER * (upper + lower) and any(map(str.isalpha, text))


def _rejoined(text: str, parts: list[Word], spelt: Iterable[str]) -> str:
    letters = list(text)
    for word, new in zip(parts, spelt, strict=True):
        if len(new) == len(word.text) and new.upper() == word.text.upper():  # some letters have no partner
            letters[word.start : word.end] = new
    return "".join(letters)


def _certain(parts: list[Word], at: int) -> str | None:
    """The spelling of a word whose form or punctuation settles it."""
    word = parts[at]
    if word.key.startswith("mc") and len(word.key) > 4 and word.key.isalpha():
        return "Mc" + word.text[2:].capitalize()
    if not word.text.isupper() or _ROMAN.fullmatch(word.text):
        return word.text
    if _COUNTED.fullmatch(word.text) or (word.key in _CLITICS and _is_joined(parts, at, "'")):
        return word.text.lower()
    if len(word.text) == 1 and (_is_joined(parts, at, ".") or _is_joined(parts, at + 1, ".")):
        return word.text
    if _is_joined(parts, at, "'") and parts[at - 1].key == "o" and word.key != "clock":
        return word.text.capitalize()
    return "O" if word.key == "o" and _is_joined(parts, at + 1, "'") else None


def _is_joined(parts: list[Word], at: int, mark: str) -> bool:
    """Whether that mark alone, with no space, stands between this word and the one before."""
    return 0 < at < len(parts) and parts[at].gap == mark and parts[at].start == parts[at - 1].end + 1


def _likeliest(word: Word, chances: list[float], case: UsualCase, running: RunningText) -> str:
    known = case.spellings.get(word.key)
    if not word.key.isalpha():
        return running.spelling(word) or known or _formula(word.text)
    if word.key in vocabulary("proper_words"):
        return word.text.capitalize()
    if len(word.key) > 1 and word.key not in _SMALL_WORDS:
        printed = running.spelling(word)
        is_in_known_name = chances[CAPITAL] > _SURE and word.key in case.habits.usual
        may_be_acronym = printed and len(word.key) <= 6  # "CARES", "SNAP"
        if may_be_acronym or not (is_in_known_name or case.habits.is_settled(word.key)):
            chances = [chance * weight for chance, weight in zip(chances, running.weights(word), strict=True)]
        if word.key in vocabulary("short_words") and not printed:
            chances[UPPER] = 0
        known = printed if printed and chances[UPPER] == max(chances) else known
    return known or (word.text.lower(), word.text.capitalize(), word.text)[max(CASES, key=chances.__getitem__)]


def _formula(text: str) -> str:
    """Anything else with a digit is a model's number or the like, and keeps its capitals."""
    return _ELEMENT.sub(lambda element: element[0].capitalize(), text) if _FORMULA.fullmatch(text) else text


def _in_names(text: str, parts: list[Word], running: RunningText) -> set[int]:
    """The places of the words that the document treats as parts of a name."""
    main = [(at, word) for at, word in enumerate(parts) if len(word.key) > 2 and word.key not in _SMALL_WORDS]
    found: set[int] = set()
    for (at, first), (then, last) in pairwise(main):
        if first.key.isalpha() and last.key.isalpha():
            between = text[first.end : last.start]
            found.update((at, then) if running.is_name(first.text, between, last.text) else ())
    return set() if len(found) > _LONGEST_NAME else found


def _by_position(parts: list[Word], at: int) -> str | None:
    """The spelling of a small word, an abbreviation or a state's postal code in a name."""
    word, after = parts[at], parts[at + 1] if at + 1 < len(parts) else None
    is_last = after is None or after.key.isdigit() or after.gap == ")"
    if len(word.key) == 2 and word.gap == "," and is_last and word.key not in ("jr", "sr"):
        return word.text
    if word.key in _SMALL_WORDS and after and not after.gap:
        opens = not at or (word.key == "the" and word.gap != "")
        # "University of California at Los Angeles", but "Centros para el Control".
        is_place = word.key in _ARTICLES and parts[at - 1].key not in _SPANISH_LINKS
        return word.text.capitalize() if opens or is_place else word.text.lower()
    return word.text.capitalize() if word.key in ("ph", "ed", "sc", "st", "mt", "ft", "jr", "sr") else None


def _main_word(word: Word, case: UsualCase, running: RunningText) -> str:
    if known := _DEGREES.get(word.key) or running.spelling(word) or case.spellings.get(word.key):
        return known
    if not word.key.isalpha():
        return word.text
    votes = running.weights(word)
    is_plain = word.key in _SMALL_WORDS or any(word.key in vocabulary(each) for each in ("short_words", "proper_words"))
    if is_plain or max(votes) > votes[UPPER] or not case.habits.is_acronym(word):
        return word.text.capitalize()
    return word.text
