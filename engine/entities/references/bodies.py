"""A body as the author of a reference."""

import re
from itertools import takewhile

from engine.entities.references.likeness import YEAR
from engine.metadata.vocabulary import vocabulary, words

_MORE_BODY_WORDS = frozenset(
    "organization organisation team consortium collaboration nations union network survey ministry bank government "  # noqa: SIM905
    "academies congress senate program programme project panel force army navy alliance associates initiative fund "
    "forum".split()
)
_PLAINLY_A_BODY = re.compile(r"U\. ?S\.|US |United States|[A-Z]{3,10}\b(?! [A-Z]\b)")
_END = re.compile(
    rf"[.,:]? ?[(\[](?:{YEAR}|n\.d)|[.,:]? (?:{YEAR}[a-z]?[.,:;]|n\.d\.|\[?undated|\[?variously)|[.,:]? [“\"‘]"
    r"|(?<!\b[A-Z])(?<!\bDept)(?<!\bInc)(?<!\bCo)(?<!\bSt)(?<!\bUniv)(?<!\bNatl)\.(?: |$)|: "
)
_DATE = re.compile(rf"(?:[.,] ?[(\[]?| [(\[])(?:{YEAR}[a-z]?(?:[.,:;)\]]|(?= [A-Z]))|n\.d\.)")
_BETWEEN_PARTS = re.compile(r"(?<=[a-z)]{2})[.,] |(?<=[A-Z]{3})[.,] ")
_LONGEST = 160
_SHORTEST_TITLE = 12


def names_a_body(text: str) -> bool:
    plain = words(text)
    has_word = not (vocabulary("body_words").isdisjoint(plain) and _MORE_BODY_WORDS.isdisjoint(plain))
    return has_word or bool(_PLAINLY_A_BODY.match(text))


def is_only_a_body(text: str) -> bool:
    """An acronym, or a name that starts or ends as a body's does."""
    plain = words(text)
    is_acronym = text.isupper() and text.isalpha()
    return is_acronym or (0 < len(plain) <= 8 and _is_an_author(text) and any(map(names_a_body, (plain[0], plain[-1]))))


def leading_body(text: str) -> str:
    """Whatever stands before the date; where the date comes later, only what is plainly the name of a body."""
    end, date = _END.search(text, 0, _LONGEST), _DATE.search(text, 0, _LONGEST)
    if date and len(text) - date.end() > _SHORTEST_TITLE and not re.search(r"\d[,:;] |http", text[: date.start()]):
        name = text[: date.start()]
        is_a_name = _is_brief(name) or (names_a_body(name) and not re.search(r"\d| [a-z]{5}|[“\"]", name))
        if _are_bodies(name) or (is_a_name and not (end and end.start() < date.start())):
            return name
    if end and _is_an_author(name := text[: end.start()]) and len(text) - len(name) > _SHORTEST_TITLE:
        return name
    first, *others = text[:_LONGEST].split(", ")
    is_whole = not end or end.start() > len(first)
    return (
        ", ".join([first, *takewhile(_is_a_body, others[:-1])]) if others and is_whole and _is_an_author(first) else ""
    )


def _is_brief(name: str) -> bool:
    return name.count(",") < 2 and len(name.split()) <= 8 and not re.search(r" \d+$|[“\"]", name)


def _is_an_author(name: str) -> bool:
    return _are_bodies(name) and not re.search(r"\d", name)


def _are_bodies(text: str) -> bool:
    first, *others = _BETWEEN_PARTS.split(text)
    is_acronym = first.isupper() and len(first.split()) <= 2
    return (is_acronym or _is_a_body(first)) and all(_is_a_body(part) or part.isupper() for part in others)


def _is_a_body(phrase: str) -> bool:
    """Unlike a title that only names one."""
    plain = words(re.sub(r" ?[(\[].*", "", phrase))
    if (
        not plain
        or re.search(r"[:\d]|[a-z]{5}\. ", phrase)
        or any(word.islower() and len(word) > 4 for word in phrase.split())
    ):
        return False
    is_acronym = len(plain) <= 2 or bool(re.match(r"U\.? ?S\b|United States|[A-Z]+ [(\[]", phrase))
    return names_a_body(phrase) if is_acronym else any(map(names_a_body, (*plain[:3], plain[-1])))
