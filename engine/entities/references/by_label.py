"""Citations by label: [3], [1,4-7], [3]-[5], (3), a raised 3, "Ref. 3" and [KH12]."""

import re
from collections.abc import Iterator, Sequence

_NUMBERS = r"\d{1,4}(?: ?(?:[,;–—−?-]{1,2}|,? and|,? &) ?\d{1,4}){0,30}"
_BRACKETED = re.compile(
    rf"(?<!\b[A-Za-z])"  # t[1] is a variable
    rf"\[ ?(?:(?:e\.g\.|see|cf\.|[Rr]efs?\.),? ?)?({_NUMBERS})(?:,? (?:pp?\.|[A-Z§])[^\[\]]{{0,25}})? ?\]"
)
_BRACKETED_RANGE = re.compile(r"(?<=\d)\] ?([–—−-]) ?\[(?=\d)")
_NAMED = re.compile(rf"\b[Rr]ef(?:erence)?s?\.? ?\(?({_NUMBERS.replace(',? and', ',? and|to')})")
_ROUND = re.compile(rf"(?<=[\w.,)] )(?<!Eq\. )(?<!Eqs\. )(?<!quation )(?<!uations )\(({_NUMBERS})\)")
_RAISED = re.compile(
    r"(?:(?<=[a-z]{3})|(?<=[a-z]{2}[.,;:])|(?<=[A-Z]{2}[.,])|(?<=[)”%][.,])|(?<=[a-z][)”])|(?<=[A-Z]\))|(?<=al\. )"
    r"|(?<=[a-z]{3}[.,] )(?=[\d,–-]+ [A-Z][a-z]))"
    r"(?<!Fig\.)(?<!Eq\.)(?<!No\.)(?<!Fig\. )((?<=[.,;:])\d{1,3}(?:(?:, ?|[–−-])\d{1,3}){1,20}"
    r"|\d{1,3}(?:(?:, ?(?=\d+(?:[,.;–-]|$| [A-Z]))|[,–−-])\d{1,3}){0,20})(?=[ ,;:)]|\.(?!\d)|$)"
)
_KEYS = re.compile(r"\[([^\[\]]{2,200})\]")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LONGEST_RANGE = 60
_LEAST_SHARE = 0.25  # of the list, that must be cited in a doubtful style for it to be the document's


def cited_by_number(sentences: Sequence[str], numbers: set[int], *, labelled: bool) -> Iterator[tuple[int, int]]:
    """The place of a sentence and a number that it cites. A document has one style, besides "Ref. 3"."""
    texts = [
        _BRACKETED_RANGE.sub(r"\1", text if text.isascii() else text.translate(_SUPERSCRIPTS)) for text in sentences
    ]
    best = _cited(texts, _BRACKETED, numbers)
    if _count(best) < len(numbers) / 2 and labelled:
        for style in (_ROUND, _RAISED):
            found = _cited(texts, style, numbers)
            if _count(found) > max(2 * _count(best) if style is _ROUND else _count(best), _LEAST_SHARE * len(numbers)):
                best = found
    named = _cited(texts, _NAMED, numbers) if labelled else []
    if _count(named) > _count(best) and not any("[" in texts[place] for place, _ in best):
        best = []
    if labelled or _count(best) >= _LEAST_SHARE * len(numbers):
        yield from sorted({*best, *named})


def cited_by_key(sentences: Sequence[str], keys: set[str]) -> Iterator[tuple[int, str]]:
    spelled = {key.replace(" ", ""): key for key in keys}
    for place, text in enumerate(sentences):
        for found in _KEYS.findall(text):
            parts = (found, *re.split("[,;]", found))
            yield from ((place, spelled[key]) for part in parts if (key := part.replace(" ", "")) in spelled)


def _count(cited: list[tuple[int, int]]) -> int:
    return len({number for _, number in cited})


def _cited(texts: list[str], style: re.Pattern[str], numbers: set[int]) -> list[tuple[int, int]]:
    """A group with a number that is not in the list, such as the interval [0, 1], is no citation."""
    highest = max(numbers, default=0) + 2
    groups = ((place, _expanded(group)) for place, text in enumerate(texts) for group in style.findall(text))
    return [
        (place, number)
        for place, group in groups
        if all(0 < number <= highest for number in group)
        for number in group
        if number in numbers
    ]


def _expanded(group: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?(?:[–—−?-]+|to) ?(\d+))?", group):
        low, high = int(first), int(last or first)
        numbers += range(low, high + 1) if 0 <= high - low <= _LONGEST_RANGE else [0]
    return numbers
