"""Mending the slips of OCR in words that a title page is known to use."""

import re
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from engine.metadata.vocabulary import entries, folded

_WORD = re.compile(r"[^\W\d_]+")
_SHORT_SLIPS = {
    **dict.fromkeys(("ef", "cf", "nf", "gf", "og", "ot", "oi", "af", "op"), "of"),
    **dict.fromkeys(("cn", "gn"), "on"),
    **dict.fromkeys(("fer", "ror", "fon", "fcr", "tor"), "for"),
    **dict.fromkeys(("tne", "tha", "thc", "tbe", "che"), "the"),
    **dict.fromkeys(("ia", "ln", "jn", "im"), "in"),
}
_MISREAD_BY = re.compile(r"(?:[bdhlt6][yvj]|b[sv]|8y)[.:]?", re.IGNORECASE)
_STRAY_START = re.compile(r"^(?:[|_~*+=•·.,:;°\\/-]+ |[|_~•·.,:;°‘’`]+(?![^‘’]*’(?!\w))|[\"“](?!.*[\"”]))+")
_STRAY_END = re.compile(r"(?: [|_~*+=•·.,:;°\\/‘’'`{}-]{1,3}|[|_~•·]){1,6}$")
_STRAY_WITHIN = re.compile(r"(?<= )‘(?=\w)|(?:(?<= and)|(?<= the))[.:,](?= )", re.IGNORECASE)
_LEADERS = re.compile(r"_+|\.{4,}|(?:\. ){4,}|(?<=[A-Z]{2})\.{3}")
_DOTS_BETWEEN = re.compile(r"(?<=[^\W\d]{2})(?<!\bPh|\bSc|\bEd)\.+(?: \.+)*|\.{2,}")
_MISREAD_HYPHEN = re.compile(r"(?<=[^\W\d]{3})(?:=| -|-~|~-?)(?=[^\W\d]{3})")


def without_strays(text: str) -> str:
    """Specks read as punctuation, and the lines that are left for signing."""
    if _LEADERS.search(text) and "." in text:  # the dots of a dotted line show between the words typed on it
        text = _DOTS_BETWEEN.sub(" ", text)
    text = " ".join(_MISREAD_HYPHEN.sub("-", _LEADERS.sub(" ", text)).split())
    return _STRAY_END.sub("", _STRAY_START.sub("", text)).strip()


def mend_doubtful(word: str) -> str:
    """For a word that OCR was unsure of: what can be no word becomes the short one that it resembles."""
    right = _SHORT_SLIPS.get(word.lower(), word)
    return right.upper() if word.isupper() else right


def mend_phrases(text: str) -> str:
    """For recognising a line, never for quoting it: a rare word may be mended into a common one."""
    if _MISREAD_BY.fullmatch(text):
        return "by"
    text = _WORD.sub(lambda word: mend_doubtful(word[0]), text)
    text = _STRAY_WITHIN.sub("", text)
    return mend_words(_joined(text), "thesis_words")


def mend_words(text: str, listed: str) -> str:
    return _WORD.sub(lambda word: _mended(word[0], listed), text)


def _joined(text: str) -> str:
    """A typewriter's wide letters make OCR see a space, and a heading may be spaced out on purpose."""
    solid = text.replace(" ", "")
    return (
        solid if 5 < len(solid) < 14 and _mended(solid, "thesis_words").lower() in ("thesis", "dissertation") else text
    )


@lru_cache(maxsize=1024)
def _mended(word: str, listed: str) -> str:
    plain, known = folded(word), _spellings(listed)
    if len(plain) < 5 or plain in known or plain in _spellings("fields_of_study"):
        return word
    most = 1 if len(plain) < 6 else 2 if len(plain) < 11 else 3
    near = process.extractOne(plain, list(known), scorer=Levenshtein.distance, score_cutoff=most)
    if near is None or (near[1] > 1 and len(plain) < 9 and len(near[0]) != len(plain)):
        return word
    right = known[near[0]]
    return right.upper() if word.isupper() else right.capitalize() if word[0].isupper() else right


@cache
def _spellings(listed: str) -> dict[str, str]:
    return {folded(entry): entry for entry in entries(listed)}
