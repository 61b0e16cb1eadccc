"""A person's marks, and finding them among a document's lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.layout import Layout, Sheet, Spot
from engine.metadata.offers import LIST_FIELDS
from engine.metadata.templates.scroll import size_of

_BETWEEN_LETTERS = r"[\W_]{0,4}"  # a typed value seldom has the spaces, dashes and quotation marks of the print
_LONGEST_LEAD = 12  # characters
_CLOSING = ")]?!.\"”’'"


class CannotMake(Exception):
    """The message is a clause."""


@dataclass(frozen=True, slots=True)
class Mark:
    field: str
    text: str = ""  # as printed; without it, the whole of its lines
    page: int | None = None  # without it, wherever the text stands out most
    lines: tuple[int, ...] = ()  # indexes among the page's lines


@dataclass(frozen=True, slots=True)
class Passage:
    """Text on lines that follow one another. It keeps their ends."""

    spots: tuple[Spot, ...]
    text: str
    before: str = ""  # the rest of its first line
    after: str = ""  # and of its last


def passages_of(mark: Mark, layout: Layout) -> list[Passage]:
    """The items of a list may stand apart, and are then parted by semicolons. Raises CannotMake."""
    runs = [run for sheet in layout.sheets if mark.page in (None, sheet.number) for run in _runs(sheet, mark.lines)]
    name = mark.field.replace("_", " ")
    if not runs or not (mark.lines or mark.text.strip()):
        raise CannotMake(f"the lines that are marked as {name} are not among those that a template reads")
    if not mark.text.strip():
        return [Passage(run, _joined(run)) for run in runs]
    if whole := _likeliest(mark.text, runs):
        return [whole]
    items = filter(str.strip, mark.text.split(";")) if mark.field in LIST_FIELDS else [mark.text]
    found = {item.strip(): _likeliest(item, runs) for item in items} or {mark.text: None}
    if missing := [item for item, passage in found.items() if passage is None]:
        raise CannotMake(f"{missing[0][:60]!r}, marked as {name}, is not printed in the text that was read; clear it")
    return [passage for passage in found.values() if passage]


def with_subtitle(title: Passage, subtitle: Passage) -> Passage | None:
    """As one, if only a colon parts them. A title is cut there later, and a sibling's may have no colon."""
    spots = tuple(dict.fromkeys((*title.spots, *subtitle.spots)))
    gap = subtitle.spots[0].index - title.spots[-1].index
    if title.spots[0].page is not subtitle.spots[0].page or gap not in (0, 1) or title.after.strip()[:1] != ":":
        return None
    return Passage(spots, f"{title.text}: {subtitle.text}", title.before, subtitle.after)


def _runs(sheet: Sheet, chosen: Sequence[int]) -> list[tuple[Spot, ...]]:
    if not (chosen and sheet.spots):
        return [tuple(sheet.spots)] if sheet.spots else []
    # A sheet leaves some lines out, and cuts line numbers off others.
    lines = [line for at, line in enumerate(sheet.spots[0].page.lines) if at in chosen]
    runs: list[list[Spot]] = []
    for spot in sheet.spots:
        if any(spot.line is line or (line.box and spot.line.box == line.box) for line in lines):
            if not runs or runs[-1][-1].index + 1 != spot.index:
                runs.append([])
            runs[-1].append(spot)
    return list(map(tuple, runs))


def _likeliest(text: str, runs: Sequence[tuple[Spot, ...]]) -> Passage | None:
    """Not in the midst of a sentence, if that can be helped; then on the earliest page, and in the largest type."""

    def standing(passage: Passage) -> tuple[bool, int, bool, float, int]:
        first, rest = passage.spots[0], len(passage.before + passage.after)
        is_mention = len(passage.before) > _LONGEST_LEAD and (first.in_prose or passage.after.startswith("."))
        return is_mention, first.page.number, first.in_prose, -round(size_of(first)), rest

    return min((passage for run in runs for passage in _occurrences(text, run)), key=standing, default=None)


def _occurrences(text: str, run: tuple[Spot, ...]) -> Iterator[Passage]:
    if not (letters := list(filter(str.isalnum, text))):
        return
    opening, closing = re.escape(text.strip()[0]), re.escape(text.strip()[-1])
    pattern = rf"(?<![^\W_]){_BETWEEN_LETTERS.join(letters)}(?![^\W_])"
    pattern = f"{opening}?" * (not text.strip()[0].isalnum()) + pattern + f"{closing}?" * (text.strip()[-1] in _CLOSING)
    whole = _joined(run)
    for found in re.finditer(pattern, whole, re.IGNORECASE):
        before, after = whole[: found.start()], whole[found.end() :]
        first = before.count("\n")
        spots = run[first : first + found[0].count("\n") + 1]
        yield Passage(spots, found[0], before.rpartition("\n")[2], after.partition("\n")[0])


def _joined(spots: Sequence[Spot]) -> str:
    return "\n".join(spot.text for spot in spots)
