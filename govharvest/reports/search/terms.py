"""From what a person types to a query of FTS5, in which their text is only ever a quoted string."""

import re
import unicodedata
from collections.abc import Iterable

from govharvest.errors import WrongCall

MOST_CHARACTERS = 500
MOST_TERMS = 30
_SHORTEST_BEGINNING = 2
_TERM = re.compile(r'(-?)(?:["“„]([^"“”]*)(?:["“”]|$)(\*?)|([^\s"“”„]+))')
_WORD = re.compile(r"[^\W_]+")
_HAS_SYNTAX = re.compile(r'["“”„*]|(?:^|\s)-\S')


def expression(typed: str) -> str:
    """Quotation marks make a phrase, a closing * stands for any ending, and a leading - leaves out."""
    if len(typed) > MOST_CHARACTERS:
        raise WrongCall(f"A search has up to {MOST_CHARACTERS} characters, and this has {len(typed):,}.")
    text = "".join(each if each.isprintable() else " " for each in unicodedata.normalize("NFC", typed))
    terms = [
        (bool(minus), _term(phrase or word, is_exact=not word, is_open=bool(star) or word.endswith("*")))
        for minus, phrase, star, word in _TERM.findall(text)
        if _WORD.search(phrase or word)
    ]
    if len(terms) > MOST_TERMS:
        raise WrongCall(f"A search has up to {MOST_TERMS} words and phrases, and this has {len(terms)}.")
    if not (wanted := dict.fromkeys(term for is_left_out, term in terms if not is_left_out)):
        raise WrongCall("Give a word to look for" + (", besides those to leave out." if terms else "."))
    return f"({' AND '.join(wanted)})" + "".join(f" NOT {term}" for is_left_out, term in terms if is_left_out)


def from_arguments(words: Iterable[str], without: Iterable[str] = ()) -> str:
    """A shell takes the quotation marks off a phrase, so an argument of several plain words is one."""

    def quoted(text: str) -> str:
        return f'"{text}"' if text.split()[1:] and not _HAS_SYNTAX.search(text) else text

    return " ".join((*map(quoted, words), *(f"-{quoted(each.strip())}" for each in without)))


def _term(text: str, *, is_exact: bool, is_open: bool) -> str:
    if text.startswith("*"):
        raise WrongCall(f'A * stands only for an ending, so "{text[:40]}" cannot be looked for.')
    if is_open and len(_WORD.findall(text)[-1]) < _SHORTEST_BEGINNING and not _WORD.findall(text)[1:]:
        raise WrongCall(f'Give at least {_SHORTEST_BEGINNING} letters before a *, which "{text[:40]}" lacks.')
    if is_open or is_exact or not (word := text.strip(".,;:!?()")).isalpha():
        return f'"{text}"{"*" * is_open}'
    return "(" + " OR ".join(f'"{each}"' for each in _numbers_of(word.lower())) + ")"


def _numbers_of(word: str) -> list[str]:
    """Its singular and plural in English or Spanish. A form that is no word finds nothing."""
    if len(word) < 3:
        return [word]
    forms = [word]
    if word.endswith("s") and not word.endswith("ss") and len(word) > 3:
        forms.append(word[:-1])
        if word.endswith("ies"):
            forms.append(word[:-3] + "y")
        elif re.search("(?:[sxz]|[cs]h|...o|i[oó]n|ad)es$", word):
            forms.append(word[:-2])
    if re.search("[^aeiou]y$", word):
        forms.append(word[:-1] + "ies")
    elif re.search("(?:[sxz]|[cs]h|...o|i[oó]n|ad)$", word):
        forms.append(word + "es")
    return forms if word.endswith("s") else [*forms, word + "s"]
