"""From what a person types in a field to its value, and back."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from catalog_match.keys.languages import marc_language
from engine.metadata.names import split_names
from engine.metadata.values.dates import read_date
from engine.metadata.values.identifiers import read_doi, read_isbns, read_issn
from engine.metadata.vocabulary import words
from engine.tables import nearest
from govharvest.errors import WrongCall
from govharvest.workspace.corrections import LABELS, LISTS
from grouping.languages import NAMES

MOST_IN_A_FIELD, MOST_IN_AN_ABSTRACT = 2000, 20_000
_LANGUAGES = {
    spelling: code for code, name in NAMES.items() for spelling in (name.lower(), marc_language(code), code) if spelling
}


def as_typed(value: Any) -> str:
    return "; ".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)


def one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text.replace("\xad", "")).split())


def values_of(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Each may be text, or the JSON value that an export has."""
    return {name: _value(name, given) for name, given in ((_field(name), given) for name, given in typed.items())}


def _field(given: str) -> str:
    name = re.sub(r"[\s-]+", "_", given.strip().lower())
    if name not in LABELS:
        known = nearest(name, LABELS) or f"one of {', '.join(LABELS)}"
        raise WrongCall(f'"{given[:80]}" is no field that can be corrected; use {known}.')
    return name


def _value(name: str, given: Any) -> Any:
    text, most = as_typed(given), MOST_IN_AN_ABSTRACT if name in ("abstract", *LISTS) else MOST_IN_A_FIELD
    if len(text) > most:
        raise WrongCall(f"{LABELS[name]} is longer than the limit of {most:,} characters.")
    if name == "title" and not one_line(text):
        raise WrongCall("A record needs a title; if none is printed, supply one in square brackets.")
    if name not in LISTS:
        return _read(name, line) if (line := one_line(text)) else None
    items = filter(None, map(one_line, given if isinstance(given, list) else re.split(r"[;\n]", text)))
    return list(dict.fromkeys(_read(name, item) for item in items))


def _read(name: str, text: str) -> Any:
    if name not in _READERS:
        return text
    read, wanted = _READERS[name]
    if (value := read(text)) is None:
        raise WrongCall(f'{LABELS[name]} needs {wanted}, and has "{text[:80]}".')
    return value


def _year(text: str) -> int | None:
    if plain := re.fullmatch(r"((?:1[5-9]|20)[0-9]{2})(?:[.,]0+)?", text):
        return int(plain[1])
    return date.year if (date := read_date(text)) and str(date.year) in text else None


def _person(text: str) -> str:
    """A cataloguer may well type the family name first."""
    names = split_names(text) if "," in text else ()
    return names[0] if len(names) == 1 and sorted(words(names[0])) == sorted(words(text)) else text


def _language(text: str) -> str | None:
    code = text.lower()
    return _LANGUAGES.get(code) or (code if len(code) == 2 and marc_language(code) else None)


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "authors": (_person, "names"),
    "year": (_year, "a year of four digits"),
    "language": (_language, "a language such as English, or its code"),
    "isbns": (lambda text: next(iter(read_isbns(f"ISBN {text}")), None), "numbers whose check digit is right"),
    "issn": (lambda text: read_issn(f"ISSN {text}"), "eight digits whose check digit is right"),
    "doi": (read_doi, "a DOI such as 10.1234/abc"),
}
