"""Files that are one work in different languages."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations

from grouping.languages import without_language
from grouping.versions.versions import Version

_MOST_LANGUAGES = 30  # more files than this under one key are something else
_LANGUAGE_ENDING = re.compile(r"(?<=\d)(?:s|sp|spa|es|esp|span|spanish|e|en|eng|zh|zhs|zht|vi|ko|fr|ru|ht)$")
_MOST_YEARS_APART = 2


def translations(
    versions: Sequence[Version], offered: Iterable[tuple[Version, Version]]
) -> dict[tuple[Version, Version], list[str]]:
    """Each pair with its reasons. `offered` are those that a page offers side by side."""
    sharing: dict[tuple[str, Hashable], list[Version]] = defaultdict(list)
    # Nearly all are in English, and only the few keys of the others can bring a pair.
    for version in sorted(versions, key=lambda each: each.claims.language == "en"):
        for key in _keys(version) if version.claims.language and (sharing or version.claims.language != "en") else ():
            if version.claims.language != "en" or key in sharing:
                sharing[key].append(version)
    signs = [(one, other, "a page offers one as the other's translation") for one, other in offered]
    for (reason, _), found in sharing.items():
        if len(found) <= _MOST_LANGUAGES:
            signs += [(one, other, reason) for one, other in combinations(found, 2) if _are_of_an_age(one, other)]
    pairs: dict[tuple[Version, Version], list[str]] = defaultdict(list)
    for one, other, reason in signs:
        if one.claims.language and other.claims.language and one.claims.language != other.claims.language:
            reasons = pairs[(one, other) if one.key < other.key else (other, one)]
            reasons += [reason] * (reason not in reasons)
    return pairs


def _keys(version: Version) -> Iterator[tuple[str, Hashable]]:
    for number in dict.fromkeys(version.numbers):
        yield "they have one report number", (number.series, _LANGUAGE_ENDING.sub("", number.code), number.revision)
    if version.url:
        yield "their addresses differ only in the language that they name", without_language(version.url)


def _are_of_an_age(one: Version, other: Version) -> bool:
    years = [int(each.claims.dated[:4]) for each in (one, other) if each.claims.dated]
    return len(years) < 2 or abs(years[0] - years[1]) <= _MOST_YEARS_APART
