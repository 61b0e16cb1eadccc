"""The sentences that describe an algorithm."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.entities.captions import Caption
from engine.entities.captions.labels import key_of
from engine.entities.mentions import MOST_MENTIONS, numbers_named
from engine.entities.model import Mention, Section, Sections
from engine.entities.sentences import sentences_of

_MOST_NAMES = 200
_MOST_BY_NAME = 10  # a paper on one method names it everywhere
_PATIENCE = 2  # sentences in a row that say nothing of it, after which the text has moved on
_OF_ITS_STEPS = re.compile(
    r"(?i:\b(?:lines?|steps?) \(?\d|\b(?:the|this|our) (?:\w+ )?(?:algorithm|procedure|pseudo-?code|routine|loop)\b"
    r"|\b(?:each|every|first|next|last|final) (?:iteration|step)\b)|^(?:It|Its|First|Then|Next|Finally)\b"
)
_IDENTIFIER = re.compile(r"[A-Z][\w+-]*[A-Z][\w+-]*|\w+_\w+")
_LONGEST_NAME = 6  # words


def descriptions_of(sections: Sections, captions: Sequence[Caption]) -> dict[str, tuple[Mention, ...]]:
    """By the caption's number."""
    names = _names(captions[:_MOST_NAMES])
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(_pattern, sorted(names, key=len, reverse=True)))})(?![\w-])")
    found: dict[str, list[Mention]] = defaultdict(list)
    by_name: dict[str, int] = defaultdict(int)
    for sentences in _paragraphs(sections):
        subjects, silence = list[str](), 0
        for mention in sentences:
            named = numbers_named(mention.sentence, "algorithm")
            if names and not named:
                called = dict.fromkeys(
                    names[name.lower()] for name in pattern.findall(mention.sentence) if name.lower() in names
                )
                named = [number for number in called if by_name[number] < _MOST_BY_NAME]
                for number in named:
                    by_name[number] += 1
            silence = 0 if named or (silence <= _PATIENCE and _OF_ITS_STEPS.search(mention.sentence)) else silence + 1
            subjects = named or subjects
            for number in () if silence else subjects:
                found[number].append(mention)
    return {each.number: tuple(found[key_of(each.number)][:MOST_MENTIONS]) for each in captions}


def _paragraphs(sections: Sections) -> Iterator[Iterator[Mention]]:
    for section in sections:
        for paragraph in section.paragraphs:
            yield sentences_of((Section(section.heading, paragraphs=(paragraph,)),))


def _names(captions: Sequence[Caption]) -> dict[str, str]:
    """From each name that only one algorithm has to its number."""
    numbers: dict[str, set[str]] = defaultdict(set)
    for caption in captions:
        for name in _names_in(caption.text):
            numbers[name].add(key_of(caption.number))
    return {name: min(each) for name, each in numbers.items() if len(each) == 1}


def _names_in(caption: str) -> Iterator[str]:
    """A short title, an identifier that it starts with ("TideFit"), and an abbreviation in brackets."""
    title = re.split(r"[(\[.:,]", caption.lstrip("("), maxsplit=1)[0].strip(" )")
    words = re.sub(r"(?i)^(?:the|an?) ", "", title).split()
    if 2 <= len(words) <= _LONGEST_NAME:
        yield " ".join(words).lower()
    if words and _IDENTIFIER.fullmatch(words[0]) and len(words) <= 2:
        yield words[0].lower()
    yield from (name.lower() for name in re.findall(r" \(([A-Z][\w-]{0,20}[A-Z])\)", caption))


def _pattern(name: str) -> str:
    """A name of one word counts only with a capital or an underscore, since "FIT" may be a name and "fit" is not."""
    return f"(?i:{re.escape(name)})" if " " in name or "_" in name else f"(?=[A-Z]\\S*[A-Z])(?i:{re.escape(name)})"
