"""The sentences that speak of a figure, a table or an algorithm."""

import re
from collections import defaultdict
from collections.abc import Iterator

from engine.entities.captions import Kind
from engine.entities.captions.labels import NUMBER, SERIES, in_series, key_of, place_of, read_label
from engine.entities.model import Mention, Sections
from engine.entities.sentences import sentences_of

MOST_MENTIONS = 50  # of one figure, table or algorithm
_LONGEST_RANGE = 30
_WORDS: dict[Kind, str] = {
    "figure": r"fig(?:ure|ura)?",
    "table": r"tab(?:le|la)?|cuadro",
    "algorithm": r"alg(?:orithm|oritmo|o)?|procedure|pseudo-?code",
}
_HINTS = {kind: re.compile(word, re.IGNORECASE) for kind, word in _WORDS.items()}
_NAMES = {
    kind: re.compile(rf"\b{SERIES}(?i:(?:{word})(?P<plural>s)?)(?:\. ?| |(?=\d))") for kind, word in _WORDS.items()
}
_PANELS = r"(?:[a-zA-Z]| ?\([a-zA-Z](?:[,–-] ?[a-zA-Z]){0,8}\))(?:(?:, ?|[–-]| and )\(?[a-zA-Z]\)?(?!\w)){0,8}"
_ITEM = re.compile(rf"(?P<number>{NUMBER})(?:(?<=\d)(?:{_PANELS}))?(?![^\W_]|%|,\d{{3}})")
_LINK = re.compile(r"(?P<range> ?[-–—] ?| to | through | thru | a )|(?P<word>,? (?:and|&|or|y) )|, ?")
_RANGE = re.compile(r"([A-Z]?)(\d+)-\1(\d+)")
_NOT_OF_THIS_DOCUMENT = re.compile(
    r"[—–](?:figure supplement|source data)| (?:of|in) (?:[Rr]ef(?:\.|erence)|\[\d|[A-Z]\w+ et al)"
)


class _ByNumber(dict[str, tuple[Mention, ...]]):
    """A caption's "IV" finds the text's "4", and "A.1" finds "A1"."""

    def get(self, number: str, default: tuple[Mention, ...] = ()) -> tuple[Mention, ...]:  # type: ignore[override]
        return super().get(key_of(number), default)


def mentions_by_number(sections: Sections, kind: Kind) -> dict[str, tuple[Mention, ...]]:
    """Ask it with `get` and a caption's number."""
    found: dict[str, list[Mention]] = defaultdict(list)
    for mention in sentences_of(sections):
        for number in numbers_named(mention.sentence, kind):
            found[number].append(mention)
    return _ByNumber((number, tuple(mentions[:MOST_MENTIONS])) for number, mentions in found.items())


def numbers_named(sentence: str, kind: Kind) -> list[str]:
    """Each once, as `key_of` spells them. A caption that was taken for a sentence does not name itself."""
    if not _HINTS[kind].search(sentence):
        return []
    label = read_label(sentence)
    is_caption = label and (label.mark or sentence[label.end : label.end + 1].isupper())
    names = _NAMES[kind].finditer(sentence, label.end if label and is_caption else 0)
    return list(dict.fromkeys(key_of(in_series(name, number)) for name in names for number in _listed(name)))


def _listed(name: re.Match[str]) -> list[str]:
    """The numbers after "Figs."."""
    text, place, is_plural = name.string, name.end(), bool(name["plural"])
    numbers: list[str] = []
    link: re.Match[str] | None = None
    while (item := _ITEM.match(text, place)) and len(numbers) < _LONGEST_RANGE:
        if link and not _belongs(item, link, numbers[-1], is_plural=is_plural):
            break
        numbers += _between(numbers[-1], item["number"]) if link and link["range"] else []
        numbers.append(item["number"])
        if _NOT_OF_THIS_DOCUMENT.match(text, item.end()):
            return []
        if not (link := _LINK.match(text, item.end())):
            break
        place = link.end()
    return list(_with_ranges(numbers, is_plural=is_plural))


def _belongs(item: re.Match[str], link: re.Match[str], last: str, *, is_plural: bool) -> bool:
    """Not the 12 of "in Table 2, 12 sites", nor the I of "in Table 2, I list"."""
    if item["number"].isalpha() != last.isalpha():
        return False
    is_closed = not re.match(r" [a-z]", item.string[item.end() : item.end() + 2])
    return is_plural or is_closed or bool(link["word"] and place_of(item["number"])[1] == place_of(last)[1] + 1)


def _between(first: str, last: str) -> list[str]:
    (series, start), (other, end) = place_of(first), place_of(last)
    is_range = series == other and end - start <= _LONGEST_RANGE
    return [f"{series}{place}" for place in range(start + 1, end)] if is_range else []


def _with_ranges(numbers: list[str], *, is_plural: bool) -> Iterator[str]:
    """There are three in "Figures 2-4", but "Figure 2-4" and "Figures 2-4 and 2-5" are numbered by chapter."""
    ranges = [_RANGE.fullmatch(number.replace("–", "-")) for number in numbers]
    by_chapter = len(numbers) > 1 and all(ranges) and len({each[2] for each in ranges if each}) == 1
    for number, found in zip(numbers, ranges, strict=True):
        yield number
        if found and (is_plural or "–" in number) and not by_chapter and int(found[2]) < int(found[3]):
            first, last = found[1] + found[2], found[1] + found[3]
            yield from (first, *_between(first, last), last)
