"""When a value that was found counts as the one that a labelled set expects."""

import re

from rapidfuzz import fuzz

from engine.metadata.model import Metadata
from engine.metadata.vocabulary import squeezed, words

_ALIKE = 95  # in a hundred characters: a label or a scan may have a wrong letter
_NOT_TELLING = {"the", "of", "and", "for", "u", "s", "us", "united", "states"}
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "phd", "md", "dr", "prof", "professor"}
_ABSTRACT_START = 80


def same_value(field: str, expected: Metadata, found: Metadata) -> bool:
    """Case, punctuation, name order and the line between title and subtitle are not judged."""
    wanted, given = getattr(expected, field), getattr(found, field)
    if not (wanted and given):
        return not (wanted or given)
    match field:
        case "title":
            return any(_alike(one, other) for one in _titles(expected) for other in _titles(found))
        case "authors":
            return set(map(person_key, wanted)) == set(map(person_key, given))
        case "advisor":
            return person_key(wanted) == person_key(given)
        case "report_numbers":
            return any(_same_number(one, other) for one in wanted for other in given)
        case "publisher":
            one, other = (set(words(name)) - _NOT_TELLING for name in (wanted, given))
            return one <= other or (other <= one and len(other) > 1)  # any level of its hierarchy
        case "abstract":
            length = min(len(squeezed(wanted)), _ABSTRACT_START)
            return fuzz.ratio(squeezed(wanted)[:length], squeezed(given)[:length]) >= 90
    if isinstance(wanted, tuple):
        return set(map(squeezed, wanted)) == set(map(squeezed, given))
    return _alike(wanted, given) if isinstance(wanted, str) else bool(wanted == given)


def person_key(name: str) -> tuple[str, str]:
    """Family name and first initial, from either order."""
    parts = [kept for part in name.split(",") if (kept := [word for word in words(part) if word not in _SUFFIXES])]
    return (parts[0][-1], parts[-1][0][0]) if parts else ("", "")


def _titles(metadata: Metadata) -> set[str]:
    return {metadata.title or "", f"{metadata.title} {metadata.subtitle or ''}"}


def _alike(one: str, other: str) -> bool:
    return fuzz.ratio(squeezed(one), squeezed(other)) >= _ALIKE


def _same_number(one: str, other: str) -> bool:
    """With or without the name of its series."""
    shorter, longer = sorted((squeezed(one), squeezed(other)), key=len)
    figures = re.findall(r"\d+", one)
    return figures == re.findall(r"\d+", other) and (longer.endswith(shorter) or len("".join(figures)) >= 4)
