"""The abstract of an article that prints no heading over it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.metadata.articles.heads import Head, text_of
from engine.metadata.articles.rows import are_level, overlap, same_size
from engine.metadata.articles.wording import INSTITUTION, LABEL, OPENS_THE_TEXT
from engine.metadata.layout import Layout, Spot, is_below
from engine.metadata.statements.abstracts import SECTION, abstract_from
from engine.metadata.statements.leaves import Leaves

SUMMARY = re.compile(r"(?:Summary[:.]?|SUMMARY[:.]?) (?=[A-Z])")
_SMALL_PRINT = re.compile(
    r"(?i)creative commons|open.access|all rights reserved|\w@\w.*\w@\w|permission to make|contributed equally"
    r"|published by|conflicts? of interest|was (?:supported|funded) (?:in part )?by|peer.review"
)
_FOLLOWS = re.compile(r"(?i)doi\b|pacs\b|©|copyright|jel\b|\d{1,2}\.? [A-Z]|I\. ")
_FEWEST_CHARACTERS = 150
_NARROWEST = 0.3  # of the page's width: less is a side bar


def unheaded_abstract(layout: Layout, head: Head) -> list[Spot]:
    """The first paragraph under the byline, if it is set off from the text."""
    paragraphs = _paragraphs(_under_the_head(head))
    overleaf = next((sheet.spots for sheet in layout.front if sheet.number == head.sheet.number + 1), [])
    for at, paragraph in enumerate(paragraphs):
        first = paragraph[0]
        if _is_structured(head.sheet.spots, first):
            return abstract_from(Leaves(layout), first)
        if SUMMARY.match(first.text) and _is_running_text(paragraph):
            return abstract_from(Leaves(layout), first)
        if OPENS_THE_TEXT.match(first.text) and not re.match(r"(?i)key|index|a ?r ?t|high", first.text):
            return []
        if _is_running_text(paragraph):
            after = (each[0] for each in paragraphs[at + 1 :] if overlap(each[0], first) and len(each[0].text) > 3)
            opening = next((spot for spot in overleaf[:3] if OPENS_THE_TEXT.match(spot.text)), None)
            if _has_a_heading(paragraphs[:at], first) or not _is_set_off(layout, paragraph, next(after, opening)):
                return []
            return paragraph if paragraph[-1].text.endswith(".") else abstract_from(Leaves(layout), first)
    return _overleaf(layout, overleaf)


def _under_the_head(head: Head) -> list[Spot]:
    """An abstract may start level with a column of authors."""
    rows = head.byline.rows
    top = head.title[-1].box[3] - 2 if head.is_displaced else rows[0].box[1] - 4
    under = (spot for spot in head.sheet.spots if spot.box[1] > top)
    return [spot for spot in under if not any(overlap(spot, row) and are_level(spot, row) for row in rows)]


def _overleaf(layout: Layout, spots: Sequence[Spot]) -> list[Spot]:
    """After a title page, the first paragraph is as often a notice, so only sections or keywords tell."""
    paragraphs = _paragraphs(spots)[:4]
    for paragraph, after in pairwise(paragraphs):
        if _is_structured(spots, paragraph[0]):
            return abstract_from(Leaves(layout), paragraph[0])
        if _is_running_text(paragraph):
            return paragraph if re.match(r"(?i)key ?words", after[0].text) else []
    return []


def _paragraphs(spots: Sequence[Spot]) -> list[list[Spot]]:
    """From the top down, and of two that start level the left one first."""
    paragraphs: list[list[Spot]] = []
    for spot in sorted(spots, key=lambda spot: spot.box[1]):
        above = next((each for each in reversed(paragraphs[-8:]) if _goes_on(each, spot)), None)
        if above:
            above.append(spot)
        else:
            paragraphs.append([spot])
    return sorted(paragraphs, key=lambda each: each[0].box[1] + 0.08 * each[0].box[0])


def _goes_on(paragraph: Sequence[Spot], spot: Spot) -> bool:
    last = paragraph[-1]
    is_labelled = spot.text[0].isupper() and (OPENS_THE_TEXT.match(spot.text) or LABEL.match(spot.text))
    if is_labelled or not same_size(last, spot) or OPENS_THE_TEXT.fullmatch(last.text):
        return False
    has_ended = last.text.endswith(".") and not spot.text[0].islower()
    if has_ended and last.line.bold > spot.line.bold and not last.page.ocr:
        return False
    if is_below(last, spot, 0.7):
        return True
    pitches = [lower.box[1] - upper.box[1] for upper, lower in pairwise((*paragraph[-2:], spot))]
    is_double_spaced = len(pitches) == 2 and abs(pitches[0] - pitches[1]) < 0.15 * last.line.size
    is_full = not has_ended or (abs(last.box[2] - spot.box[2]) < 1 and not LABEL.match(last.text))
    runs_on = spot.text[0].islower() or is_double_spaced or (spot.in_prose and is_full and len(paragraph) == 1)
    return last.in_prose and runs_on and is_below(last, spot, 1.6)


def _is_running_text(paragraph: Sequence[Spot]) -> bool:
    text, first = text_of(paragraph), paragraph[0]
    if (
        len(text) < _FEWEST_CHARACTERS
        or max(spot.box[2] - spot.box[0] for spot in paragraph) < _NARROWEST * first.page.width
    ):
        return False
    is_addresses = len(INSTITUTION.findall(text)) > len(text) / 90
    if is_addresses or LABEL.match(text) or _SMALL_PRINT.search(text[:300]) or re.match(r"Fig|FIG|Table|[*∗†‡]", text):
        return False
    return sum(spot.in_prose for spot in paragraph) > 0.5 * len(paragraph) and not first.text.split()[0].islower()


def _is_structured(spots: Sequence[Spot], first: Spot) -> bool:
    """It opens a run of sections that comes to its conclusions on the same page, or whose headings are run in."""
    if not (first.text[0].isupper() and SECTION.match(first.text)):
        return False
    later = (
        SECTION.match(spot.text)
        for spot in spots
        if spot.box[1] > first.box[1] and overlap(spot, first) and spot.text[0].isupper()
    )
    sections = [section for section in later if section]
    are_run_in = sum(each.end() < len(each.string) for each in sections) >= 2 and not SECTION.fullmatch(first.text)
    return len(sections) >= 2 and (are_run_in or any(section["last"] for section in sections))


def _has_a_heading(before: Sequence[list[Spot]], first: Spot) -> bool:
    lines = (paragraph[0] for paragraph in before if len(paragraph) == 1 and len(paragraph[0].text) < 50)
    return any(
        is_below(line, first, 2) and line.line.bold > first.line.bold and line.line.size >= first.line.size
        for line in lines
    )


def _is_set_off(layout: Layout, paragraph: Sequence[Spot], after: Spot | None) -> bool:
    if after and (OPENS_THE_TEXT.match(after.text) or _FOLLOWS.match(after.text) or LABEL.match(after.text)):
        return True
    usual = Counter(
        _styles([spot for sheet in layout.front for spot in sheet.spots if spot.in_prose and spot not in paragraph])
    ).most_common(1)
    (size, bold, italic, width), _ = Counter(_styles(paragraph)).most_common(1)[0]
    return any((size, bold, italic) != style[:3] or abs(width - style[3]) > 2 for style, _ in usual)


def _styles(spots: Sequence[Spot]) -> Iterator[tuple[int, bool, bool, int]]:
    for spot in spots:
        yield round(spot.line.size * 2), spot.line.bold, spot.line.italic, round((spot.box[2] - spot.box[0]) / 15)
