"""Giving each reference the sentences that cite it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.entities.model import Mention, Reference, References, Sections
from engine.entities.references.by_author import AuthorIndex
from engine.entities.references.by_label import cited_by_key, cited_by_number
from engine.entities.sentences import sentences_of

MOST_MENTIONS = 100  # of one reference
_NO_LETTERS = re.compile(r"[\W_]+")
_PRINT = 24  # letters by which the text of an entry is known again


def with_mentions(lists: Sequence[References], sections: Sections) -> References:
    references = [reference for each in lists for reference in each]
    sentences = list(_outside_lists(references, sections)) if references else []
    mentions: defaultdict[int, dict[Mention, None]] = defaultdict(dict)
    for sentence, place in sorted({*_by_label(lists, sentences), *_by_author(references, sentences)}):
        mentions[place][sentences[sentence]] = None
    return tuple(
        replace(each, mentions=tuple(mentions[place])[:MOST_MENTIONS]) for place, each in enumerate(references)
    )


def _outside_lists(references: list[Reference], sections: Sections) -> Iterator[Mention]:
    """A paragraph on the page of an entry is of the list if it has the start or the end of that entry."""
    prints: defaultdict[int, set[str]] = defaultdict(set)
    for reference in references:
        letters = _NO_LETTERS.sub("", reference.text)
        for page in range((reference.page or 1) - 1, (reference.page or 1) + 2) if len(letters) >= _PRINT else ():
            prints[page] |= {letters[:_PRINT], letters[-_PRINT:]}
    for section in sections:
        kept = tuple(each for each in section.paragraphs if each.prose and not _has_any(each.text, prints[each.page]))
        yield from sentences_of((replace(section, paragraphs=kept),))


def _has_any(text: str, prints: set[str]) -> bool:
    if not prints:
        return False
    letters = _NO_LETTERS.sub("", text)
    return letters[-_PRINT:] in prints or any(letters[start : start + _PRINT] in prints for start in range(16))


def _by_author(references: list[Reference], sentences: list[Mention]) -> Iterator[tuple[int, int]]:
    index = AuthorIndex(references)
    for sentence, mention in enumerate(sentences):
        yield from ((sentence, place) for place in index.cited(mention.sentence))


def _by_label(lists: Sequence[References], sentences: list[Mention]) -> Iterator[tuple[int, int]]:
    """Where lists number from 1 again, each has the text between the list before and itself."""
    pages = [mention.page or 1 for mention in sentences]
    runs, start = list(_numberings(lists)), 0
    for run, (last_page, places, labelled) in enumerate(runs, 1):
        end = len(sentences) if run == len(runs) else bisect_left(pages, last_page + 1)
        texts = [mention.sentence for mention in sentences[start:end]]
        numbers = {int(label) for label in places if label.isdecimal()}
        if keys := {label for label in places if not label.isdecimal()}:
            yield from ((start + sentence, places[key]) for sentence, key in cited_by_key(texts, keys))
        else:
            cited = cited_by_number(texts, numbers, labelled=labelled)
            yield from ((start + sentence, places[str(number)]) for sentence, number in cited)
        start = end


def _numberings(lists: Sequence[References]) -> Iterator[tuple[int, dict[str, int], bool]]:
    """For each: its last page, the place of each label, and whether the labels are printed, as a web page's are not."""
    places: dict[str, int] = {}
    count, page, labelled = 0, 1, False
    for each in lists:
        labels = {reference.label or str(place + 1): count + place for place, reference in enumerate(each)}
        if not places.keys().isdisjoint(labels):
            yield page, places, labelled
            places = {}
        places |= labels
        count, page, labelled = count + len(each), each[-1].page or 1, each[0].label is not None
    if places:
        yield page, places, labelled
