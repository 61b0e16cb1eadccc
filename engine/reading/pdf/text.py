"""A PDF page's text layer, upright and in reading order."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium

from engine.reading.cleaning import clean
from engine.reading.document import Line, Page, Word, enclosing, rounded
from engine.reading.ordering import regions_of
from engine.reading.paragraphs import Placed
from engine.reading.pdf.characters import Characters, Frame
from engine.reading.pdf.fields import Field, runs_of_fields
from engine.reading.pdf.links import read_links
from engine.reading.pdf.rows import Row, rows_of
from engine.reading.pdf.runs import Run, read_runs, without_doubles

_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffd]")
# TeX sets an accent as a character of its own, which PDFium puts before its letter, or after it with a space.
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c"}
_ACCENTED = re.compile(f"([aeiouncz])([{''.join(_ACCENTS)}]) (?=[a-z])|([{''.join(_ACCENTS)}])([aeiouncz])", re.I)
# Report documentation pages print most of these, and OCR leaves at least two of them whole.
_FORM_WORDING = (
    *("documentationpage", "bibliographicdata", "reportdata", "reportdate", "andsubtitle", "performingorg"),
    *("sponsoring", "supplementarynote", "subjectterms", "securityclass", "ofpages", "accessionno"),
)
_COVER_PAGES = 3
_MOST_ON_A_COVER = 700  # characters


@dataclass(frozen=True, slots=True)
class TextLayer:
    page: Page
    frame: Frame
    unmapped: float  # the share of its characters that their font does not map to Unicode
    is_hidden: bool  # it was left by OCR, behind a scan
    links: list[tuple[str, str]]  # texts and targets


def read_layer(page: pdfium.PdfPage, number: int, fields: list[Field], *, whole: bool) -> TextLayer:
    """If the text is set sideways or upside down, `page` is left turned upright."""
    frame, turn = Frame(page), 0
    while True:
        with closing(page.get_textpage()) as layer:
            characters = Characters(layer, frame)
            text, is_hidden = characters.text, characters.is_hidden()
            is_cover = number <= _COVER_PAGES and len(text) < _MOST_ON_A_COVER
            runs = read_runs(characters, measured=whole or bool(fields) or is_cover or _is_form(text))
            links = read_links(page, layer)
        if turn or not (turn := _prevailing_turn(runs)):
            break
        # PDFium finds its lines on the page as displayed, so it must be asked again.
        page.set_rotation((frame.rotation + turn) % 360)
        frame = Frame(page)
    rows = rows_of(without_doubles(runs)) + [[run] for run in runs_of_fields(fields, frame, runs)]
    read = Page(number, _lines(rows), round(frame.width, 1), round(frame.height, 1), turn=turn)
    return TextLayer(read, frame, len(_UNMAPPED.findall(text)) / max(len(text), 1), is_hidden, links)


def _is_form(text: str) -> bool:
    squeezed = text.encode("ascii", "ignore").lower().translate(None, b" \r\n").decode()
    return sum(wording in squeezed for wording in _FORM_WORDING) >= 2


def _prevailing_turn(runs: list[Run]) -> int:
    """By the ink, roughly, so that a long note up the margin does not outweigh a title."""
    if not any(run.turned for run in runs):
        return 0
    ink: Counter[int] = Counter()
    for run in runs:
        off_square = abs((run.style.angle + 45) % 90 - 45)
        if off_square <= 5:
            ink[round(run.style.angle / 90) % 4 * 90] += round(len(run.text) * (run.style.size or 10))
    return next((turn for turn, amount in ink.items() if amount > 0.75 * ink.total()), 0)


def _lines(rows: list[Row]) -> tuple[Line, ...]:
    level, turned, details = list[Placed](), list[Placed](), list[tuple[Run, tuple[Word, ...]]]()
    for row in rows:
        typical = row[0] if len(row) == 1 else _typical(row)
        words = _words(row, typical.size) if row[0].words else ()
        if text := " ".join(word.text for word in words) or _spelled(_text(row, typical.size)):
            box = rounded(typical.box if len(row) == 1 else enclosing(run.box for run in row))
            placed = Placed(len(details), text, box, typical.size, typical.style.bold)
            (turned if typical.turned else level).append(placed)
            details.append((typical, words))
    return tuple(
        _line(placed, number, *details[placed.index])
        for number, region in enumerate(regions_of(level, turned))
        for placed in region
    )


def _line(placed: Placed, region: int, typical: Run, words: tuple[Word, ...]) -> Line:
    _, bold, italic, _ = typical.style
    return Line(placed.text, placed.box, placed.size, bold, 0, typical.turned, italic, region, words)


def _typical(row: Row) -> Run:
    return max(row, key=lambda run: len(run.text))


def _touch(last: Run, run: Run, size: float) -> bool:
    return not run.spaced and run.box[0] - last.box[2] < 0.08 * size


def _text(row: Row, size: float) -> str:
    return row[0].text + "".join(" " * (not _touch(last, run, size)) + run.text for last, run in pairwise(row))


def _words(row: Row, size: float) -> tuple[Word, ...]:
    groups: list[list[Run]] = []
    for place, run in enumerate(row):
        for index, word in enumerate(run.words or (run,)):
            touching = index == 0 and place > 0 and _touch(row[place - 1], run, size)
            if touching or (groups and groups[-1][-1].text[-1] in _ACCENTS and word.text[0].islower()):
                groups[-1].append(word)
            else:
                groups.append([word])
    return tuple(word for word in map(_word, groups) if word.text)


def _word(parts: list[Run]) -> Word:
    typical, text, box = parts[0], parts[0].text, parts[0].box
    if len(parts) > 1:
        typical, box = _typical(parts), enclosing(part.box for part in parts)
        text = "".join(part.text + " " * (part.text[-1] in _ACCENTS) for part in parts)
    return Word(_spelled(text).replace(" ", ""), rounded(box), typical.size, typical.style.bold)


def _spelled(text: str) -> str:
    if not text.isascii():
        text = _ACCENTED.sub(lambda match: (match[1] or match[4]) + _ACCENTS[match[2] or match[3]], text)
    return clean(text.replace("\ufffe", "-"))
