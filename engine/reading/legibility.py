"""Whether a text layer is words, or what a faulty font or poor OCR left in their place."""

import re
import string

FEWEST_LETTERS = 40
COMMON_WORDS = frozenset(
    "about after all also an and any are as at be been by for from has have if in into is it its not of on or that the "  # noqa: SIM905
    "their these this to was were which will with al con de del el en la las los para por que se una".split()
)

_SAMPLE = 1200  # characters
_WORDS_SAMPLED = 150
_NOT_LETTERS = bytes(set(range(256)) - set(string.ascii_letters.encode()))
_FILLERS = re.compile(r"[\s._\-–—=*…·]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_EDGES = string.punctuation.replace("_", "").replace("~", "").replace("^", "") + "“”‘’•—–"
_SOUND = re.compile(r"[^\W\d_]+(?:[-'’/.—–][^\W\d_]+)*")
_UNSPEAKABLE = re.compile(r"^[^aeiouy]{4,}$|[b-df-hj-np-tv-xz]{6}|(.)\1\1")


def count_letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def has_letters(text: str, fewest: int) -> bool:
    return len(_ascii_letters(text)) >= fewest or count_letters(text) >= fewest


def is_garbled(text: str) -> bool:
    return is_symbols(text, FEWEST_LETTERS) or is_scrambled(text[:_SAMPLE], 8)


def is_symbols(text: str, fewest: int) -> bool:
    """A font with no map to Unicode gives mostly symbols. Leaders and rules are symbols too, but in runs."""
    if len(_ascii_letters(text)) > len(text) / 2:
        return False
    text = _FILLERS.sub("", text)
    return len(text) >= fewest and sum(map(str.isalnum, text)) < len(text) / 2


def is_scrambled(text: str, fewest_words: int) -> bool:
    """A font with a wrong map gives real letters and no words.

    In the languages of the Latin alphabet, eight letters make up about two thirds of any text. Program code and
    acronyms can lack them too, but those repeat themselves, or come with common words.
    """
    if _has_usual_letters(text):
        return False
    words = _LETTERS.findall(text.lower())
    long = [word for word in words if len(word) > 2 and word.isascii()]
    distinct = set(long)
    if len(distinct) < fewest_words or sum(map(len, long)) < 0.4 * count_letters(text):
        return False
    return not _has_usual_letters("".join(distinct)) and len(distinct & COMMON_WORDS) <= len(distinct) / 25


def _has_usual_letters(text: str) -> bool:
    letters = _ascii_letters(text).lower()
    return len(letters.translate(None, b"etaoinsr")) <= 0.52 * len(letters)


def _ascii_letters(text: str) -> bytes:
    return text.encode("ascii", "ignore").translate(None, _NOT_LETTERS)


def count_sound_words(text: str) -> int:
    """The measure by which one reading of a page is better than another."""
    return sum(map(_is_sound, _worded(text.split())))


def is_noisy(text: str, fewest_words: int) -> bool:
    """Many words have a stray mark, figure or capital in them, as poor OCR leaves them."""
    parts = text.split()
    step = len(parts) // _WORDS_SAMPLED + 1
    words = _worded(parts[::step])
    return len(words) * step >= fewest_words and sum(map(_is_sound, words)) < 0.8 * len(words)


def _worded(parts: list[str]) -> list[str]:
    words = (part.strip(_EDGES) for part in parts)
    return [word for word in words if len(word) > 2 and 2 * count_letters(word) >= len(word)]


def _is_sound(word: str) -> bool:
    if not _SOUND.fullmatch(word):
        return False
    parts = _LETTERS.findall(word)
    evenly_cased = all(part.islower() or part.isupper() or part.istitle() for part in parts)
    return evenly_cased and not (word.isascii() and _UNSPEAKABLE.search(word.lower()))
